package render

import "testing"

// LimitPrimitives lowers [MaxPrimitives] for one test.
func LimitPrimitives(t testing.TB, limit int) {
	primitiveLimit = limit
	t.Cleanup(func() { primitiveLimit = MaxPrimitives })
}
