package render_test

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// largeTexts returns a game that has drawn count texts, of sizes from 100 up. Forty need over 16 MiB of glyphs.
func largeTexts(t testing.TB, count int) *rig {
	r := newRig(t)
	for i := range count {
		r.add(at(0, 0), render.Text{Value: "GAME OVER xyz", Size: optional.Of(100 + 3*float32(i))})
	}
	r.list(0)
	return r
}

func TestManyLargeStillTextsAreRasterisedOnce(t *testing.T) {
	allocations := func(r *rig) float64 { return testing.AllocsPerRun(5, func() { r.list(0) }) }
	if few, many := allocations(largeTexts(t, 1)), allocations(largeTexts(t, 60)); many != few {
		t.Errorf("a frame allocates %v times with 60 texts, and %v with one", many, few)
	}
}

func BenchmarkLargeStillTexts(b *testing.B) {
	for _, count := range []int{20, 40, 80} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := largeTexts(b, count)
			for b.Loop() {
				r.list(0)
			}
		})
	}
}
