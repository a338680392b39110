package pool_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/diorama/diorama/internal/base/pool"
)

// BenchmarkRun times 160 µs of work in eight tasks, back to back and after the
// workers have parked, as they have at the start of a real tick.
func BenchmarkRun(b *testing.B) {
	busy := func(d time.Duration) {
		for start := time.Now(); time.Since(start) < d; {
			continue
		}
	}
	task := job(func(int) { busy(20 * time.Microsecond) })
	for _, pause := range []time.Duration{0, time.Millisecond} {
		b.Run(fmt.Sprint("pause ", pause), func(b *testing.B) {
			var p pool.Pool
			var times []time.Duration
			for b.Loop() {
				busy(pause)
				start := time.Now()
				p.Run(8, task)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "median-ns/run")
		})
	}
}
