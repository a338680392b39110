package ecs

import "github.com/diorama/diorama/internal/base/grow"

// bitset is a set of record indexes.
type bitset []uint64

func (b bitset) has(i uint32) bool { return int(i/64) < len(b) && b[i/64]>>(i%64)&1 != 0 }

func (b *bitset) set(i uint32, on bool) {
	grow.To(b, int(i/64))
	(*b)[i/64] &^= 1 << (i % 64)
	if on {
		(*b)[i/64] |= 1 << (i % 64)
	}
}
