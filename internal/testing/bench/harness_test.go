package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// work is one round of a benchmark. Only run is timed, and it handles so many units.
type work struct {
	before, run func()
	units       int
}

// contender is one way to do a row's work, for n entities of a shape.
type contender struct {
	name string
	make func(n int, shape string) work
}

// row is one kind of work. Its first contender is a baseline where there is one.
type row struct {
	sizes      []int
	shapes     []string
	contenders []contender
}

var usualSizes = []int{16, 1000, 16_384, 1_000_000}

func (r *row) run(b *testing.B) {
	for _, shape := range r.shapes {
		for _, n := range r.sizes {
			if testing.Short() && n > 1000 {
				continue
			}
			for _, c := range r.contenders {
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

// sink keeps results alive.
var sink float64
