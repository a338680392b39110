package render

import "github.com/go-gl/mathgl/mgl32"

// Rect is a rectangle along the axes. The zero value is empty.
type Rect struct{ Min, Max mgl32.Vec2 }

// Size returns the width and the height.
func (r Rect) Size() mgl32.Vec2 { return r.Max.Sub(r.Min) }

// Contains reports whether a point is in the rectangle or on its edge.
func (r Rect) Contains(p mgl32.Vec2) bool {
	return r.Min[0] <= p[0] && p[0] <= r.Max[0] && r.Min[1] <= p[1] && p[1] <= r.Max[1]
}

// Affine maps the plane: (x, y) goes to (AX*x + BX*y + X, AY*x + BY*y + Y).
// Its methods give the same bits on every platform.
type Affine struct{ AX, AY, BX, BY, X, Y float32 }

// Apply returns where a point goes.
func (m Affine) Apply(p mgl32.Vec2) mgl32.Vec2 {
	x, y := ApplyLinear(&m, p[0], p[1])
	return mgl32.Vec2{x + m.X, y + m.Y}
}

// ApplyLinear returns where m takes a direction: it rotates and scales, and does not translate.
// The conversions keep the compiler from fusing a product with the sum, which only some processors would do.
func ApplyLinear(m *Affine, x, y float32) (float32, float32) {
	return float32(m.AX*x) + float32(m.BX*y), float32(m.AY*x) + float32(m.BY*y)
}

// Mul returns the map that applies inner and then m.
func (m Affine) Mul(inner Affine) (both Affine) {
	both.AX, both.AY = ApplyLinear(&m, inner.AX, inner.AY)
	both.BX, both.BY = ApplyLinear(&m, inner.BX, inner.BY)
	x, y := ApplyLinear(&m, inner.X, inner.Y)
	both.X, both.Y = x+m.X, y+m.Y
	return both
}

// Inverse returns the map that undoes m, or false if m flattens the plane.
func (m Affine) Inverse() (Affine, bool) {
	det := float64(float64(m.AX)*float64(m.BY)) - float64(float64(m.AY)*float64(m.BX))
	overDet := func(v float32) float32 { return float32(float64(v) / det) }
	inverse := Affine{AX: overDet(m.BY), AY: overDet(-m.AY), BX: overDet(-m.BX), BY: overDet(m.AX)}
	inverse.X, inverse.Y = ApplyLinear(&inverse, -m.X, -m.Y)
	if !IsFinite(inverse.X) || !IsFinite(inverse.Y) {
		return Affine{}, false
	}
	return inverse, true
}

// IsFinite reports whether v is neither infinite nor NaN.
func IsFinite(v float32) bool { return v*0 == 0 }

// IsLength reports whether v is finite and not negative.
func IsLength(v float32) bool { return v >= 0 && IsFinite(v) }
