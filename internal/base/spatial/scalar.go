package spatial

// oneIf compiles to a comparison with no branch. Tests that are combined with & and | then cost one branch, or none.
// That matters most in wasm, where each jump goes through a table.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// lesser is min for numbers that are not NaN, and for callers to whom -0 is 0. The built-in function is a call in wasm.
func lesser[T Float](a, b T) T {
	if b < a {
		return b
	}
	return a
}

// greater is to max as [lesser] is to min.
func greater[T Float](a, b T) T {
	if b > a {
		return b
	}
	return a
}
