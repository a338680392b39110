// Package prefetch asks the processor to load scattered array elements into its cache before a loop reads them.
//
// A loop that reads a large array in random order stalls on one cache miss after another. With
// the elements prefetched, dozens of misses overlap. On processors other than amd64 it does nothing.
//
// The unsafe code is sound because the addresses are only given to prefetch instructions, which never fault.
package prefetch

import "unsafe"

// Batch is a good number of elements to prefetch at a time.
const Batch = 128

// Fetch starts to bring the elements at some indexes into the second-level cache. An index out of range does no harm.
func Fetch[T any, I int32 | uint32](items []T, indexes []I) {
	var item T
	fetch(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(item), unsafe.Pointer(unsafe.SliceData(indexes)), len(indexes))
}
