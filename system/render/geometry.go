package render

import "github.com/go-gl/mathgl/mgl32"

// Rect is a rectangle along the axes. The zero value is empty.
type Rect struct{ Min, Max mgl32.Vec2 }

// Affine maps the plane: (x, y) goes to (AX*x + BX*y + X, AY*x + BY*y + Y).
type Affine struct{ AX, AY, BX, BY, X, Y float32 }

// Apply returns where a point goes.
func (m Affine) Apply(p mgl32.Vec2) mgl32.Vec2 {
	return mgl32.Vec2{float32(m.AX*p[0]) + float32(m.BX*p[1]) + m.X, float32(m.AY*p[0]) + float32(m.BY*p[1]) + m.Y}
}
