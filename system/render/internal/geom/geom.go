// Package geom has the plain geometry and colour arithmetic that all the renderer's stages share.
//
// The stages compute with the vector and the rectangle of package spatial, which stay in registers.
// The public API has arrays (mgl32.Vec2, and render.Rect which is made of those), and this package converts between the two.
//
// A frame must have the same bits on every processor. So here, and in every stage, a product is converted
// explicitly before it is added, as in float32(a*b) + c. That forbids the compiler to use a fused multiply-add.
package geom

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// FromVec2 converts a vector of the public API.
func FromVec2(v mgl32.Vec2) spatial.Vec32 { return spatial.Vec32{X: v[0], Y: v[1]} }

// FromRect converts a rectangle of the public API.
func FromRect(r renderdata.Rect) spatial.Rect32 {
	return spatial.Rect32{Min: FromVec2(r.Min), Max: FromVec2(r.Max)}
}

// ToRect converts a rectangle for the public API.
func ToRect(r spatial.Rect32) renderdata.Rect {
	return renderdata.Rect{Min: mgl32.Vec2{r.Min.X, r.Min.Y}, Max: mgl32.Vec2{r.Max.X, r.Max.Y}}
}

// FromPixels converts a rectangle of whole pixels.
func FromPixels(r image.Rectangle) spatial.Rect32 {
	return spatial.Rect32{Min: spatial.Vec32{X: float32(r.Min.X), Y: float32(r.Min.Y)}, Max: spatial.Vec32{X: float32(r.Max.X), Y: float32(r.Max.Y)}}
}

// Centre returns the middle of a rectangle.
func Centre(r spatial.Rect32) spatial.Vec32 { return r.Min.Add(r.Max).Mul(0.5) }

// TransformVector returns where m takes a direction, to which its translation does not apply.
func TransformVector(m *renderdata.Affine, v spatial.Vec32) (moved spatial.Vec32) {
	moved.X, moved.Y = renderdata.ApplyLinear(m, v.X, v.Y)
	return moved
}

// TransformPoint returns where m takes a point.
func TransformPoint(m *renderdata.Affine, p spatial.Vec32) spatial.Vec32 {
	x, y := renderdata.ApplyLinear(m, p.X, p.Y)
	return spatial.Vec32{X: x + m.X, Y: y + m.Y}
}

// TransformRect returns the bounding box of r after m has been applied to it.
func TransformRect(m *renderdata.Affine, r spatial.Rect32) spatial.Rect32 {
	half := r.Size().Mul(0.5)
	return spatial.PointRect(TransformPoint(m, Centre(r))).GrowXY(
		float32(Abs(m.AX)*half.X)+float32(Abs(m.BX)*half.Y),
		float32(Abs(m.AY)*half.X)+float32(Abs(m.BY)*half.Y))
}

// SquareOverlaps reports whether the bounding box of a square around the origin touches r, once m has been applied to the square.
func SquareOverlaps(m *renderdata.Affine, halfSide float32, r *spatial.Rect32) bool {
	halfX := float32(Abs(m.AX)*halfSide) + float32(Abs(m.BX)*halfSide)
	halfY := float32(Abs(m.AY)*halfSide) + float32(Abs(m.BY)*halfSide)
	return m.X-halfX <= r.Max.X && r.Min.X <= m.X+halfX && m.Y-halfY <= r.Max.Y && r.Min.Y <= m.Y+halfY
}

// ViewTransform maps the world to screen pixels. It subtracts Centre before it applies Affine,
// which keeps precision when the camera is far from the origin.
type ViewTransform struct {
	Affine renderdata.Affine
	Centre spatial.Vec32
}

// ToScreen changes m from an entity's world transform to the map from that entity's units to screen pixels.
// It works in place, because an Affine is too large for the compiler to keep in registers, and copying one is slow.
func (v *ViewTransform) ToScreen(m *renderdata.Affine) {
	view := &v.Affine
	m.AX, m.AY = renderdata.ApplyLinear(view, m.AX, m.AY)
	m.BX, m.BY = renderdata.ApplyLinear(view, m.BX, m.BY)
	x, y := renderdata.ApplyLinear(view, m.X-v.Centre.X, m.Y-v.Centre.Y)
	m.X, m.Y = x+view.X, y+view.Y
}

// Interpolate returns a value between two ticks. Lag is 0 for the current tick's value, and 1 for the previous one's.
func Interpolate(current, previous, lag float32) float32 {
	return current + float32((previous-current)*lag)
}

// Abs returns the absolute value, without a branch. Clearing the sign bit instead would go through memory in wasm.
func Abs(v float32) float32 { return float32(math.Abs(float64(v))) }

// Clamp01 limits v to the range from 0 to 1. NaN gives 0.
func Clamp01(v float32) float32 {
	if v >= 1 {
		return 1
	}
	return spatial.Max(0, v)
}

// Premultiply returns c with its alpha multiplied by an opacity, in the premultiplied form that a quad or a vertex holds.
func Premultiply(c color.NRGBA, opacity float32) color.RGBA {
	if c.A == 255 && opacity == 1 {
		return color.RGBA(c)
	}
	return ScaleAlpha(color.RGBA{c.R, c.G, c.B, 255}, Clamp01(opacity)*float32(c.A)/255)
}

// ScaleAlpha multiplies a premultiplied colour by an opacity from 0 to 1.
func ScaleAlpha(c color.RGBA, opacity float32) color.RGBA {
	k := uint32(opacity*(1<<16) + 0.5)
	scale := func(v uint8) uint8 { return uint8((uint32(v)*k + 1<<15) >> 16) }
	return color.RGBA{scale(c.R), scale(c.G), scale(c.B), scale(c.A)}
}
