package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// work is one round of a benchmark. before, which may be nil, prepares the round and is not timed. run is
// timed, and its time is divided by units. A nil run skips the benchmark.
type work struct {
	before, run func()
	units       int
}

// variant is one way to do a suite's work. make sets it up for n entities in a world of the named shape.
type variant struct {
	name string
	make func(n int, shape string) work
}

// suite is one kind of work, which is timed for every combination of shape, size and variant. Its first
// variant is the baseline, where there is one.
type suite struct {
	sizes    []int
	shapes   []string
	variants []variant
}

var usualSizes = []int{16, 1000, 16_384, 1_000_000}

func (r *suite) run(b *testing.B) {
	for _, shape := range r.shapes {
		for _, n := range r.sizes {
			if testing.Short() && n > 1000 {
				continue
			}
			for _, c := range r.variants {
				b.Run(fmt.Sprintf("%s/%d/%s", shape, n, c.name), func(b *testing.B) {
					measure(b, func() work { return c.make(n, shape) })
				})
			}
		}
	}
}

// measure reports the median time of a round, for each of its units. Small
// rounds are timed in groups, over separate worlds, to hide the cost of the clock.
func measure(b *testing.B, build func() work) {
	group := []work{build()}
	if group[0].run == nil {
		b.Skip("does not apply")
	}
	for len(group)*group[0].units < 256 && group[0].before != nil {
		group = append(group, build())
	}
	for len(group)*group[0].units < 4096 && group[0].before == nil {
		group = append(group, group[0])
	}
	round := func() time.Duration {
		for _, w := range group {
			if w.before != nil {
				w.before()
			}
		}
		start := time.Now()
		for _, w := range group {
			w.run()
		}
		return time.Since(start)
	}
	for range 3 {
		round()
	}
	runtime.GC()
	var times []time.Duration
	for b.Loop() {
		times = append(times, round())
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[len(times)/2])/float64(len(group)*group[0].units), "ns/unit")
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// sink receives results, so that the compiler cannot drop the work.
var sink float64
