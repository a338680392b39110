package bitset

import (
	"iter"
	"math/bits"
)

// RowBits is the width of a row number, so [Rows] holds the rows from 0 to 1,023.
const RowBits = 10

const rowWords = 1 << RowBits / 64

// Rows has a bit for each row of a page. Bits past the page's length mean nothing.
//
// A summary word lets each operation skip the words that are zero, so a set
// of a few rows is quick to clear, merge and walk.
type Rows struct {
	summary uint16 // bit i is clear only if words[i] is zero
	words   [rowWords]uint64
}

// wordOf returns the index of a row's word. The remainder spares callers a bounds check.
func wordOf(row uint32) uint32 { return row / 64 % rowWords }

// Has reports whether the row is in the set.
func (s *Rows) Has(row uint32) bool { return s.words[wordOf(row)]>>(row%64)&1 != 0 }

// Add puts the row in the set.
func (s *Rows) Add(row uint32) {
	s.summary |= 1 << wordOf(row)
	s.words[wordOf(row)] |= 1 << (row % 64)
}

// Remove takes the row out of the set. It does not affect [Rows.Empty].
func (s *Rows) Remove(row uint32) { s.words[wordOf(row)] &^= 1 << (row % 64) }

// Union adds the rows of another set.
func (s *Rows) Union(other *Rows) {
	s.summary |= other.summary
	for left := other.summary; left != 0; left &= left - 1 {
		i := bits.TrailingZeros16(left)
		s.words[i] |= other.words[i]
	}
}

// Empty reports whether no row has been added since the set was last cleared.
func (s *Rows) Empty() bool { return s.summary == 0 }

// Fill puts every row in the set.
func (s *Rows) Fill() {
	s.summary = 1<<rowWords - 1
	for i := range s.words {
		s.words[i] = ^uint64(0)
	}
}

// Clear empties the set.
func (s *Rows) Clear() {
	for ; s.summary != 0; s.summary &= s.summary - 1 {
		s.words[bits.TrailingZeros16(s.summary)] = 0
	}
}

// Count returns the number of rows in the set, or limit if that is less.
func (s *Rows) Count(limit int) (total int) {
	for left := s.summary; left != 0; left &= left - 1 {
		total += bits.OnesCount64(s.words[bits.TrailingZeros16(left)])
	}
	return min(total, limit)
}

// Below yields the set's rows that are less than limit, in ascending order.
// The loop may remove rows, and a row that is removed before its turn is skipped.
func (s *Rows) Below(limit int) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for left := s.summary; left != 0; left &= left - 1 {
			i := bits.TrailingZeros16(left)
			for word := s.words[i]; word != 0; word &= (word - 1) & s.words[i] {
				if row := i*64 + bits.TrailingZeros64(word); row >= limit || !yield(uint32(row)) {
					return
				}
			}
		}
	}
}

// TakeRun removes the lowest run of consecutive rows, and returns its first row and its length.
// A run ends at each multiple of 64. The length is zero if no row is left.
func (s *Rows) TakeRun() (first, n uint32) {
	for ; s.summary != 0; s.summary &= s.summary - 1 {
		i := bits.TrailingZeros16(s.summary)
		if word := s.words[i]; word != 0 {
			s.words[i] = word & (word + word&-word) // adding the lowest set bit carries through the run, and clears it
			return uint32(64*i + bits.TrailingZeros64(word)), uint32(bits.OnesCount64(word ^ s.words[i]))
		}
	}
	return 0, 0
}
