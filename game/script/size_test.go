package script_test

import (
	"fmt"
	"strings"
	"testing"
)

// chain is a script of entities each under the one before, listed deepest first,
// which all move and all follow the next.
func chain(length int, way string) string {
	var b strings.Builder
	b.WriteString("tick_rate: 1\nscenes: [{id: s, systems: [motion]}]\nentities:\n")
	for i := length; i > 0; i-- {
		fmt.Fprintf(&b, "- {name: n%d, parent: n%d, %s, components: {Transform2d: {}, Velocity: {linear: [1, 0]}, Follow: {target: n%d}}}\n",
			i, i-1, way, min(i+1, length))
	}
	fmt.Fprintf(&b, "- {name: n0}\nsteps: [activate: s, restart: s, tick: 1, expect: {entity: n%d, position: [%[1]d, 0]}]\n", length)
	return b.String()
}

var ways = []string{"scene: s", "enter: [s]", "register: {s: [motion]}"}

func TestADeepChainInReverseOrder(t *testing.T) {
	for _, way := range ways {
		if result, err := play(chain(3000, way)); err != nil || result.Met != 1 {
			t.Errorf("%s: %d met, error %v", way, result.Met, err)
		}
	}
}

func BenchmarkChain(b *testing.B) {
	for _, way := range ways {
		for _, length := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(strings.Split(way, ":")[0], "/", length), func(b *testing.B) {
				src := chain(length, way)
				for b.Loop() {
					if _, err := play(src); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*length), "µs/entity")
			})
		}
	}
}
