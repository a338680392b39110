// Package grow resizes slices that are used as arrays indexed by number, such as by an entity's index.
package grow

// To appends zero values to *s until index is in range.
func To[S ~[]E, E any](s *S, index int) {
	if short := index + 1 - len(*s); short > 0 {
		*s = append(*s, make(S, short)...)
	}
}

// Resized returns a slice of n elements with unspecified contents, which reuses the memory of s if they fit.
// Otherwise it allocates half as much again, so that a length which varies a little does not allocate each time.
func Resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	return s[:n]
}
