//go:build !purego

package prefetch

import "unsafe"

// fetch prefetches the first and last byte of the element at each index. Items points to length elements of size bytes.
//
//go:noescape
func fetch(items unsafe.Pointer, size uintptr, length int, indexes []uint32)
