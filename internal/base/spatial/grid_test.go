package spatial_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/internal/testing/proptest"
)

// gridModel is a grid, and a plain map that gets the same random edits.
type gridModel struct {
	*rapid.T
	random    *rand.Rand
	randomBox func() spatial.Rect32
	grid      spatial.Grid
	boxes     map[int32]spatial.Rect32
	fat       map[int32]spatial.Rect32 // of the items that have been narrowed: the box that each was last Set to
	palette   []spatial.Filter         // the filters that items may have; empty if they have none
	filters   map[int32]spatial.Filter
}

func newGridModel(t *rapid.T) *gridModel {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	octaves, farCluster := []float64{1, 3, 12}[r.IntN(3)], []float64{0, 1e6}[r.IntN(2)]
	spread := spatial.Vec64{X: 30 * math.Exp2(r.Float64()*8), Y: 30 * math.Exp2(r.Float64()*4)}
	m := &gridModel{T: t, random: r, boxes: map[int32]spatial.Rect32{}, filters: map[int32]spatial.Filter{}, fat: map[int32]spatial.Rect32{}}
	for range []int{0, 3, 30}[r.IntN(3)] { // 30 is more than a grid has groups for
		m.palette = append(m.palette, spatial.Filter{Layer: 1 << r.IntN(4), Mask: r.Uint32N(16)})
	}
	m.randomBox = func() spatial.Rect32 {
		at := spatial.Vec64{X: r.NormFloat64()*spread.X + farCluster*float64(r.IntN(2)), Y: r.Float64() * spread.Y}
		size := spatial.Vec64{X: r.Float64(), Y: r.Float64()}.Mul(8 * math.Exp2(r.Float64()*octaves))
		return spatial.RoundOutward(spatial.PointRect(at).Swept(size))
	}
	return m
}

// matches reports whether the grid must report an item to something that has a filter.
func (m *gridModel) matches(i int32, f spatial.Filter) bool {
	return len(m.palette) == 0 || m.filters[i].Matches(f)
}

// edit sets or removes random items below n, some in batches, and returns those that it set.
func (m *gridModel) edit(edits int, n int32) map[int32]bool {
	set := map[int32]bool{}
	var batch spatial.Batch
	for range edits {
		i, box, remove := m.random.Int32N(n), m.randomBox(), m.random.IntN(8) == 0
		if _, has := m.boxes[i]; !has && len(m.palette) > 0 {
			m.filters[i] = m.palette[m.random.IntN(len(m.palette))]
			m.grid.SetFilter(i, m.filters[i])
		}
		switch batched := i%2 == 0; {
		case batched && remove:
			m.grid.Reserve(i)
			m.grid.RemoveInBatch(&batch, i)
		case batched:
			m.grid.Reserve(i)
			m.grid.SetInBatch(&batch, i, box)
		case remove:
			m.grid.Remove(i)
		default:
			m.grid.Set(i, box)
		}
		if delete(m.fat, i); remove {
			delete(m.boxes, i)
		} else {
			m.boxes[i], set[i] = box, true
		}
	}
	m.grid.Commit(&batch)
	return set
}

func (m *gridModel) itemsWhere(keep func(spatial.Rect32) bool) []int32 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.boxes)), func(i int32) bool { return !keep(m.boxes[i]) })
}

// query appends the items that a sweep with no displacement visits.
func query(g *spatial.Grid, found []int32, area spatial.Rect32) []int32 {
	g.Sweep(spatial.Sweep{Box: area.Float64()}, 0, func(i int32) float64 {
		found = append(found, i)
		return 0
	})
	return found
}

func (m *gridModel) checkQuery() {
	area := m.randomBox()
	got := query(&m.grid, nil, area)
	if slices.Sort(got); !slices.Equal(got, m.itemsWhere(area.Overlaps)) {
		m.Fatalf("%v overlaps %v, want %v", area, got, m.itemsWhere(area.Overlaps))
	}
}

func (m *gridModel) checkSweep() {
	by := m.randomBox().Min.Sub(m.randomBox().Min).Mul(float32(m.random.IntN(2)))
	sweep := spatial.Sweep{Box: m.randomBox().Float64(), By: by.Float64()}
	var got []int32
	m.grid.Sweep(sweep, 1, func(i int32) float64 {
		got = append(got, i)
		return 1
	})
	if slices.Sort(got); !by.IsZero() {
		got = slices.Compact(got)
	}
	if want := m.itemsWhere(func(b spatial.Rect32) bool { return sweep.Hits(b.Float64(), 1) }); !slices.Equal(got, want) {
		m.Fatalf("%v hits %v, want %v", sweep, got, want)
	}
	if len(m.palette) == 0 {
		return
	}
	filter := m.palette[m.random.IntN(len(m.palette))]
	missed := slices.DeleteFunc(got, func(i int32) bool { return !m.matches(i, filter) })
	m.grid.SweepMatching(sweep, 1, filter, func(i int32) float64 {
		missed = slices.DeleteFunc(missed, func(j int32) bool { return i == j })
		return 1
	})
	if len(missed) > 0 {
		m.Fatalf("%v with the filter %v misses %v", sweep, filter, missed)
	}
}

func (m *gridModel) checkPairs(set map[int32]bool) {
	got := map[spatial.Pair]bool{}
	m.grid.Pairs(func(chunk []spatial.Pair) bool {
		for _, p := range chunk {
			p = spatial.Pair{A: min(p.A, p.B), B: max(p.A, p.B)}
			a, hasA := m.boxes[p.A]
			b, hasB := m.boxes[p.B]
			if got[p] || p.A == p.B || !hasA || !hasB || !cmp.Or(m.fat[p.A], a).Overlaps(cmp.Or(m.fat[p.B], b)) {
				m.Fatalf("the pair %v is repeated or wrong", p)
			}
			got[p] = true
		}
		return true
	})
	for i := range set {
		a, has := m.boxes[i]
		for j, b := range m.boxes {
			if has && i != j && a.Overlaps(b) && m.matches(i, m.filters[j]) && !got[spatial.Pair{A: min(i, j), B: max(i, j)}] {
				m.Fatalf("%v and %v are missing", a, b)
			}
		}
	}
}

func TestTheGridAgreesWithBruteForce(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		m := newGridModel(t)
		n := 1 + m.random.IntN(300)
		m.grid.QueryOnly = m.random.IntN(3) == 0
		for round := range 10 {
			if m.random.IntN(20) == 0 {
				m.grid.Clear()
				clear(m.boxes)
			}
			set := m.edit([]int{2 * n, 1, 5, n / 4}[min(round, m.random.IntN(4))], int32(n))
			for range m.random.IntN(14) {
				m.checkSweep()
				m.checkQuery()
			}
			if !m.grid.QueryOnly {
				m.checkPairs(set)
			}
		}
	})
}

func TestPairsAreWholeAfterALookAhead(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		m := newGridModel(t)
		n := 1 + m.random.IntN(300)
		for range 8 {
			set := m.edit([]int{2 * n, 5, n / 4}[m.random.IntN(3)], int32(n))
			m.grid.PairsAhead()
			for _, i := range slices.Sorted(maps.Keys(set)) {
				if box, has := m.boxes[i]; has && m.random.IntN(2) == 0 {
					m.fat[i], m.boxes[i] = box, spatial.Rect32{Min: box.Min, Max: box.Min.Add(box.Size().Mul(0.5))}
					m.grid.Narrow(i, m.boxes[i])
				}
			}
			maps.Copy(set, m.edit([]int{0, 3, 40, 200}[m.random.IntN(4)], int32(n)))
			for range []int{0, 2, 30}[m.random.IntN(3)] { // many searches rebuild the tables
				m.checkQuery()
			}
			m.checkPairs(set)
		}
	})
}

func TestAPileIsTooManyPairsToListAhead(t *testing.T) {
	const n = 200
	var g spatial.Grid
	for i := range int32(n) {
		g.Set(i, rect(0, 0, 1, 1))
	}
	_, listed := g.PairsAhead()
	pairs := 0
	g.Pairs(func(chunk []spatial.Pair) bool {
		pairs += len(chunk)
		return true
	})
	if listed || pairs != n*(n-1)/2 {
		t.Errorf("PairsAhead reported %v, and Pairs then gave %d pairs", listed, pairs)
	}
}

func TestItemsThatIgnoreEachOtherAreNotPaired(t *testing.T) {
	const ship, bullets = 0, 100
	var g spatial.Grid
	g.SetFilter(ship, spatial.Filter{Layer: 1, Mask: 2})
	g.Set(ship, rect(0, 0, 1, 1))
	for i := int32(1); i <= bullets; i++ {
		g.SetFilter(i, spatial.Filter{Layer: 2, Mask: 1})
		g.Set(i, rect(0, 0, 1, 1))
	}
	pairs := 0
	g.Pairs(func(chunk []spatial.Pair) bool {
		pairs += len(chunk)
		return true
	})
	if pairs != bullets {
		t.Errorf("there are %d pairs, want one for each of %d bullets", pairs, bullets)
	}
}

func TestQueriesOfUnusualAreas(t *testing.T) {
	inf, negativeZero := float32(math.Inf(1)), float32(math.Copysign(0, -1))
	var g spatial.Grid
	g.Set(0, rect(0, 0, 1, 1))
	g.Set(7, rect(-spatial.MaxGridCoordinate, 5, spatial.MaxGridCoordinate, 6))
	g.Remove(100)
	for range 100 { // enough searches to have the dirty list sorted into a table
		for _, c := range []struct {
			name string
			area spatial.Rect32
			want int
		}{
			{"infinite", rect(-inf, -inf, inf, inf), 2},
			{"touching at -0", rect(-1, -1, negativeZero, negativeZero), 1},
		} {
			if got := query(&g, nil, c.area); len(got) != c.want {
				t.Fatalf("%s: found %v, want %d items", c.name, got, c.want)
			}
		}
	}
}

// panOver fills a grid with n still boxes. Each call of the result moves a view
// round a circle, takes out the boxes that come into view, and puts back those that leave it.
func panOver(n int) func() {
	g, r, side := &spatial.Grid{QueryOnly: true}, rand.New(rand.NewPCG(1, 2)), float32(math.Sqrt(1000*float64(n)))
	for i := range int32(n) {
		g.Set(i, spatial.PointRect(spatial.Vec32{X: r.Float32() - 0.5, Y: r.Float32() - 0.5}.Mul(side)).Grow(4))
	}
	var shown []int32
	centre := spatial.Vec32{X: 500}
	return func() {
		centre = centre.Rotate(0.3)
		view := spatial.PointRect(centre).Grow(700)
		shown = slices.DeleteFunc(shown, func(i int32) bool {
			left := !view.Overlaps(g.Box(i))
			if left {
				g.Set(i, g.Box(i))
			}
			return left
		})
		kept := len(shown)
		shown = query(g, shown, view)
		for _, i := range shown[kept:] {
			g.Remove(i)
		}
	}
}

func TestEditsAndQueriesDoNotAllocateOnceWarm(t *testing.T) {
	pan := panOver(10_000)
	if n := testing.AllocsPerRun(1, func() {
		for range 500 {
			pan()
		}
	}); n != 0 {
		t.Errorf("500 steps allocated %v times", n)
	}
}

func BenchmarkPanOverAMillion(b *testing.B) {
	pan := panOver(1_000_000)
	for range 20 {
		pan()
	}
	for b.Loop() {
		pan()
	}
}
