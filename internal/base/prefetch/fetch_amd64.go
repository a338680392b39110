//go:build !purego

package prefetch

import "unsafe"

// fetch reads n indexes of 32 bits. Its hints for both ends of each element never fault.
//
//go:noescape
func fetch(items unsafe.Pointer, size uintptr, indexes unsafe.Pointer, n int)
