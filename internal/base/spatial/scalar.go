package spatial

// oneIf compiles to a comparison with no branch. Tests that are combined with & and | then cost one branch, or none.
// That matters most in wasm, where each jump goes through a table.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Min is the built-in min without its care for NaN and -0, which makes that a call in wasm. It returns a if either is NaN.
func Min[T Float](a, b T) T {
	if b < a {
		return b
	}
	return a
}

// Max is the counterpart of [Min].
func Max[T Float](a, b T) T {
	if b > a {
		return b
	}
	return a
}
