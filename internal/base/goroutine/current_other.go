//go:build !gc || !(amd64 || arm64 || wasm)

package goroutine

import (
	"runtime"
	"sync"
)

// buffers keep Current from allocating, since the argument of runtime.Stack escapes.
var buffers = sync.Pool{New: func() any { return new([32]byte) }}

// Current returns the caller's ID, in a few microseconds. It is the number
// with which a stack trace begins, as in "goroutine 18 [running]:".
func Current() (id ID) {
	buffer := buffers.Get().(*[32]byte)
	defer buffers.Put(buffer)
	for _, digit := range buffer[len("goroutine "):runtime.Stack(buffer[:], false)] {
		if digit < '0' || digit > '9' {
			break
		}
		id = id*10 + ID(digit-'0')
	}
	return id
}
