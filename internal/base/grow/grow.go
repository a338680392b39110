// Package grow lengthens slices that are indexed by number, such as by an entity's record or by a page.
package grow

// To appends zero values to *s until index is in range.
func To[S ~[]E, E any](s *S, index int) {
	if short := index + 1 - len(*s); short > 0 {
		*s = append(*s, make(S, short)...)
	}
}

// Resized returns n elements with any contents, in the memory of s if they fit.
// Otherwise it leaves room, so that a length which wavers does not allocate again.
func Resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	return s[:n]
}
