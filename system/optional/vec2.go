package optional

import "github.com/go-gl/mathgl/mgl32"

// Vec2 is an mgl32.Vec2 that may be unset, as the zero value is. Make one with [XY], and read it with [Vec2.Or].
// It is unset if both its elements are unset. If only one element is unset, that element reads as 0.
type Vec2 [2]Float

// XY returns a Vec2 that is set. For an mgl32.Vec2, write XY(v.Elem()).
func XY(x, y float32) (v Vec2) {
	// A zero is left unset where it can be, so that saves and the game's hash see the bits of a plain mgl32.Vec2.
	if y != 0 {
		v[1] = Of(y)
	}
	if x != 0 || y == 0 {
		v[0] = Of(x)
	}
	return v
}

// IsSet reports whether v holds a vector.
func (v Vec2) IsSet() bool { return v != Vec2{} }

// Or returns the vector, or fallback if v is unset.
func (v Vec2) Or(fallback mgl32.Vec2) mgl32.Vec2 {
	if !v.IsSet() {
		return fallback
	}
	return mgl32.Vec2{v[0].Or(0), v[1].Or(0)}
}
