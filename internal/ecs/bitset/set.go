// Package bitset holds the two bit sets of the entity store: [Set], which grows to hold any
// entity index, and [Rows], which has a fixed size and covers the rows of one page.
// The zero value of each is empty.
package bitset

import "github.com/diorama/diorama/internal/base/grow"

// Set is a set of entity indexes. Index i is bit i%64 of word i/64.
type Set []uint64

// Has reports whether i is in the set.
func (s Set) Has(i uint32) bool { return int(i/64) < len(s) && s[i/64]>>(i%64)&1 != 0 }

// Put adds i to the set if present is true, and otherwise removes it.
func (s *Set) Put(i uint32, present bool) {
	grow.To(s, int(i/64))
	(*s)[i/64] &^= 1 << (i % 64)
	if present {
		(*s)[i/64] |= 1 << (i % 64)
	}
}
