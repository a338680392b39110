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

// Add returns the sum.
func (v Vec) Add(o Vec) Vec { return Vec{v.X + o.X, v.Y + o.Y} }

// Sub returns the difference.
func (v Vec) Sub(o Vec) Vec { return Vec{v.X - o.X, v.Y - o.Y} }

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

// Rect is a rectangle along the axes, edges included.
type Rect struct{ Min, Max Vec }

// Around returns the bounds of at least one point.
func Around(points ...Vec) Rect {
	r := Rect{points[0], points[0]}
	for _, p := range points[1:] {
		r = r.Union(Rect{p, p})
	}
	return r
}

// Union returns the bounds of both.
func (r Rect) Union(o Rect) Rect {
	return Rect{Vec{min(r.Min.X, o.Min.X), min(r.Min.Y, o.Min.Y)}, Vec{max(r.Max.X, o.Max.X), max(r.Max.Y, o.Max.Y)}}
}

// Grow returns r with a margin on each side.
func (r Rect) Grow(by float64) Rect { return Rect{r.Min.Sub(Vec{by, by}), r.Max.Add(Vec{by, by})} }

// Add returns r moved.
func (r Rect) Add(by Vec) Rect { return Rect{r.Min.Add(by), r.Max.Add(by)} }

// Swept returns the bounds of r as it moves.
func (r Rect) Swept(by Vec) Rect { return r.Union(r.Add(by)) }

// Size returns the width and height.
func (r Rect) Size() Vec { return r.Max.Sub(r.Min) }

// Meets reports whether the two share a point.
func (r Rect) Meets(o Rect) bool {
	return r.Min.X <= o.Max.X && o.Min.X <= r.Max.X && r.Min.Y <= o.Max.Y && o.Min.Y <= r.Max.Y
}

// Holds reports whether all of o is in r.
func (r Rect) Holds(o Rect) bool {
	return r.Min.X <= o.Min.X && o.Max.X <= r.Max.X && r.Min.Y <= o.Min.Y && o.Max.Y <= r.Max.Y
}

// Reach returns the greatest magnitude of a coordinate.
func (r Rect) Reach() float64 { return max(-r.Min.X, -r.Min.Y, r.Max.X, r.Max.Y) }

// AppendCorners appends the four corners, anticlockwise.
func (r Rect) AppendCorners(to []Vec) []Vec {
	return append(to, r.Min, Vec{r.Max.X, r.Min.Y}, r.Max, Vec{r.Min.X, r.Max.Y})
}

// Span is a range of the progress along a path. It is empty if From is above To.
type Span struct{ From, To float64 }

// Empty reports whether the span holds nothing.
func (s Span) Empty() bool { return s.From > s.To }

// Clip keeps the part of the span at which t times speed is from low to high.
func (s Span) Clip(low, high, speed float64) Span {
	switch {
	case speed > 0:
		return Span{max(s.From, low/speed), min(s.To, high/speed)}
	case speed < 0:
		return Span{max(s.From, high/speed), min(s.To, low/speed)}
	case low > 0 || high < 0:
		return Span{1, 0}
	}
	return s
}

// During keeps the part of a span at which r, moved by so many times by, meets o.
func (r Rect) During(s Span, by Vec, o Rect) Span {
	return s.Clip(o.Min.X-r.Max.X, o.Max.X-r.Min.X, by.X).Clip(o.Min.Y-r.Max.Y, o.Max.Y-r.Min.Y, by.Y)
}

// Pose is an affine map: the images of the two axes and of the origin.
type Pose struct{ X, Y, At Vec }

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

// Even returns the scale of a pose, and whether it keeps circles round as nearly as float32 can tell.
func (p Pose) Even() (scale float64, even bool) {
	xx, yy := p.X.Dot(p.X), p.Y.Dot(p.Y)
	return math.Sqrt(xx), math.Abs(xx-yy)+math.Abs(p.X.Dot(p.Y)) <= xx*1e-5
}
