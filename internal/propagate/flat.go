package propagate

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// Flat brings the entities outside any hierarchy up to date.
func (f *Forest) Flat() {
	w := f.world
	pages := w.Changes().DirtyPages(false)
	if len(pages) == 0 || !w.Changes().CanClearDirty() {
		return
	}
	w.Changes().RecordArrivals(pages)
	work := 0
	for _, p := range pages {
		if n := p.Len(); n > 0 {
			w.Changes().StampDirtyRows(f.kinds.Global, p)
			m := p.Dirty()
			if m.AllPoses {
				work += n
			} else {
				work += m.Pose.Count(n) + m.Structure.Count(n)
			}
		}
	}
	f.run(len(pages), work, (*flatJob)(f))
	w.Changes().ClearDirty(false)
}

type flatJob Forest

func (j *flatJob) Do(i int) {
	f := (*Forest)(j)
	p := f.world.Changes().DirtyPages(false)[i]
	n, m, first := p.Len(), p.Dirty(), p.Number()<<ecs.RowBits
	if n == 0 {
		return
	}
	for row := range m.Structure.Below(n) {
		(*kernel.Global)(f.kinds.Global.At(first | row)).SetLayer(f.layerAt(0, first|row))
		m.Pose.Add(row)
	}
	if m.AllPoses {
		f.flatRun(first, n)
		return
	}
	var from, to uint32
	for row := range m.Pose.Below(n) {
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
