package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// Rect is a rectangle along the axes, with the fields Min and Max, each an mgl32.Vec2. The zero value is empty.
// Size() returns its width and height, and Contains(p) reports whether a point is in it or on its edge.
//
// It is declared as [renderdata.Rect].
type Rect = renderdata.Rect

// Affine maps the plane by its six float32 fields: (x, y) goes to (AX*x + BX*y + X, AY*x + BY*y + Y).
// Its methods give the same bits on every platform:
//
//	Apply(p mgl32.Vec2) mgl32.Vec2   where a point goes
//	Mul(inner Affine) Affine         the map that applies inner first
//	Inverse() (Affine, bool)         the map that undoes it, or false if it flattens the plane
//
// It is declared as [renderdata.Affine].
type Affine = renderdata.Affine

func touches(r, o Rect) bool {
	return r.Min[0] <= o.Max[0] && o.Min[0] <= r.Max[0] && r.Min[1] <= o.Max[1] && o.Min[1] <= r.Max[1]
}

func grown(r Rect, x, y float32) Rect {
	return Rect{Min: mgl32.Vec2{r.Min[0] - x, r.Min[1] - y}, Max: mgl32.Vec2{r.Max[0] + x, r.Max[1] + y}}
}

func union(r, o Rect) Rect {
	return Rect{
		Min: mgl32.Vec2{min(r.Min[0], o.Min[0]), min(r.Min[1], o.Min[1])},
		Max: mgl32.Vec2{max(r.Max[0], o.Max[0]), max(r.Max[1], o.Max[1])},
	}
}

// reachOf is how far the rectangle gets from the origin along either axis.
func reachOf(r Rect) float32 { return max(-r.Min[0], -r.Min[1], r.Max[0], r.Max[1], 0) }

// bound returns the rectangle round the image of r.
func bound(m Affine, r Rect) Rect {
	centre := m.Apply(mgl32.Vec2{(r.Min[0] + r.Max[0]) / 2, (r.Min[1] + r.Max[1]) / 2})
	w, h := (r.Max[0]-r.Min[0])/2, (r.Max[1]-r.Min[1])/2
	return grown(Rect{Min: centre, Max: centre},
		float32(mgl32.Abs(m.AX)*w)+float32(mgl32.Abs(m.BX)*h),
		float32(mgl32.Abs(m.AY)*w)+float32(mgl32.Abs(m.BY)*h))
}

// magnitude is the absolute value, without a branch.
func magnitude(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// greater is max without the cost of its care for NaN and -0.
func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}
