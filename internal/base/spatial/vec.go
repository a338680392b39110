package spatial

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// Float is the type of a coordinate.
type Float interface{ float32 | float64 }

// Vec is a point or a direction in the plane. Y is a quarter turn anticlockwise from X.
type Vec[T Float] struct{ X, Y T }

// Vec32 is a Vec in the precision of components.
type Vec32 = Vec[float32]

// Vec64 is a Vec in the precision of exact geometry.
type Vec64 = Vec[float64]

// FromVec2 converts a vector of the public API to float64, exactly.
func FromVec2(v mgl32.Vec2) Vec64 { return Vec64{float64(v[0]), float64(v[1])} }

// Vec2 rounds v to a vector of the public API. It turns -0 into 0, so that equal values hash alike.
func (v Vec[T]) Vec2() mgl32.Vec2 { return mgl32.Vec2{float32(v.X) + 0, float32(v.Y) + 0} }

// Float64 converts v exactly.
func (v Vec[T]) Float64() Vec64 { return Vec64{float64(v.X), float64(v.Y)} }

// Add returns v + o. Its conversions keep a product in the caller from being fused with the addition.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (v Vec[T]) Add(o Vec[T]) Vec[T] { return Vec[T]{T(v.X) + T(o.X), T(v.Y) + T(o.Y)} }

// Sub returns v - o.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (v Vec[T]) Sub(o Vec[T]) Vec[T] { return Vec[T]{T(v.X) - T(o.X), T(v.Y) - T(o.Y)} }

// Neg returns -v.
func (v Vec[T]) Neg() Vec[T] { return Vec[T]{-v.X, -v.Y} }

// Mul returns v times k.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (v Vec[T]) Mul(k T) Vec[T] { return Vec[T]{T(v.X * k), T(v.Y * k)} }

// Dot returns the dot product.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (v Vec[T]) Dot(o Vec[T]) T { return T(v.X*o.X) + T(v.Y*o.Y) }

// Cross returns the 2D cross product, which is positive if o lies anticlockwise from v.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (v Vec[T]) Cross(o Vec[T]) T { return T(v.X*o.Y) - T(v.Y*o.X) }

// Perp returns v rotated a quarter turn anticlockwise.
func (v Vec[T]) Perp() Vec[T] { return Vec[T]{-v.Y, v.X} }

// Abs returns the magnitude of each coordinate.
func (v Vec[T]) Abs() Vec[T] { return Vec[T]{T(math.Abs(float64(v.X))), T(math.Abs(float64(v.Y)))} }

// IsZero reports whether both coordinates are 0.
func (v Vec[T]) IsZero() bool { return v.X == 0 && v.Y == 0 }

// Len returns the length.
//
//nolint:unconvert // the conversions forbid a fused multiply-add
func (v Vec[T]) Len() T { return T(math.Sqrt(float64(T(v.X*v.X) + T(v.Y*v.Y)))) }

// Unit returns v normalised to length 1, or zero if v has no length.
func (v Vec[T]) Unit() Vec[T] {
	if l := v.Len(); l > 0 {
		return Vec[T]{v.X / l, v.Y / l}
	}
	return Vec[T]{}
}

// Rotate returns v rotated anticlockwise. The sine and the cosine have the precision of a float32.
func (v Vec[T]) Rotate(radians T) Vec[T] {
	if radians == 0 {
		return v
	}
	sin, cos := fmath.Sincos(float32(radians))
	return v.Mul(T(cos)).Add(v.Perp().Mul(T(sin)))
}
