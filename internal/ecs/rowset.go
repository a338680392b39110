package ecs

import (
	"iter"
	"math/bits"
)

// RowSet has a bit for each row of a page. Bits past the page's length mean nothing.
type RowSet struct {
	used  uint16 // a bit for each word that may not be zero
	words [PageRows / 64]uint64
}

func wordOf(row uint32) uint32 { return row / 64 % (PageRows / 64) }

// Has reports whether the row is in the set.
func (s *RowSet) Has(row uint32) bool { return s.words[wordOf(row)]>>(row%64)&1 != 0 }

// Add puts the row in the set.
func (s *RowSet) Add(row uint32) {
	s.used |= 1 << wordOf(row)
	s.words[wordOf(row)] |= 1 << (row % 64)
}

// Remove takes the row out of the set.
func (s *RowSet) Remove(row uint32) { s.words[wordOf(row)] &^= 1 << (row % 64) }

// Union puts the other set's rows in the set.
func (s *RowSet) Union(other *RowSet) {
	s.used |= other.used
	for used := other.used; used != 0; used &= used - 1 {
		i := bits.TrailingZeros16(used)
		s.words[i] |= other.words[i]
	}
}

// Empty reports whether no row has been put in the set since it was cleared.
func (s *RowSet) Empty() bool { return s.used == 0 }

// Fill puts every row in the set.
func (s *RowSet) Fill() {
	s.used = 1<<len(s.words) - 1
	for i := range s.words {
		s.words[i] = ^uint64(0)
	}
}

// Clear empties the set.
func (s *RowSet) Clear() {
	for ; s.used != 0; s.used &= s.used - 1 {
		s.words[bits.TrailingZeros16(s.used)] = 0
	}
}

// Count is the number of rows in the set, or n if that is less.
func (s *RowSet) Count(n int) (total int) {
	for used := s.used; used != 0; used &= used - 1 {
		total += bits.OnesCount64(s.words[bits.TrailingZeros16(used)])
	}
	return min(total, n)
}

// Below yields the rows below n that are in the set when their turn comes.
func (s *RowSet) Below(n int) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for used := s.used; used != 0; used &= used - 1 {
			i := bits.TrailingZeros16(used)
			for word := s.words[i]; word != 0; word &= (word - 1) & s.words[i] {
				if row := i*64 + bits.TrailingZeros64(word); row >= n || !yield(uint32(row)) {
					return
				}
			}
		}
	}
}
