//go:build !purego

package prefetch

import "unsafe"

// fetch reads n indexes of 32 bits, and prefetches the first and last byte of the element of items at each. An element has size bytes.
//
//go:noescape
func fetch(items unsafe.Pointer, size uintptr, indexes unsafe.Pointer, n int)
