package ecs

import (
	"unsafe"
	"weak"
)

// precedent holds the values that the latest snapshot took of one column. Nothing writes through a
// snapshot's slices, so the next one can share those that are still the same. Snapshots
// keep it alive, and the world refers to it weakly, so that it goes when they do.
type precedent struct {
	rows unsafe.Pointer
	n    int
}

// precedentFor returns the precedent that ref points to, or a new one if that is gone or has fewer than n rows.
func (s *shape) precedentFor(ref *weak.Pointer[precedent], n int) *precedent {
	p := ref.Value()
	if p == nil {
		p = new(precedent)
		*ref = weak.Make(p)
	}
	if p.n < n {
		rows := s.allocate(n + n/4)
		for i := range uint32(p.n) {
			s.move(s.row(rows, i), s.row(p.rows, i))
		}
		*p = precedent{rows, n + n/4}
	}
	return p
}

// keepAll is takeAll for a snapshot, of values with slices or maps. Like holds their precedents, and gets the new ones.
func (s *shape) keepAll(dst, src, like unsafe.Pointer, n int) {
	for i := range uint32(n) {
		kept, old := s.row(dst, i), s.row(like, i)
		s.move(kept, s.row(src, i))
		s.typ.DetachLike(kept, old)
		s.move(old, kept)
	}
}
