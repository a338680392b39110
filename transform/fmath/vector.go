package fmath

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Sqrt returns the square root of x, correctly rounded.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Lerp returns a at t = 0 and b at t = 1, both exactly, and the straight line
// through them elsewhere.
func Lerp(a, b, t float32) float32 {
	if t == 1 {
		return b
	}
	return addScaled(a, float32(b)-float32(a), t)
}

// Lerp2 is [Lerp] for each element.
func Lerp2(a, b mgl32.Vec2, t float32) mgl32.Vec2 {
	return mgl32.Vec2{Lerp(a[0], b[0], t), Lerp(a[1], b[1], t)}
}

// Lerp3 is [Lerp] for each element.
func Lerp3(a, b mgl32.Vec3, t float32) mgl32.Vec3 {
	return mgl32.Vec3{Lerp(a[0], b[0], t), Lerp(a[1], b[1], t), Lerp(a[2], b[2], t)}
}

// Mul2 returns v times k.
func Mul2(v mgl32.Vec2, k float32) mgl32.Vec2 {
	return mgl32.Vec2{float32(v[0] * k), float32(v[1] * k)}
}

// Mul3 returns v times k.
func Mul3(v mgl32.Vec3, k float32) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0] * k), float32(v[1] * k), float32(v[2] * k)}
}

// AddScaled2 returns a plus b times k.
func AddScaled2(a, b mgl32.Vec2, k float32) mgl32.Vec2 {
	return mgl32.Vec2{addScaled(a[0], b[0], k), addScaled(a[1], b[1], k)}
}

// AddScaled3 returns a plus b times k.
func AddScaled3(a, b mgl32.Vec3, k float32) mgl32.Vec3 {
	return mgl32.Vec3{addScaled(a[0], b[0], k), addScaled(a[1], b[1], k), addScaled(a[2], b[2], k)}
}

// addScaled returns a + b*k, unfused. It converts a too, because after inlining a may be a product
// in the caller, which the compiler could fuse with this sum.
func addScaled(a, b, k float32) float32 { return float32(a) + float32(b*k) }

// Dot2 returns the dot product.
func Dot2(a, b mgl32.Vec2) float32 { return float32(a[0]*b[0]) + float32(a[1]*b[1]) }

// Dot3 returns the dot product.
func Dot3(a, b mgl32.Vec3) float32 {
	return float32(a[0]*b[0]) + float32(a[1]*b[1]) + float32(a[2]*b[2])
}

// Cross2 returns the signed area that a and b span: positive if b lies
// anticlockwise from a.
func Cross2(a, b mgl32.Vec2) float32 { return float32(a[0]*b[1]) - float32(a[1]*b[0]) }

// Cross3 returns the cross product.
func Cross3(a, b mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{
		float32(a[1]*b[2]) - float32(a[2]*b[1]),
		float32(a[2]*b[0]) - float32(a[0]*b[2]),
		float32(a[0]*b[1]) - float32(a[1]*b[0]),
	}
}

// Len2 returns the length of v.
func Len2(v mgl32.Vec2) float32 { return float32(math.Sqrt(squares(v[0], v[1]))) }

// Len3 returns the length of v.
func Len3(v mgl32.Vec3) float32 { return float32(math.Sqrt(squares(v[0], v[1]) + squares(v[2], 0))) }

// Normalize2 returns v at length 1, or zero if v is zero.
func Normalize2(v mgl32.Vec2) mgl32.Vec2 {
	length := math.Sqrt(squares(v[0], v[1]))
	if length == 0 {
		return mgl32.Vec2{}
	}
	return mgl32.Vec2{divide(v[0], length), divide(v[1], length)}
}

// Normalize3 returns v at length 1, or zero if v is zero.
func Normalize3(v mgl32.Vec3) mgl32.Vec3 {
	length := math.Sqrt(squares(v[0], v[1]) + squares(v[2], 0))
	if length == 0 {
		return mgl32.Vec3{}
	}
	return mgl32.Vec3{divide(v[0], length), divide(v[1], length), divide(v[2], length)}
}

// squares returns x² + y² in float64, which has room for any float32's square.
func squares(x, y float32) float64 {
	return float64(float64(x)*float64(x)) + float64(float64(y)*float64(y))
}

func divide(x float32, by float64) float32 { return float32(float64(x) / by) }
