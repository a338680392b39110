package bench

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/testing/must"
)

// BenchmarkLayout sums 1, 2, 4 or 8 of an entity's eight 16-byte components, as
// a cache, an array of structs, objects behind pointers, and an array for each component behind a map.
func BenchmarkLayout(b *testing.B) { layout.run(b) }

type (
	pair   struct{ X, Y int64 }
	object [8]pair
	// Part is a family of components with the layout of a pair.
	Part[T any] struct{ X, Y int64 }

	allParts struct {
		A []Part[[0]int] `cache:"read"`
		B []Part[[1]int] `cache:"read"`
		C []Part[[2]int] `cache:"read"`
		D []Part[[3]int] `cache:"read"`
		E []Part[[4]int] `cache:"read"`
		F []Part[[5]int] `cache:"read"`
		G []Part[[6]int] `cache:"read"`
		H []Part[[7]int] `cache:"read"`
	}
	partsBundle struct {
		entity.Bundle
		A Part[[0]int]
		B Part[[1]int]
		C Part[[2]int]
		D Part[[3]int]
		E Part[[4]int]
		F Part[[5]int]
		G Part[[6]int]
		H Part[[7]int]
	}
)

var widths = map[string]int{"read1": 1, "read2": 2, "read4": 4, "read8": 8}

func (p allParts) sum(width int) (total int64) {
	n := len(p.A)
	a, b, c, d, e, f, g, h := p.A, p.B[:n], p.C[:n], p.D[:n], p.E[:n], p.F[:n], p.G[:n], p.H[:n]
	switch width {
	case 1:
		for i := range a {
			total += a[i].X
		}
	case 2:
		for i := range a {
			total += a[i].X + b[i].X
		}
	case 4:
		for i := range a {
			total += a[i].X + b[i].X + c[i].X + d[i].X
		}
	default:
		for i := range a {
			total += a[i].X + b[i].X + c[i].X + d[i].X + e[i].X + f[i].X + g[i].X + h[i].X
		}
	}
	return total
}

func (o *object) sum(width int) int64 {
	total := o[0].X
	if width >= 2 {
		total += o[1].X
	}
	if width >= 4 {
		total += o[2].X + o[3].X
	}
	if width == 8 {
		total += o[4].X + o[5].X + o[6].X + o[7].X
	}
	return total
}

// objects returns memory that has been written, since untouched pages would all be one page of zeros.
func objects(n int) []object {
	all := make([]object, n)
	for i := range all {
		all[i][0].X = 1
	}
	return all
}

var layout = suite{[]int{128, 1 << 10, 1 << 13, 1 << 16, 1 << 19, 1 << 22}, []string{"read1", "read2", "read4", "read8"}, []variant{
	{"structs", func(n int, shape string) work {
		all, width := objects(n), widths[shape]
		return work{units: n, run: func() {
			var total int64
			for i := range all {
				total += all[i].sum(width)
			}
			sink = float64(total)
		}}
	}},
	{"cache", func(n int, shape string) work {
		r, width := newFixture[allParts](), widths[shape]
		spawner := must.Get(factories.NewSpawner[partsBundle](r.context.Home()))
		for range n {
			must.Get(spawner.Spawn(partsBundle{A: Part[[0]int]{X: 1}}))
		}
		return work{units: n, run: func() {
			var total int64
			for batch := range r.cache.Batches() {
				total += batch.sum(width)
			}
			sink = float64(total)
		}}
	}},
	{"pointers", func(n int, shape string) work {
		all, pointers, width := objects(n), make([]*object, n), widths[shape]
		for i := range all {
			pointers[i] = &all[i]
		}
		shuffled(pointers) // as in a heap after long play
		return work{units: n, run: func() {
			var total int64
			for _, o := range pointers {
				total += o.sum(width)
			}
			sink = float64(total)
		}}
	}},
	{"maps", func(n int, shape string) work {
		type column struct {
			rows   map[int]int
			values []pair
		}
		columns := make([]column, widths[shape])
		for c := range columns {
			columns[c] = column{make(map[int]int, n), make([]pair, n)}
			for id := range n {
				columns[c].rows[id], columns[c].values[id].X = id, 1
			}
		}
		return work{units: n, run: func() {
			var total int64
			for id := range n {
				for _, c := range columns {
					total += c.values[c.rows[id]].X
				}
			}
			sink = float64(total)
		}}
	}},
}}
