// Package radix is a least-significant-digit radix sort of 64-bit keys. Drawing and collision use it to sort in linear time.
package radix

import (
	"math/bits"
	"slices"
)

const (
	digitBits   = 11
	minRadixLen = 256 // for fewer keys, a comparison sort is quicker
)

// Sort sorts keys. The result is in the memory of keys or of spare, which must be at least as long.
//
// The bits below low are never sorted on, so keys whose higher bits are equal must be in order already.
// They are if the low bits hold each key's original index. Higher bits that are the same in every key are skipped.
func Sort(keys, spare []uint64, low int) []uint64 {
	if len(keys) < minRadixLen {
		slices.Sort(keys)
		return keys
	}
	spare = spare[:len(keys)]
	var differing uint64 // has a bit set wherever two keys differ
	for _, key := range keys {
		differing |= key ^ keys[0]
	}
	for shift := low; differing>>shift != 0; shift += digitBits {
		shift += bits.TrailingZeros64(differing >> shift)
		sortByDigit(spare, keys, uint(shift))
		keys, spare = spare, keys
	}
	return keys
}

// sortByDigit is a stable counting sort, by the digitBits bits that start at shift.
func sortByDigit(to, from []uint64, shift uint) {
	var starts [1 << digitBits]uint32
	shift &= 63
	for _, key := range from {
		starts[key>>shift%(1<<digitBits)]++
	}
	var total uint32
	for digit, n := range &starts {
		starts[digit], total = total, total+n
	}
	for _, key := range from {
		start := &starts[key>>shift%(1<<digitBits)]
		to[*start] = key
		*start++
	}
}
