package rollback_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
)

// reference is a game that is never in a match. It runs each tick once, with the input that the first peer to confirm the tick reports.
type reference struct {
	*game.Game
	frames   []input.Frame // by tick, from 1
	hashes   map[uint64]uint64
	compared int // how many of the peers' hashes it has been compared with
}

// follow fails the test if a peer confirms other input than the reference got, or has another hash at every hundredth tick.
func (r *reference) follow(t testing.TB, p *peer) {
	const every = 100
	eventbus.Subscribe(p.Local().EventBus(), func(e rollback.Confirmed) {
		if e.Tick == r.Engine().Tick()+1 {
			r.frames = append(r.frames, must.Get(entity.Copy(e.Input)))
			must.OK(t, eventbus.Post(r.EventBus(), e.Input), r.Step(1))
			if e.Tick%every == 0 {
				r.hashes[e.Tick] = r.Hash()
			}
		}
		if e.Tick > r.Engine().Tick() || !reflect.DeepEqual(e.Input, r.frames[e.Tick-1]) {
			t.Errorf("tick %d is confirmed out of order, or with other input than on another peer: %v", e.Tick, e.Input)
		}
		if tick := e.Tick + 3*every; tick%every == 0 {
			must.OK(t, p.match.HashAt(tick, func(hash uint64) {
				if r.compared++; hash != r.hashes[tick] {
					t.Errorf("players %v differ from the reference at tick %d", p.match.Players(), tick)
				}
			}))
		}
	})
}

// The rows add up to 100,000 ticks.
func TestEveryPeerEqualsAGameThatGotTheConfirmedInput(t *testing.T) {
	const ms = time.Millisecond
	rough := func(delay time.Duration) simnet.Conditions {
		return simnet.Conditions{Delay: delay * 4 / 5, Jitter: delay / 5, Loss: 0.2, Reorder: 0.05, Duplicate: 0.05}
	}
	for seed, c := range []struct {
		players, ticks int
		network        simnet.Conditions
	}{
		{2, 30_000, rough(250 * ms)},
		{2, 15_000, simnet.Conditions{Delay: 30 * ms, Loss: 0.05, NoDatagrams: true}},
		{3, 20_000, rough(100 * ms)},
		{4, 12_000, rough(50 * ms)},
		{5, 6_000, rough(150 * ms)},
		{6, 6_000, rough(20 * ms)},
		{7, 5_000, rough(80 * ms)},
		{8, 6_000, rough(250 * ms)},
	} {
		t.Run(fmt.Sprintf("%d players, %v", c.players, c.network.Delay+c.network.Jitter), func(t *testing.T) {
			t.Parallel()
			if testing.Short() {
				if c.players != 3 {
					t.Skip("the short run has one row")
				}
				c.ticks = 2500
			}
			soak(t, uint64(seed), c.players, uint64(c.ticks), c.network)
		})
	}
}

// soak plays a match in which peers join late, lose their connections, and leave and are replaced.
func soak(t *testing.T, seed uint64, players int, ticks uint64, network simnet.Conditions) {
	s := newSession(t, seed, network, rollback.Players(players), rollback.WaitFor(1), rollback.MaxPrediction(45))
	s.changeEvery = 15 * players
	r := &reference{Game: arena(seed), hashes: map[uint64]uint64{}}
	var joins, leaves, switches int
	eventbus.Subscribe(r.EventBus(), func(input.Joined) { joins++ })
	eventbus.Subscribe(r.EventBus(), func(input.Left) { leaves++ })
	eventbus.Subscribe(r.EventBus(), func(scene.Activated) { switches++ })
	add := func(seed uint64, opts ...rollback.Option) *peer {
		p := s.add(arena(seed), append(opts, rollback.InputDelay(s.random.IntN(4)))...)
		r.follow(t, p)
		return p
	}
	add(seed)
	var guests []*peer
	for seats := players - 1; seats > 0; {
		s.step(s.random.IntN(100))
		local := 1 + min(seats-1, s.random.IntN(3)/2)
		guests, seats = append(guests, add(s.random.Uint64(), rollback.LocalPlayers(local))), seats-local
	}
	s.until("everybody plays", s.allPlay)
	spectator := add(99, rollback.Spectate())
	for upset := 0; r.Engine().Tick() < ticks && !t.Failed(); upset++ {
		i := s.random.IntN(len(guests))
		switch guest := guests[i]; upset % 4 {
		case 0:
			guest.host.Drop()
		case 1: // from a hiccup, to so long that the hub no longer has the input that was missed
			guest.host.Cut()
			s.step([]int{30, 400, 900, 2400}[s.random.IntN(min(4, int(ticks/1500)))])
			guest.host.Restore()
		case 2:
			local := len(guest.match.Players())
			guest.match.Close()
			s.step(300)
			guests[i] = add(s.random.Uint64(), rollback.LocalPlayers(local))
		case 3:
			spectator.match.Close()
			spectator = add(99, rollback.Spectate())
		}
		s.step(60)
		s.until("everybody plays again", s.allPlay)
		s.step(300 + s.random.IntN(int(ticks/15)))
	}
	s.until("everybody plays", s.allPlay)
	s.agree()
	var rollbacks uint64
	for i, p := range s.peers {
		if rollbacks += p.match.Stats().Rollbacks; p.match.Err() != nil {
			t.Errorf("peer %d: %v", i, p.match.Err())
		}
	}
	hits := slices.Max(entity.Resource[scores](r.World()).ByPlayer[:])
	t.Logf("%d ticks, %d rollbacks, %d joins, %d leaves, %d scenes started, %d hashes compared", r.Engine().Tick(), rollbacks, joins, leaves, switches, r.compared)
	if rollbacks < ticks/50 || joins < players || leaves < 2 || switches < 2 || hits == 0 || r.compared < int(ticks/100) {
		t.Error("too little happened to prove anything")
	}
}
