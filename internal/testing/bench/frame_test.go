package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// warmFrames is enough for every buffer to reach its size.
const warmFrames = 60

// BenchmarkFrame times whole frames of a battle, and the draw list within them. With -v it also prints each system's share.
func BenchmarkFrame(b *testing.B) {
	for _, shape := range []string{"plain", "spinning", "boxes", "by-y", "tenth"} {
		for _, n := range []int{1000, 10_000, 100_000, 1_000_000} {
			if !testing.Short() || n <= 10_000 {
				b.Run(fmt.Sprintf("%s/%d", shape, n), func(b *testing.B) { timeFrames(b, newBattle(n, shape)) })
			}
		}
	}
}

func timeFrames(b *testing.B, battle *battle) {
	for range warmFrames {
		battle.frame()
	}
	if testing.Verbose() {
		defer battle.Measure()()
		defer func() { b.Log("\n", battle.Stats()) }()
	}
	runtime.GC()
	times, drawTimes, sprites := make([]time.Duration, 0, 1<<20), make([]time.Duration, 0, 1<<20), 0
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		start := time.Now()
		sprites = battle.frame()
		times, drawTimes = append(times, time.Since(start)), append(drawTimes, time.Since(battle.drawStart))
	}
	runtime.ReadMemStats(&after)
	slices.Sort(times)
	slices.Sort(drawTimes)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(drawTimes[len(times)/2].Seconds()*1000, "draw-list-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs), "allocs-in-all")
	b.ReportMetric(float64(sprites), "sprites")
}

func TestABattleDoesAllItsWorkAndAllocatesNothing(t *testing.T) {
	const entities, frames = 10_000, 50
	battle := newBattle(entities, "plain")
	battle.damaged, battle.entered, battle.replaced = 0, 0, 0
	sprites := 0
	if allocations := testing.AllocsPerRun(frames-1, func() { sprites += battle.frame() }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
	got, want := [...]int{sprites, battle.damaged, battle.replaced, battle.World().Len()}, [...]int{frames * entities, frames * entities / 100, frames * entities / 1000, entities + 1}
	if got != want || battle.entered == 0 {
		t.Errorf("sprites, events, replacements and entities are %v, want %v, with %d contacts", got, want, battle.entered)
	}
}
