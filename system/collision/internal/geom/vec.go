// Package geom is the plane geometry of convex shapes with round corners.
//
// It works in float64, so that differences of float32 coordinates are exact
// however far they are from the origin. Every product is converted before it is
// added, which keeps it from being fused.
package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Vec is a point or a direction.
type Vec struct{ X, Y float64 }

// Wide converts v exactly.
func Wide(v mgl32.Vec2) Vec { return Vec{float64(v[0]), float64(v[1])} }

// Narrow rounds v, and turns -0 into 0.
func (v Vec) Narrow() mgl32.Vec2 { return mgl32.Vec2{float32(v.X) + 0, float32(v.Y) + 0} }

// Add returns the sum. Its conversions keep a product in the caller from being fused with it.
func (v Vec) Add(o Vec) Vec { return Vec{float64(v.X) + float64(o.X), float64(v.Y) + float64(o.Y)} }

// Sub returns the difference.
func (v Vec) Sub(o Vec) Vec { return Vec{float64(v.X) - float64(o.X), float64(v.Y) - float64(o.Y)} }

// Neg returns the opposite.
func (v Vec) Neg() Vec { return Vec{-v.X, -v.Y} }

// Mul returns v times k.
func (v Vec) Mul(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

// Dot returns the dot product.
func (v Vec) Dot(o Vec) float64 { return float64(v.X*o.X) + float64(v.Y*o.Y) }

// Cross is positive if o lies anticlockwise from v.
func (v Vec) Cross(o Vec) float64 { return float64(v.X*o.Y) - float64(v.Y*o.X) }

// Left returns v turned a quarter anticlockwise.
func (v Vec) Left() Vec { return Vec{-v.Y, v.X} }

// Abs returns the magnitude of each coordinate.
func (v Vec) Abs() Vec { return Vec{math.Abs(v.X), math.Abs(v.Y)} }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v at length 1, or zero.
func (v Vec) Unit() Vec {
	if l := v.Len(); l > 0 {
		return Vec{v.X / l, v.Y / l}
	}
	return Vec{}
}

// Pose is an affine map: the images of the two axes and of the origin.
type Pose struct{ X, Y, At Vec }

// Identity returns the pose that changes nothing.
func Identity() Pose { return Pose{X: Vec{X: 1}, Y: Vec{Y: 1}} }

// Turn maps a direction.
func (p Pose) Turn(v Vec) Vec { return p.X.Mul(v.X).Add(p.Y.Mul(v.Y)) }

// Apply maps a point.
func (p Pose) Apply(v Vec) Vec { return p.Turn(v).Add(p.At) }

// Times returns the pose that applies inner and then p.
func (p Pose) Times(inner Pose) Pose {
	return Pose{p.Turn(inner.X), p.Turn(inner.Y), p.Apply(inner.At)}
}

// Collapsed reports whether the pose flattens the plane.
func (p Pose) Collapsed() bool { return p.X.Cross(p.Y) == 0 }

// Unturn undoes Turn, for a pose that has not collapsed.
func (p Pose) Unturn(v Vec) Vec {
	det := p.X.Cross(p.Y)
	return Vec{v.Cross(p.Y) / det, p.X.Cross(v) / det}
}

// Undo undoes Apply, for a pose that has not collapsed.
func (p Pose) Undo(v Vec) Vec { return p.Unturn(v.Sub(p.At)) }

// Even returns the scale of a pose with these axes, and whether it keeps circles round as nearly as float32 can tell.
func Even(x, y Vec) (scale float64, even bool) {
	xx, yy := x.Dot(x), y.Dot(y)
	return math.Sqrt(xx), math.Abs(xx-yy)+math.Abs(x.Dot(y)) <= xx*1e-5
}

// TurnRect returns the bounds of what Turn makes of r.
func (p Pose) TurnRect(r Rect) Rect {
	half := r.Size().Mul(0.5)
	centre, reach := p.Turn(r.Min.Add(half)), p.X.Abs().Mul(half.X).Add(p.Y.Abs().Mul(half.Y))
	return Rect{centre.Sub(reach), centre.Add(reach)}
}

// Inverse returns the pose that undoes one which has not collapsed.
func (p Pose) Inverse() Pose {
	return Pose{p.Unturn(Vec{1, 0}), p.Unturn(Vec{0, 1}), p.Undo(Vec{})}
}
