// Package prefetch asks the processor to load scattered array elements into its cache before a loop reads them.
//
// A loop that reads a large array in random order stalls on one cache miss after another. With
// the elements prefetched, dozens of misses overlap. On amd64 it gives prefetch hints, which return at once.
// Elsewhere it reads the elements in a tight loop, which waits for the misses but still overlaps them.
//
// The unsafe code is sound because a prefetch instruction never faults, and the portable loop clamps each index to the slice.
package prefetch

import "unsafe"

// Batch is a good number of elements to prefetch at a time.
const Batch = 128

// Fetch brings the elements at some indexes into the processor's cache. An index out of range does no harm.
func Fetch[T any, I int32 | uint32](items []T, indexes []I) {
	var item T
	unsigned := *(*[]uint32)(unsafe.Pointer(&indexes))
	fetch(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(item), len(items), unsigned)
}
