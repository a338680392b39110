package rollback

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/transport/sockets"
)

// Host starts a match from the game's present state, and listens for the other players, who need [Match.URL].
// The match ends for everybody when the host leaves. A browser cannot listen, and must use [HostOnRelay].
//
// Like [Join] and HostOnRelay, it is called between ticks, returns at once, and discards the events
// that were posted to the simulation from outside and have not been delivered.
func Host(g *game.Game, opts ...Option) (*Match, error) {
	return connect(g, "hosting", opts, func(m *Match, c *room.Config) error {
		code := room.NewCode()
		h, err := hub.New(c.Network, hub.Config{Only: &code})
		if err != nil {
			return err
		}
		if err := h.Listen(m.config.address); err != nil {
			return err
		}
		m.hub = h
		c.URL, c.Network = room.URL(h.URL(), code), pipeNetwork{c.Network, h.Accept}
		return m.createRoom(c)
	})
}

// HostOnRelay is [Host] in a new room of a relay, whose URL is the one that "diorama relay" prints.
// The match goes on if this peer leaves. Others can join once the status has passed [Connecting].
func HostOnRelay(g *game.Game, relayURL string, opts ...Option) (*Match, error) {
	return connect(g, "hosting", opts, func(m *Match, c *room.Config) error {
		c.URL = room.URL(relayURL, room.NewCode())
		return m.createRoom(c)
	})
}

// Join joins the match that has a URL, whether or not it has begun. The game must be set up as the host's was.
// Its simulation stands still until the match's state arrives, and is then replaced as by a load.
//
// A refusal comes later, as the end of the match: see [ErrRefused].
func Join(g *game.Game, url string, opts ...Option) (*Match, error) {
	return connect(g, "joining", opts, func(_ *Match, c *room.Config) error {
		c.URL = url
		return nil
	})
}

// connect starts a match. The function locate fills in where the room is, and whether this peer creates it.
func connect(g *game.Game, doing string, opts []Option, locate func(*Match, *room.Config) error) (*Match, error) {
	m, err := newMatch(g, opts)
	if err == nil {
		err = m.dial(locate)
	}
	if err != nil {
		return nil, fmt.Errorf("%s a match: %w", doing, err)
	}
	return m, nil
}

// newMatch checks that a game can go online, and changes nothing in it.
func newMatch(g *game.Game, opts []Option) (m *Match, err error) {
	if g == nil {
		return nil, fmt.Errorf("%w: the game is nil", game.ErrArgument)
	}
	m = &Match{game: g, state: gamestate.Of(g.World())}
	switch {
	case g.Err() != nil:
		return nil, g.Err()
	case g.World().Simulation() != g.World():
		return nil, fmt.Errorf("%w: it is a local game, and a match needs the simulation", game.ErrArgument)
	case m.state.Driver != nil:
		return nil, fmt.Errorf("%w: it is in a match or a sync test already", game.ErrBusy)
	}
	if err := m.state.CheckIdle("going online"); err != nil {
		return nil, err
	}
	m.config, err = configFor(g.Engine().TickRate(), opts)
	return m, err
}

// dial starts the room's client, and hands the game over to the match.
func (m *Match) dial(locate func(*Match, *room.Config) error) error {
	c := room.Config{
		Network: &m.network, Build: buildString(m.game, m.config.version),
		TickRate: m.state.TickRate, LocalPlayers: m.config.localPlayers,
	}
	if m.network.Network = m.config.network; m.config.network == nil {
		m.network.Network = sockets.New(sockets.Config{Certificate: m.config.certificate, Roots: m.config.roots})
	}
	err := locate(m, &c)
	if err == nil {
		m.client, err = room.Dial(c)
	}
	if errors.Is(err, room.ErrConfig) {
		err = fmt.Errorf("%w: %w", game.ErrArgument, err)
	}
	if err == nil {
		if err = m.takeOver(c.Create != nil); err != nil {
			m.client.Close()
		}
	}
	if err != nil {
		m.stopHosting()
	}
	m.url = c.URL
	return err
}

// createRoom has the client create its room. Every joiner will need a save, so a game that cannot be saved is refused now.
func (m *Match) createRoom(c *room.Config) error {
	c.Create = &room.Settings{Players: m.config.players, WaitFor: m.config.waitFor, Tick: m.game.Engine().Tick()}
	_, err := saveGame(m.game, m.config.saving)
	return err
}

// stopHosting tells the peers that the match is over and stops listening, if this peer hosts.
func (m *Match) stopHosting() {
	if m.hub != nil {
		_ = m.hub.Close() // nothing can be done about a socket that does not close
	}
}
