package narrowphase

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// This file says where a shape is, with a [Pose], and how it came there in one tick, with a [Path].

// Pose is a 2D affine transform, usually from an entity's space to the world: the images of the two axes and of the origin.
type Pose struct{ X, Y, Origin spatial.Vec64 }

// Identity returns the pose that changes nothing.
func Identity() Pose { return Pose{X: spatial.Vec64{X: 1}, Y: spatial.Vec64{Y: 1}} }

// PoseOf converts a matrix exactly.
func PoseOf(m *mgl32.Mat2x3) Pose {
	return Pose{
		X:      spatial.Vec64{X: float64(m[0]), Y: float64(m[1])},
		Y:      spatial.Vec64{X: float64(m[2]), Y: float64(m[3])},
		Origin: spatial.Vec64{X: float64(m[4]), Y: float64(m[5])},
	}
}

// Vector transforms a direction or an offset, which the origin does not affect.
func (p Pose) Vector(v spatial.Vec64) spatial.Vec64 { return p.X.Mul(v.X).Add(p.Y.Mul(v.Y)) }

// Point transforms a point.
func (p Pose) Point(v spatial.Vec64) spatial.Vec64 { return p.Vector(v).Add(p.Origin) }

// Mul returns the pose that applies inner and then p.
func (p Pose) Mul(inner Pose) Pose {
	return Pose{p.Vector(inner.X), p.Vector(inner.Y), p.Point(inner.Origin)}
}

// Determinant is negative if the pose mirrors, and 0 if it is singular, as with a scale of 0.
func (p Pose) Determinant() float64 { return p.X.Cross(p.Y) }

// InverseVector undoes Vector. The pose must not be singular.
func (p Pose) InverseVector(v spatial.Vec64) spatial.Vec64 {
	det := p.X.Cross(p.Y)
	return spatial.Vec64{X: v.Cross(p.Y) / det, Y: p.X.Cross(v) / det}
}

// InversePoint undoes Point. The pose must not be singular.
func (p Pose) InversePoint(v spatial.Vec64) spatial.Vec64 { return p.InverseVector(v.Sub(p.Origin)) }

// Inverse returns the pose that undoes p, which must not be singular.
func (p Pose) Inverse() Pose {
	return Pose{p.InverseVector(spatial.Vec64{X: 1}), p.InverseVector(spatial.Vec64{Y: 1}), p.InversePoint(spatial.Vec64{})}
}

// VectorBounds returns the AABB of what Vector makes of the points of r.
func (p Pose) VectorBounds(r spatial.Rect64) spatial.Rect64 {
	half := r.Size().Mul(0.5)
	centre, extent := p.Vector(r.Min.Add(half)), p.X.Abs().Mul(half.X).Add(p.Y.Abs().Mul(half.Y))
	return spatial.Rect64{Min: centre.Sub(extent), Max: centre.Add(extent)}
}

// UniformScale returns the scale of a pose with these axes, and whether it keeps circles round as nearly as float32 can tell.
func UniformScale(x, y spatial.Vec64) (scale float64, uniform bool) {
	xx, yy := x.Dot(x), y.Dot(y)
	return math.Sqrt(xx), math.Abs(xx-yy)+math.Abs(x.Dot(y)) <= xx*1e-5
}

// Path is a rigid motion over one tick, at steady speeds: a pivot goes in a straight line, and everything else
// rotates about it. The zero value stands still.
//
// A path is described from its end, because that is where the shapes are when collision looks at them.
// So its methods take the share of the path that remains: 1 at the start, and 0 at the end.
type Path struct {
	Translation spatial.Vec64 // of the pivot
	Rotation    float64       // in radians, anticlockwise
	Pivot       spatial.Vec64 // where it is at the end
}

// PathBetween returns a path from one pose to another that rotates the short way round. It ignores changes of scale,
// and does not rotate if one pose mirrors the other. With orbit, the origin follows an arc about the fixed point of the
// motion, as the child of a rotating parent does. Otherwise the origin goes in a straight line.
func PathBetween(from, to Pose, orbit bool) Path {
	p := Path{Translation: to.Origin.Sub(from.Origin), Pivot: to.Origin}
	if from.X == to.X || !(from.Determinant()*to.Determinant() > 0) {
		return p
	}
	a, b := from.X.Unit(), to.X.Unit()
	p.Rotation = float64(fmath.Atan2(float32(a.Cross(b)), float32(a.Dot(b))))
	if !orbit || math.Abs(p.Rotation) < 0.02 { // the arc is nearly straight, and its centre is too far off to be exact
		return p
	}
	sin, cos := fmath.Sincos(float32(p.Rotation / 2))
	middle := from.Origin.Add(p.Translation.Mul(0.5))
	return Path{Rotation: p.Rotation, Pivot: middle.Add(p.Translation.Perp().Mul(float64(cos) / float64(2*sin)))}
}

// Rewind returns where the point that finishes at end is, while a share of the path remains.
func (p Path) Rewind(end spatial.Vec64, remaining float64) spatial.Vec64 {
	if p.Rotation != 0 {
		end = p.Pivot.Add(end.Sub(p.Pivot).Rotate(-p.Rotation * remaining))
	}
	return end.Sub(p.Translation.Mul(remaining))
}

// RewindPose returns the pose that does to every point what Rewind does.
func (p Path) RewindPose(remaining float64) Pose {
	x := spatial.Vec64{X: 1}.Rotate(-p.Rotation * remaining)
	return Pose{x, x.Perp(), p.Rewind(spatial.Vec64{}, remaining)}
}

// DisplacementTo returns how far the whole path moves the point that finishes at end.
func (p Path) DisplacementTo(end spatial.Vec64) spatial.Vec64 {
	if p.Rotation == 0 {
		return p.Translation
	}
	return end.Sub(p.Rewind(end, 1))
}

// DisplacementFrom returns how far the remaining share of the path moves a point, from where the point is now.
func (p Path) DisplacementFrom(point spatial.Vec64, remaining float64) spatial.Vec64 {
	by := p.Translation.Mul(remaining)
	if p.Rotation == 0 {
		return by
	}
	arm := point.Add(by).Sub(p.Pivot)
	return by.Add(arm.Rotate(p.Rotation * remaining).Sub(arm))
}

// Compose returns the path of something that follows inner, within a frame that follows p.
// Its ends are exact. If both rotate, the way between the ends is approximate.
func (p Path) Compose(inner Path) Path {
	switch {
	case inner.Rotation == 0:
		return Path{p.Translation.Add(inner.Translation.Rotate(-p.Rotation)), p.Rotation, p.Pivot}
	case p.Rotation == 0:
		return Path{p.Translation.Add(inner.Translation), inner.Rotation, inner.Pivot}
	}
	return Path{inner.Pivot.Sub(p.Rewind(inner.Rewind(inner.Pivot, 1), 1)), p.Rotation + inner.Rotation, inner.Pivot}
}

// Sweep returns a straight sweep that covers everywhere a box has been, given where the box ends.
// It runs backwards, and has a margin for how far the rotation takes any point of the box off the straight line.
func (p Path) Sweep(end spatial.Rect64) spatial.Sweep {
	margin := 0.0
	if p.Rotation != 0 {
		low, high := end.Min.Sub(p.Pivot).Abs(), end.Max.Sub(p.Pivot).Abs()
		arm := spatial.Vec64{X: max(low.X, high.X), Y: max(low.Y, high.Y)}.Len()
		margin = float64(arm * min(math.Abs(p.Rotation), 2))
	}
	return spatial.Sweep{Box: end.Grow(margin), By: p.Translation.Neg()}
}

// Bounds returns an AABB of everywhere a box has been, given where the box ends.
func (p Path) Bounds(end spatial.Rect64) spatial.Rect64 {
	sweep := p.Sweep(end)
	return sweep.Box.Swept(sweep.By)
}

// MaxChords is the most that [Chords] returns.
const MaxChords = 64

// Chords returns how many straight moves stand for an arc: one for each tenth of a radian.
func Chords(radians float64) int {
	if n := math.Abs(radians) * 10; n < MaxChords-1 {
		return int(n) + 1
	}
	return MaxChords
}

// MaxMove is longer than any move between two places within [MaxCoordinate].
const MaxMove = 8 * MaxCoordinate

// WorthSweeping reports whether a move is longer than a threshold, and yet no longer than [MaxMove].
// It is false for a move with a NaN.
func WorthSweeping(move spatial.Vec64, threshold float64) bool {
	square := move.Dot(move)
	return square > threshold*threshold && square <= MaxMove*MaxMove
}
