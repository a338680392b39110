package propagate

import (
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// shadows finds the few rows that really changed in a page that a cache handed
// out as a whole, by comparing its poses with a copy. Where most of them change
// anyway that is wasted, so it then rests for more and more passes.
type shadows struct {
	covered, compared int // rows, in this pass
	rest, backoff     int // passes
}

// narrow turns each page's Covered mark into marks on rows, and keeps its copy current.
func (f *Forest) narrow(pages []*ecs.Page) {
	f.covered, f.compared = 0, 0
	for _, p := range pages {
		if m := p.Dirty(); m.AllPoses {
			f.covered += p.Len()
			if f.rest == 0 && len(m.PoseCopy) > 0 {
				f.compared += p.Len()
			}
		}
	}
	f.run(len(pages), f.compared, (*narrowJob)(f))
}

// judge decides from the number of nodes computed whether comparing paid.
func (s *shadows) judge(computed int) {
	switch {
	case s.covered == 0:
	case s.rest > 0:
		s.rest--
	case 2*s.compared < s.covered: // the copies were only just made
	case 2*computed > s.covered:
		s.backoff = min(max(4*s.backoff, 16), 256)
		s.rest = s.backoff
	default:
		s.backoff = 0
	}
}

type narrowJob Forest

func (j *narrowJob) Do(i int) {
	f := (*Forest)(j)
	p := f.world.Changes().DirtyPages(true)[i]
	m, n := p.Dirty(), p.Len()
	if n == 0 {
		return
	}
	if m.AllLayers || len(m.LayerCopy) > 0 {
		layers := column{f.kinds.Layer.Column(p.Number()), n, int(unsafe.Sizeof(float32(0)))}
		layers.compare(&m.LayerCopy, p, m.AllLayers, &m.Structure)
	}
	switch {
	case m.AllPoses && f.rest > 0:
		m.PoseCopy = m.PoseCopy[:0]
		m.Pose.Fill()
	case m.AllPoses || len(m.PoseCopy) > 0:
		poses := column{f.pages[p.Number()].Local, n, int(unsafe.Sizeof(kernel.Local2{}))}
		if f.kinds.Plane.Column(p.Number()) == nil {
			poses.size = int(unsafe.Sizeof(kernel.Local3{}))
		}
		poses.compare(&m.PoseCopy, p, m.AllPoses, &m.Pose)
	}
}

// column is the rows in use of one component in one page.
type column struct {
	base       unsafe.Pointer
	rows, size int
}

// compare brings a column's copy up to date. If the column was handed out whole,
// it marks the rows that differed, or all of them if many did.
func (c column) compare(shadow *[]byte, p *ecs.Page, covered bool, changed *bitset.Rows) {
	values, size, old := unsafe.Slice((*byte)(c.base), c.rows*c.size), c.size, *shadow
	if len(old) > 0 {
		for _, marked := range [...]*bitset.Rows{changed, &p.Dirty().Structure} {
			for row := range marked.Below(c.rows) {
				copy(old[int(row)*size:][:size], values[int(row)*size:])
			}
		}
		if !covered {
			return
		}
		for at, patience := 0, c.rows/4+1; patience > 0; patience-- {
			if at += kernel.Mismatch(values[at:], old[at:]); at == len(values) {
				return
			}
			row := at / size
			changed.Add(uint32(row))
			at = (row + 1) * size
			copy(old[at-size:at], values[at-size:])
		}
	}
	*shadow = slices.Grow(old[:0], p.Cap()*size)[:p.Cap()*size]
	copy(*shadow, values)
	changed.Fill()
}
