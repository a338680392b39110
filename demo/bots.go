package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/demo/swarm/bot"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// botsPlayFor is the default of -for with -players. Each bot has reached a few levels by then.
const botsPlayFor = 20 * time.Second

// botPeer is one peer of the match that -players runs.
type botPeer struct {
	game    *game.Game
	match   *rollback.Match
	bot     bot.Bot
	choices int               // how many perks its player has chosen, on confirmed ticks
	hashes  map[uint64]uint64 // by confirmed tick; guarded by botMatch.mu
}

// botMatch is a match between bots over loopback sockets, each with a game and a goroutine of its own.
type botMatch struct {
	peers []*botPeer
	from  uint64 // the earliest tick to compare
	stop  context.CancelFunc

	mu       sync.Mutex
	compared uint64 // the first tick of which every peer has a hash, or 0
}

// playBots is -players with no -host. It prints each peer's counts and then its hash, and returns the exit code.
func (c *command) playBots(newGame func() *game.Game) int {
	duration := cmp.Or(c.duration, botsPlayFor)
	ctx, stop := context.WithTimeout(context.Background(), time.Minute+10*duration) // a busy machine runs its ticks late
	defer stop()
	m := &botMatch{from: uint64(duration.Seconds() * 60), stop: stop}
	defer m.close()
	network, err := c.network()
	for i := 0; i < c.players && err == nil; i++ {
		err = m.add(newGame(), c.players, network)
	}
	if err != nil {
		fmt.Fprintln(c.stderr, err)
		return exitUnusable
	}
	fmt.Fprintf(c.stdout, "%d bots play for %v, with %v of lag and %v%% loss each way between the host and the others.\n", c.players, duration, c.lag, c.loss)
	if err := cmp.Or(m.run(ctx), m.report(c.stdout)); err != nil {
		fmt.Fprintf(c.stderr, "%v\nFAIL\n", err)
		return exitUnmet
	}
	return exitMet
}

// add adds a peer. The first hosts, and the others join it over the network that the options give.
func (m *botMatch) add(g *game.Game, players int, network []rollback.Option) (err error) {
	p := &botPeer{game: g, bot: bot.Bot{StartsNights: true}, hashes: map[uint64]uint64{}}
	if len(m.peers) == 0 {
		p.match, err = swarm.Host(g, rollback.WaitFor(players))
	} else {
		p.match, err = rollback.Join(g, m.peers[0].match.URL(), network...)
	}
	if err != nil {
		return err
	}
	m.peers = append(m.peers, p)
	hashEvery(g, p.match, 60, func(tick, hash uint64) { m.hashed(p, tick, hash) })
	return errors.Join(p.bot.Play(g, true), g.Local().Install(system.New("counting", func(c *system.Context) error {
		system.On(c.Simulation(), func(e swarm.Chosen) {
			if e.Player == input.Seat(c, 1) {
				p.choices++
			}
		}, system.Confirmed())
		return nil
	})))
}

// hashed notes a peer's hash, and stops the match at the first tick that is late enough and that no peer has skipped by rejoining.
func (m *botMatch) hashed(p *botPeer, tick, hash uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p.hashes[tick] = hash
	lacks := func(p *botPeer) bool { _, has := p.hashes[tick]; return !has }
	if m.compared == 0 && tick >= m.from && !slices.ContainsFunc(m.peers, lacks) {
		m.compared = tick
		m.stop()
	}
}

// run runs every peer by the clock until the context ends, or one fails, as it does on a desync.
func (m *botMatch) run(ctx context.Context) (err error) {
	var running sync.WaitGroup
	for _, p := range m.peers {
		running.Go(func() {
			defer m.stop()
			_ = p.game.Start(ctx) // the game keeps any failure
		})
	}
	running.Wait()
	for i, p := range m.peers {
		if failure := errors.Join(p.game.Err(), p.bot.Err()); failure != nil {
			err = errors.Join(err, fmt.Errorf("peer %d: %w", i+1, failure))
		}
	}
	return err
}

// report prints the counts and the hashes, and returns an error unless those agree.
func (m *botMatch) report(out io.Writer) (err error) {
	for i, p := range m.peers {
		var keeper swarm.Player
		if w := p.game.World(); len(p.match.Players()) > 0 {
			keeper, _ = entity.Value[swarm.Player](w, entity.Resource[swarm.Run](w).Keepers[p.match.Players()[0]-1])
		}
		s := p.match.Stats()
		fmt.Fprintf(out, "peer %d: %d kills, %d perks, %d rollbacks, %d ticks run again, %d stalls, ping %v\n",
			i+1, keeper.Kills, p.choices, s.Rollbacks, s.Resimulated, s.Stalls, s.Ping.Round(time.Millisecond))
	}
	if m.compared == 0 {
		return fmt.Errorf("the peers did not all confirm tick %d in time", m.from)
	}
	for i, p := range m.peers {
		fmt.Fprintf(out, "peer %d: tick %d: hash %016x\n", i+1, m.compared, p.hashes[m.compared])
		if p.hashes[m.compared] != m.peers[0].hashes[m.compared] {
			err = fmt.Errorf("the peers' hashes of tick %d differ", m.compared)
		}
	}
	return err
}

// close has the host leave last.
func (m *botMatch) close() {
	for _, p := range slices.Backward(m.peers) {
		p.match.Close()
	}
}
