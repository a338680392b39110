//go:build !amd64 || purego

package prefetch

import "unsafe"

// cacheLine is the size of the smallest cache line in use, in bytes.
const cacheLine = 64

// fetch loads the first and last byte of the element at each index, since Go has no portable prefetch instruction.
// Items points to length elements of size bytes.
func fetch(items unsafe.Pointer, size uintptr, length int, indexes []uint32) {
	if length == 0 || size == 0 {
		return
	}
	load(items, size, uintptr(length-1), indexes)
	if inOneLine := cacheLine%size == 0 && uintptr(items)%size == 0; !inOneLine {
		load(unsafe.Add(items, size-1), size, uintptr(length-1), indexes)
	}
}

// load reads the byte at first+stride*index for each index, which it clamps to last. No read depends on
// another and few instructions lie between them, so the processor overlaps their cache misses.
//
// The result, which means nothing, and noinline keep the compiler from removing the reads. No byte is
// ever used, so it does not matter if another goroutine is writing it, and the race detector need not look.
//
//go:noinline
//go:norace
func load(first unsafe.Pointer, stride, last uintptr, indexes []uint32) (unused byte) {
	at := func(index uint32) *byte { return (*byte)(unsafe.Add(first, min(uintptr(index), last)*stride)) }
	// Eight at a time, because in wasm each turn of a loop costs more than a read.
	for ; len(indexes) >= 8; indexes = indexes[8:] {
		i := (*[8]uint32)(indexes)
		unused |= *at(i[0]) | *at(i[1]) | *at(i[2]) | *at(i[3]) | *at(i[4]) | *at(i[5]) | *at(i[6]) | *at(i[7])
	}
	for _, index := range indexes {
		unused |= *at(index)
	}
	return unused
}
