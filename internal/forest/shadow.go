package forest

import (
	"unsafe"

	"github.com/diorama/diorama/internal/kernel"
	"github.com/diorama/diorama/internal/store"
)

// shadows finds the few rows that really changed in a page that a cache handed
// out as a whole, by comparing its poses with a copy. Where most of them change
// anyway that is wasted, so it then rests for more and more passes.
type shadows struct {
	covered, compared int // rows, in this pass
	rest, backoff     int // passes
}

// narrow turns each page's Covered mark into marks on rows, and keeps its copy current.
func (f *Forest) narrow(pages []*store.Page) {
	f.covered, f.compared = 0, 0
	for _, p := range pages {
		if m := p.Marks(); m.Covered {
			f.covered += p.Len()
			if f.rest == 0 && len(m.Shadow) > 0 {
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
	p := f.world.Marked(true)[i]
	m, n := p.Marks(), p.Len()
	if n == 0 || !m.Covered && len(m.Shadow) == 0 {
		return
	}
	size := int(unsafe.Sizeof(kernel.Local2{}))
	if f.kinds.Plane.Base(p.Number()) == nil {
		size = int(unsafe.Sizeof(kernel.Local3{}))
	}
	poses := unsafe.Slice((*byte)(f.pages[p.Number()].Local), n*size)
	switch {
	case m.Covered && f.rest > 0:
		m.Shadow = m.Shadow[:0]
		m.Written.Fill()
	case len(m.Shadow) == 0:
		if cap(m.Shadow) == 0 {
			m.Shadow = make([]byte, p.Cap()*size)
		}
		m.Shadow = m.Shadow[:cap(m.Shadow)]
		copy(m.Shadow, poses)
		m.Written.Fill()
	default:
		for _, set := range [...]*store.RowSet{&m.Written, &m.Touched} {
			for row := range set.Below(n) {
				copy(m.Shadow[int(row)*size:][:size], poses[int(row)*size:])
			}
		}
		if m.Covered {
			markChanged(m, poses, size)
		}
	}
}

// markChanged marks the rows that differ from the shadow, or all of them if many do.
func markChanged(m *store.Marks, poses []byte, size int) {
	for at, patience := 0, len(poses)/size/4+1; patience > 0; patience-- {
		if at += kernel.Mismatch(poses[at:], m.Shadow[at:]); at == len(poses) {
			return
		}
		row := at / size
		m.Written.Add(uint32(row))
		at = (row + 1) * size
		copy(m.Shadow[at-size:at], poses[at-size:])
	}
	copy(m.Shadow, poses)
	m.Written.Fill()
}
