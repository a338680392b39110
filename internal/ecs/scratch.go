package ecs

import (
	"slices"
	"sync"
	"unsafe"
)

// scratch holds values of one kind at addresses that are stable until release,
// in arrays sized like a table's pages.
type scratch struct {
	arrays []unsafe.Pointer // in use; the small ones stay in its capacity for the next time
	left   uint32           // unused values in the last
	large  sync.Pool
}

func (s *scratch) grow(of *shape) {
	i := len(s.arrays)
	s.arrays = slices.Grow(s.arrays, 1)[:i+1]
	rows := pageRows(i)
	if rows == PageRows {
		s.arrays[i], _ = s.large.Get().(unsafe.Pointer)
	}
	if s.arrays[i] == nil {
		s.arrays[i] = of.allocate(rows)
	}
	s.left = uint32(rows)
}

func (s *scratch) release(of *shape) {
	for i, array := range s.arrays {
		if of.forget(array, pageRows(i)); pageRows(i) == PageRows {
			s.large.Put(array)
			s.arrays[i] = nil
		}
	}
	s.arrays, s.left = s.arrays[:0], 0
}
