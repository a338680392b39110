package geom

import (
	"math"

	"github.com/diorama/diorama/transform/fmath"
)

// Path is a rigid motion at steady speeds: a pivot goes in a straight line, and everything else turns round it.
// It is described from its end, because that is where shapes are known. The zero value stands still.
type Path struct {
	By    Vec     // how far the pivot goes
	Turn  float64 // in radians, anticlockwise
	Pivot Vec     // at the end
}

// Turned returns v rotated anticlockwise.
func (v Vec) Turned(radians float64) Vec {
	if radians == 0 {
		return v
	}
	sin, cos := fmath.Sincos(float32(radians))
	return v.Mul(float64(cos)).Add(v.Left().Mul(float64(sin)))
}

// Back returns where the point that ends at end is, while the share left of the path remains.
func (p Path) Back(end Vec, left float64) Vec {
	if p.Turn != 0 {
		end = p.Pivot.Add(end.Sub(p.Pivot).Turned(-p.Turn * left))
	}
	return end.Sub(p.By.Mul(left))
}

// Behind returns how far the point that ends at end has come.
func (p Path) Behind(end Vec) Vec {
	if p.Turn == 0 {
		return p.By
	}
	return end.Sub(p.Back(end, 1))
}

// Ahead returns how far the point that is now at from goes in the share left of the path.
func (p Path) Ahead(from Vec, left float64) Vec {
	by := p.By.Mul(left)
	if p.Turn == 0 {
		return by
	}
	arm := from.Add(by).Sub(p.Pivot)
	return by.Add(arm.Turned(p.Turn * left).Sub(arm))
}

// Rewind returns Back as a pose.
func (p Path) Rewind(left float64) Pose {
	x := Vec{X: 1}.Turned(-p.Turn * left)
	return Pose{x, x.Left(), p.Back(Vec{}, left)}
}

// Carrying returns the path of something that follows inner, within a frame that follows p.
// Its ends are exact. If both turn, the way between them is approximate.
func (p Path) Carrying(inner Path) Path {
	switch {
	case inner.Turn == 0:
		return Path{p.By.Add(inner.By.Turned(-p.Turn)), p.Turn, p.Pivot}
	case p.Turn == 0:
		return Path{p.By.Add(inner.By), inner.Turn, inner.Pivot}
	}
	return Path{inner.Pivot.Sub(p.Back(inner.Back(inner.Pivot, 1), 1)), p.Turn + inner.Turn, inner.Pivot}
}

// Swing bounds how far the turn takes any point of r from the straight line that By gives it.
func (p Path) Swing(r Rect) float64 {
	if p.Turn == 0 {
		return 0
	}
	low, high := r.Min.Sub(p.Pivot).Abs(), r.Max.Sub(p.Pivot).Abs()
	return float64(Vec{max(low.X, high.X), max(low.Y, high.Y)}.Len() * min(math.Abs(p.Turn), 2))
}

// Bounds returns bounds of all the places of a rectangle that ends as r.
func (p Path) Bounds(r Rect) Rect { return r.Grow(p.Swing(r)).Swept(p.By.Neg()) }

// MaxChords is the most that [Chords] returns.
const MaxChords = 64

// Chords returns how many straight lines stand for an arc: one for each tenth of a radian.
func Chords(radians float64) int {
	if n := math.Abs(radians) * 10; n < MaxChords-1 {
		return int(n) + 1
	}
	return MaxChords
}

// PathBetween returns a path from one pose to another that takes the short way round. It ignores changes of scale, and
// does not turn if one pose mirrors the other. With orbit, the origin follows the arc round the point that the two
// poses share, as the child of a turning parent does. Otherwise the origin goes in a straight line.
func PathBetween(from, to Pose, orbit bool) Path {
	p := Path{By: to.At.Sub(from.At), Pivot: to.At}
	if from.X == to.X || !(from.X.Cross(from.Y)*to.X.Cross(to.Y) > 0) {
		return p
	}
	a, b := from.X.Unit(), to.X.Unit()
	p.Turn = float64(fmath.Atan2(float32(a.Cross(b)), float32(a.Dot(b))))
	if !orbit || math.Abs(p.Turn) < 0.02 { // the arc is nearly straight, and its centre is too far off to be exact
		return p
	}
	sin, cos := fmath.Sincos(float32(p.Turn / 2))
	middle := from.At.Add(p.By.Mul(0.5))
	return Path{Turn: p.Turn, Pivot: middle.Add(p.By.Left().Mul(float64(cos) / float64(2*sin)))}
}

// Width returns the least distance between two parallel lines that hold h.
func (h *Hull) Width() float64 {
	width := math.Inf(1)
	for _, c := range h.Corners {
		width = min(width, c.At.Sub(h.Corners[farthest(h.Corners, c.Normal.Neg())].At).Dot(c.Normal))
	}
	return width + float64(2*h.Radius)
}

// Centre returns the mean of the corners, which is inside h.
func (h *Hull) Centre() (centre Vec) {
	for _, c := range h.Corners {
		centre = centre.Add(c.At)
	}
	return centre.Mul(1 / float64(len(h.Corners)))
}
