package fmath

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// MulQuat returns the product of a and b: the rotation b followed by a.
func MulQuat(a, b mgl32.Quat) mgl32.Quat {
	return mgl32.Quat{
		W: float32(a.W*b.W) - Dot3(a.V, b.V),
		V: AddScaled3(AddScaled3(Cross3(a.V, b.V), b.V, a.W), a.V, b.W),
	}
}

// NormalizeQuat returns q at length 1, or the identity if q is zero.
func NormalizeQuat(q mgl32.Quat) mgl32.Quat {
	length := math.Sqrt(squares(q.V[0], q.V[1]) + squares(q.V[2], q.W))
	if length == 0 {
		return mgl32.QuatIdent()
	}
	return mgl32.Quat{
		W: divide(q.W, length),
		V: mgl32.Vec3{divide(q.V[0], length), divide(q.V[1], length), divide(q.V[2], length)},
	}
}
