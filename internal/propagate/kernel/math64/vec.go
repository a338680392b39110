// Package math64 is 3D linear algebra in float64, for inverting float32 matrices and decomposing them
// into rotation and scale. Squares and determinants of float32 values neither overflow nor underflow in it.
//
// Each float64(a*b) stops the compiler from fusing the product with a sum, so results are the same on
// every platform.
package math64

import "math"

// Vec is a vector. It is a struct because the compiler keeps no array in registers, which would make it several times slower.
type Vec struct{ X, Y, Z float64 }

// Widen converts v to float64, which is exact.
func Widen(v [3]float32) Vec { return Vec{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow rounds v to float32, with 0 in place of -0, so that equal poses have equal bits. (-0 + 0 is 0.)
func (v Vec) Narrow() [3]float32 {
	return [3]float32{float32(v.X) + 0, float32(v.Y) + 0, float32(v.Z) + 0}
}

// Add returns v + u.
func (v Vec) Add(u Vec) Vec { return Vec{v.X + u.X, v.Y + u.Y, v.Z + u.Z} }

// Sub returns v - u.
func (v Vec) Sub(u Vec) Vec { return Vec{v.X - u.X, v.Y - u.Y, v.Z - u.Z} }

// Mul returns v times k.
func (v Vec) Mul(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)} }

// Div returns v divided by k.
func (v Vec) Div(k float64) Vec { return Vec{v.X / k, v.Y / k, v.Z / k} }

// Abs returns the absolute value of each element.
func (v Vec) Abs() Vec { return Vec{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

// Dot returns the dot product.
func (v Vec) Dot(u Vec) float64 {
	return float64(v.X*u.X) + float64(v.Y*u.Y) + float64(v.Z*u.Z)
}

// Cross returns the cross product.
func (v Vec) Cross(u Vec) Vec {
	return Vec{
		float64(v.Y*u.Z) - float64(v.Z*u.Y),
		float64(v.Z*u.X) - float64(v.X*u.Z),
		float64(v.X*u.Y) - float64(v.Y*u.X),
	}
}

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// OrthonormalTo is one step of Gram-Schmidt. It returns the part of v that is perpendicular to axis,
// at length 1. The axis must have length 1, or be zero to just normalise v. It reports false if that part
// is too small to tell from rounding error.
func (v Vec) OrthonormalTo(axis Vec) (Vec, bool) {
	rest := v.Sub(axis.Mul(v.Dot(axis)))
	length := rest.Len()
	if !(length > Roundoff*v.Len()) { // negated, so that NaN fails too
		return Vec{}, false
	}
	return rest.Div(length), true
}

// Roundoff is the relative error that a few float32 operations leave: 8 times float32's epsilon.
const Roundoff = 1.0 / (1 << 20)
