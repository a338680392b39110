package rollback_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/game/rollback/simnet"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
)

// drifting returns a game of moving entities, which does nothing else.
func drifting(entities int) *game.Game {
	g := game.New(game.Seed(1), game.Scenes(scene.New("space", scene.Systems(input.System(), motion.System()))))
	for i := range entities {
		must.Get(g.Spawn("space", at(float32(i), 0), motion.Velocity{Linear: mgl32.Vec2{1, 2}}))
	}
	return g
}

// driftingMatch returns two peers, whose input takes about seven ticks to cross, that have played long enough to have all their snapshots.
func driftingMatch(t testing.TB, entities int) *session {
	s := newSession(t, 1, simnet.Conditions{Delay: 5 * tickLength}, rollback.InputDelay(0))
	s.add(drifting(entities))
	s.add(drifting(entities))
	s.start(2).step(400)
	return s
}

// An operation is one tick of two games: offline, in a match where no input changes, and in one where each peer rolls
// back on every tick. The matches include the hub and the simulated network. Halve a figure for the cost to one peer.
func BenchmarkTickOfTwoPeers(b *testing.B) {
	for _, entities := range []int{100, 10_000} {
		b.Run(fmt.Sprint("offline/", entities), func(b *testing.B) {
			first, second := drifting(entities), drifting(entities)
			b.ReportAllocs()
			for b.Loop() {
				must.OK(b, first.Step(1), second.Step(1))
			}
		})
		b.Run(fmt.Sprint("steady/", entities), func(b *testing.B) {
			s := driftingMatch(b, entities)
			b.ReportAllocs()
			for b.Loop() {
				s.step(1)
			}
		})
		b.Run(fmt.Sprint("rollback/", entities), func(b *testing.B) {
			s := driftingMatch(b, entities)
			b.ReportAllocs()
			for b.Loop() {
				s.peers[0].tap("jump")
				s.peers[1].tap("jump")
				s.step(1)
			}
			stats := s.peers[0].match.Stats()
			b.ReportMetric(float64(stats.Resimulated)/float64(stats.Rollbacks), "ticks/rollback")
		})
	}
}

// The host is left out, since its connection to its own hub starts a timer for each packet.
func TestASteadyTickOfAGuestAllocatesNothing(t *testing.T) {
	s := driftingMatch(t, 100)
	host, guest := s.peers[0], s.peers[1]
	var before, after runtime.MemStats
	allocating := 0
	const ticks = 120
	for range ticks {
		s.net.Advance(tickLength)
		must.OK(t, host.Step(1))
		runtime.ReadMemStats(&before)
		err := guest.Step(1)
		runtime.ReadMemStats(&after)
		if must.OK(t, err); after.Mallocs > before.Mallocs {
			allocating++
		}
	}
	if allocating > ticks/10 { // a tick that is hashed allocates, and now and then the runtime does
		t.Errorf("%d of %d ticks allocated", allocating, ticks)
	}
}
