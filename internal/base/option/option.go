// Package option applies the functional options of the public packages, so that all treat order and nil alike.
package option

// Apply returns the defaults as each option has changed them, in order. A nil option does nothing.
func Apply[T any, O ~func(*T)](defaults T, opts []O) T {
	for _, apply := range opts {
		if apply != nil {
			apply(&defaults)
		}
	}
	return defaults
}
