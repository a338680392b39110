package ecs

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/layout"
)

// stagingArena holds the values of one component type that handlers have added to entities, until the
// [CommandBuffer] moves them into rows. It grows by whole blocks, sized like the pages of an
// archetype, so a pointer to a staged value stays valid however many more are added.
type stagingArena struct {
	blocks      []unsafe.Pointer // those in use; after a reset the small ones stay in the slice's capacity
	free        uint32           // the unused values in the last block, which is filled from its end
	spareBlocks sync.Pool        // full-sized blocks, which the garbage collector may take
}

// addBlock appends an empty block: one from before the last reset if there is one, or else a new one.
func (s *stagingArena) addBlock(t *layout.Type) {
	i := len(s.blocks)
	s.blocks = slices.Grow(s.blocks, 1)[:i+1]
	size := pageSize(i)
	if size == PageRows {
		s.blocks[i], _ = s.spareBlocks.Get().(unsafe.Pointer)
	}
	if s.blocks[i] == nil {
		s.blocks[i] = t.Allocate(size)
	}
	s.free = uint32(size)
}

// reset empties the arena, so that the staged values keep nothing alive.
func (s *stagingArena) reset(t *layout.Type) {
	for i, block := range s.blocks {
		if t.ClearPointers(block, pageSize(i)); pageSize(i) == PageRows {
			s.spareBlocks.Put(block)
			s.blocks[i] = nil
		}
	}
	s.blocks, s.free = s.blocks[:0], 0
}
