// Package prefetch has the processor fetch scattered memory before it is needed.
//
// A loop that reads all over a large array waits for each few elements in turn. Asked
// for beforehand, dozens are under way at once. It is only a hint, and on processors other than amd64 does nothing.
package prefetch

import "unsafe"

// Batch is about how many elements to ask for at a time.
const Batch = 128

// Fetch starts to bring the elements at some indexes into the second-level cache. An index out of range does no harm.
func Fetch[T any, I int32 | uint32](items []T, indexes []I) {
	var item T
	fetch(unsafe.Pointer(unsafe.SliceData(items)), unsafe.Sizeof(item), unsafe.Pointer(unsafe.SliceData(indexes)), len(indexes))
}
