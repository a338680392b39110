package grid_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/collision/internal/grid"
)

func TestTheIndexAgreesWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		n, octaves := 1+r.IntN(300), []float64{1, 3, 12}[r.IntN(3)]
		spread, origin := geom.Vec{X: 30 * math.Exp2(r.Float64()*8), Y: 30 * math.Exp2(r.Float64()*4)}, []float64{0, 1e6}[r.IntN(2)]
		random := func() geom.Rect {
			at := geom.Vec{X: r.NormFloat64()*spread.X + origin*float64(r.IntN(2)), Y: r.Float64() * spread.Y}
			box := grid.Cover(geom.Around(at).Swept(geom.Vec{X: r.Float64(), Y: r.Float64()}.Mul(8 * math.Exp2(r.Float64()*octaves))))
			return box.Rect()
		}
		var x grid.Index
		for range n {
			x.Add()
		}
		boxes := map[int32]geom.Rect{}
		for round := range 10 {
			fresh := map[int32]bool{}
			var edits [2]grid.Edits
			for range []int{2 * n, 1, 5, n / 4}[min(round, r.IntN(4))] {
				i, b := r.Int32N(int32(n)), random()
				if r.IntN(8) == 0 {
					x.Unset(&edits[i%2], i)
					delete(boxes, i)
				} else {
					x.Set(&edits[i%2], i, grid.Box{MinX: float32(b.Min.X), MinY: float32(b.Min.Y), MaxX: float32(b.Max.X), MaxY: float32(b.Max.Y)})
					boxes[i], fresh[i] = b, true
				}
			}
			x.File(&edits[0])
			x.File(&edits[1])
			for range r.IntN(14) {
				area, by := random(), random().Min.Sub(random().Min).Mul(float64(r.IntN(2)))
				var got []int32
				x.Sweep(area, by, 1, func(i int32) float64 {
					got = append(got, i)
					return 1
				})
				if slices.Sort(got); by != (geom.Vec{}) {
					got = slices.Compact(got)
				}
				want := slices.DeleteFunc(slices.Sorted(maps.Keys(boxes)), func(i int32) bool { return area.During(geom.Span{To: 1}, by, boxes[i]).Empty() })
				if !slices.Equal(got, want) {
					t.Fatalf("round %d: %v moving by %v meets %v, want %v", round, area, by, got, want)
				}
			}
			var pairs []grid.Pair
			x.Pairs(func(run []grid.Pair) bool {
				pairs = append(pairs, run...)
				return true
			})
			checkPairs(t, pairs, boxes, fresh)
		}
	})
}

func checkPairs(t *rapid.T, pairs []grid.Pair, boxes map[int32]geom.Rect, fresh map[int32]bool) {
	got := map[grid.Pair]bool{}
	for _, p := range pairs {
		a, hasA := boxes[p.A]
		b, hasB := boxes[p.B]
		if p = (grid.Pair{A: min(p.A, p.B), B: max(p.A, p.B)}); got[p] || p.A == p.B || !hasA || !hasB || !a.Meets(b) {
			t.Fatalf("the pair %v is repeated or wrong", p)
		}
		got[p] = true
	}
	for i := range fresh {
		a, has := boxes[i]
		for j, b := range boxes {
			if has && i != j && a.Meets(b) && !got[grid.Pair{A: min(i, j), B: max(i, j)}] {
				t.Fatalf("%v and %v are missing", a, b)
			}
		}
	}
}
