//go:build gc && (amd64 || arm64 || wasm)

package goroutine

// Current returns the caller's ID, in about a nanosecond. It is the address of the
// runtime's record of the goroutine, which never moves, and is only ever compared.
//
// The tag purego does not turn it off, since the portable form would add microseconds to every tick.
func Current() ID
