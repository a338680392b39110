package narrowphase

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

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

// Chords returns how many straight segments approximate an arc: one for each tenth of a radian.
func Chords(radians float64) int {
	if n := math.Abs(radians) * 10; n < MaxChords-1 {
		return int(n) + 1
	}
	return MaxChords
}

// MaxMove is longer than any move between two places within [MaxCoordinate].
const MaxMove = 8 * MaxCoordinate

// WorthSweeping reports whether a move needs continuous collision detection: it is longer than a threshold, and yet no longer than [MaxMove].
// It is false for a move with a NaN.
func WorthSweeping(move spatial.Vec64, threshold float64) bool {
	square := move.Dot(move)
	return square > threshold*threshold && square <= MaxMove*MaxMove
}
