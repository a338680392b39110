package script_test

import (
	"fmt"
	"strings"
	"testing"
)

// chain returns a script of entities, each the child of the one before, listed deepest first. All
// of them move and refer to the next. membership is the key that puts each into the scene.
func chain(length int, membership string) string {
	var b strings.Builder
	b.WriteString("tick_rate: 1\nscenes: [{id: s, systems: [motion]}]\nentities:\n")
	for i := length; i > 0; i-- {
		fmt.Fprintf(&b, "- {name: n%d, parent: n%d, %s, components: {Transform2d: {}, Velocity: {linear: [1, 0]}, Follow: {target: n%d}}}\n",
			i, i-1, membership, min(i+1, length))
	}
	fmt.Fprintf(&b, "- {name: n0}\nsteps: [activate: s, restart: s, tick: 1, expect: {entity: n%d, position: [%[1]d, 0]}]\n", length)
	return b.String()
}

var memberships = []string{"scene: s", "enter: [s]", "register: {s: [motion]}"}

func TestADeepChainInReverseOrder(t *testing.T) {
	for _, membership := range memberships {
		if result, err := play(chain(3000, membership)); err != nil || result.Met != 1 {
			t.Errorf("%s: %d met, error %v", membership, result.Met, err)
		}
	}
}

func BenchmarkChain(b *testing.B) {
	for _, membership := range memberships {
		for _, length := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(strings.Split(membership, ":")[0], "/", length), func(b *testing.B) {
				src := chain(length, membership)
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
