//go:build (amd64 || arm64 || wasm) && !purego

package goroutine

// Current returns the caller's ID, in about a nanosecond. It is the address of the
// runtime's record of the goroutine, which never moves, and is only ever compared.
func Current() ID
