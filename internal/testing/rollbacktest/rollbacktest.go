// Package rollbacktest rolls a game back as an online match does, with no network, and times what that costs.
// The times are processor time, so run the benchmarks with -cpu 1.
package rollbacktest

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

// RollBack is [game.Game.Restore], except that the system.Restored event has Rollback set.
func RollBack(g *game.Game, to *game.Snapshot) error {
	gamestate.Of(g.World()).Restore((*schedule.Snapshot)(to))
	eventbus.Publish(g.EventBus(), system.Restored{Rollback: true})
	return g.Err()
}

// TimeRestore runs some ticks and draws a frame. It then goes back with restore, and runs the same ticks and draws again.
// It reports the median time of each half and the median of their ratios, which holds up on a busy machine.
// Input is called before each tick, and may be nil.
func TimeRestore(b *testing.B, g *game.Game, ticks int, restore func(*game.Game, *game.Snapshot) error, input func()) {
	var start game.Snapshot
	play := func() {
		for range ticks {
			if input != nil {
				input()
			}
			must.OK(b, g.Step(1))
		}
		must.Get(render.DisplayOf(g.World()).Draw(g, 0))
	}
	replay := func() {
		must.OK(b, restore(g, &start))
		play()
	}
	compare(b, "plain", "restored", func() (plain, restored float64) {
		must.OK(b, g.SnapshotInto(&start))
		return microseconds(play), microseconds(replay)
	})
}

// TimeHash reports the median times of a snapshot and of a hash, and the median of their ratios. Each follows a tick of its own.
// The snapshots go round a ring of eight, as those of a match do.
func TimeHash(b *testing.B, g *game.Game) {
	var ring [8]game.Snapshot
	taken := 0
	snapshot := func() {
		taken++
		must.OK(b, g.SnapshotInto(&ring[taken%len(ring)]))
	}
	tick := func() { must.OK(b, g.Step(1)) }
	for range ring {
		tick()
		snapshot()
	}
	compare(b, "snapshot", "hash", func() (snapshotTime, hashTime float64) {
		tick()
		snapshotTime = microseconds(snapshot)
		tick()
		return snapshotTime, microseconds(func() { g.Hash() })
	})
}

func microseconds(f func()) float64 {
	start := cpuTime()
	f()
	return (cpuTime() - start).Seconds() * 1e6
}

// compare calls timePair for each iteration of a benchmark, and reports the medians.
func compare(b *testing.B, firstName, secondName string, timePair func() (first, second float64)) {
	var firsts, seconds, ratios []float64
	for b.Loop() {
		x, y := timePair()
		firsts, seconds, ratios = append(firsts, x), append(seconds, y), append(ratios, y/max(x, 1))
	}
	for unit, values := range map[string][]float64{firstName + "-µs": firsts, secondName + "-µs": seconds, "ratio": ratios} {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}
