// Package radix sorts many numbers in linear time.
package radix

import (
	"math/bits"
	"slices"
)

const (
	digitBits = 11
	few       = 256 // below this, comparing is quicker
)

// Sort sorts keys, and returns them in their own memory or in that of spare, which must be as long.
//
// Keys that agree from bit low upwards must be in order already, as when the lower
// bits count their places. Only the bits above in which some keys differ cost a pass.
func Sort(keys, spare []uint64, low int) []uint64 {
	if len(keys) < few {
		slices.Sort(keys)
		return keys
	}
	spare = spare[:len(keys)]
	var differing uint64
	for _, key := range keys {
		differing |= key ^ keys[0]
	}
	for shift := low; differing>>shift != 0; shift += digitBits {
		shift += bits.TrailingZeros64(differing >> shift)
		scatter(spare, keys, uint(shift))
		keys, spare = spare, keys
	}
	return keys
}

// scatter is a stable sort by one digit.
func scatter(to, from []uint64, shift uint) {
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
