package propagate

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// Flat brings the entities outside any hierarchy up to date.
func (f *Forest) Flat() {
	w := f.world
	pages := w.Marked(false)
	if len(pages) == 0 || !w.Quiet() {
		return
	}
	w.NoteArrivals(pages)
	work := 0
	for _, p := range pages {
		if n := p.Len(); n > 0 {
			w.StampMarked(f.kinds.Global, p)
			m := p.Marks()
			if m.Covered {
				work += n
			} else {
				work += m.Written.Count(n) + m.Touched.Count(n)
			}
		}
	}
	f.run(len(pages), work, (*flatJob)(f))
	w.ClearMarks(false)
}

type flatJob Forest

func (j *flatJob) Do(i int) {
	f := (*Forest)(j)
	p := f.world.Marked(false)[i]
	n, m, first := p.Len(), p.Marks(), p.Number()<<ecs.RowBits
	if n == 0 {
		return
	}
	for row := range m.Touched.Below(n) {
		(*kernel.Global)(f.kinds.Global.At(first | row)).SetLayer(f.layerAt(0, first|row))
		m.Written.Add(row)
	}
	if m.Covered {
		f.flatRun(first, n)
		return
	}
	var from, to uint32
	for row := range m.Written.Below(n) {
		if row != to {
			f.flatRun(first|from, int(to-from))
			from = row
		}
		to = row + 1
	}
	f.flatRun(first|from, int(to-from))
}

// flatRun computes n rows from a location.
func (f *Forest) flatRun(loc uint32, n int) {
	if n == 0 {
		return
	}
	dst := unsafe.Slice((*kernel.Global)(f.kinds.Global.At(loc)), n)
	if plane := f.kinds.Plane.At(loc); plane != nil {
		kernel.Flat2(dst, unsafe.Slice((*kernel.Local2)(plane), n))
	} else {
		kernel.Flat3(dst, unsafe.Slice((*kernel.Local3)(f.kinds.Space.At(loc)), n))
	}
}
