package rollback

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback/internal/room"
	"github.com/diorama/diorama/game/rollback/internal/room/hub"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/system/input"
)

// Match is one peer's part in an online game. Use it on the game's goroutine, or while the game is not running.
// Any goroutine may call [Match.URL].
type Match struct {
	game   *game.Game
	state  *gamestate.State
	config config
	url    string

	client  *room.Client
	hub     *hub.Hub // nil unless this peer hosts
	network closeWaitingNetwork
	driver  *driver // nil once the match has ended

	status  Status
	err     error
	stats   Stats
	closing bool // Close has been called
}

// matchSlot is where a local world keeps its match.
type matchSlot struct{ match *Match }

// Of returns the latest match of a local system's game, which may have ended, or nil if it has had none.
// It takes the local game's world. For the simulated world it returns nil, since the peers' matches differ.
func Of(local *entity.World) *Match { return entity.Transient[matchSlot](local).match }

// URL returns what other players pass to [Join]. It holds the room's secret code: anybody who has it can join.
func (m *Match) URL() string { return m.url }

// Status returns where this peer stands.
func (m *Match) Status() Status { return m.status }

// Err returns why the match ended. It is nil while the match lasts, and after [Match.Close].
func (m *Match) Err() error { return m.err }

// Players returns the numbers, from 1, that this machine's players have in the simulation.
// It is empty for a spectator, and until the host or relay has answered. Once the match has ended
// it still gives the last numbers, but the game plays on alone, with this machine's first player as player 1.
func (m *Match) Players() []int { return slices.Clone(m.client.Players()) }

// Stats returns the figures as of the latest tick of the clock.
func (m *Match) Stats() Stats { return m.stats }

// HashAt has report called, between ticks, with what Game.Hash was after a tick, once that tick is confirmed.
// All peers get the same hash unless there is a desync. The tick must not be confirmed yet.
// Report is never called if this peer joins or rejoins after that tick, or the match ends before it.
func (m *Match) HashAt(tick uint64, report func(hash uint64)) error {
	switch {
	case report == nil:
		return fmt.Errorf("%w: the function given to HashAt is nil", game.ErrArgument)
	case m.driver == nil:
		return fmt.Errorf("%w: the match has ended", game.ErrArgument)
	case tick <= m.driver.history.confirmed:
		return fmt.Errorf("%w: tick %d is confirmed already", game.ErrArgument, tick)
	}
	m.driver.checks.request(tick, report)
	return nil
}

// Close leaves the match, and ends it for everybody if this peer is its [Host]. The game plays on alone:
// on its next tick this machine's first player becomes player 1, and the others leave. A second call does nothing.
// It waits a round trip for the others to hear of it: a host at most two seconds, and any other peer a quarter of one.
//
// If a handler of the simulation or of the match's own events calls it, the match ends once the present tick has.
func (m *Match) Close() {
	m.closing = true
	if m.driver != nil && !m.driver.advancing && m.state.BetweenTicks() {
		m.end(nil)
	}
}

// takeOver puts the match in charge of the game's ticks and input. A creator starts from the game's own state.
func (m *Match) takeOver(creator bool) error {
	sampler, err := input.TakeOver(m.game, m.game.Local(), m.config.localPlayers)
	if err != nil {
		return err
	}
	entity.Transient[matchSlot](m.game.Local().World()).match = m
	m.driver = newDriver(m, sampler, creator)
	m.state.Driver, m.state.Clock.Speed = m.driver, 1
	m.state.World.Lock(ErrInMatch)
	m.state.Bus.RefuseInput(fmt.Errorf("%w; from a local system, use input.Send", ErrInMatch))
	m.state.StartJournal()
	return nil
}

// end disconnects, and undoes takeOver. A reason that is not nil fails the game, unless it has asked to keep running.
func (m *Match) end(reason error) {
	d := m.driver
	m.driver, m.err = nil, reason
	m.client.Close()
	m.stopHosting()
	m.network.wait()
	m.state.Bus.RefuseInput(nil)
	m.state.Driver, m.state.Clock.Speed = nil, 0
	m.state.World.Lock(nil)
	m.state.EndJournal() // first, so that those who hear the last ticks still find the match's seats
	d.inputs.sampler.Release()
	m.setStatus(Ended)
	if reason != nil && !m.config.keepRunning {
		m.state.Dispatcher.Report(&game.Failure{Err: reason})
	}
}

func (m *Match) setStatus(s Status) {
	if s != m.status {
		m.status = s
		eventbus.Publish(m.game.Local().EventBus(), StatusChanged{s, m.err})
	}
}
