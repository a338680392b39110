// Package displaylist holds the output of a frame: textured quads and triangles in screen pixels, in batches.
//
// Everything that draws writes to a [Builder], which drops what is off the screen and
// starts a new [Batch] whenever the texture, the filter, the type of primitive or the [State] changes.
//
// Batch, [Pass], [Quad], [Vertex], [Texture], [Filter], [Picture], [ShaderCall], [Direct] and [QuadSource] are public, through aliases in package render.
// They are declared here so that the stages, which render imports, can write them directly. Their exported
// methods are therefore public API too, and what only the renderer needs is a function.
package displaylist

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// Batch is a run of geometry with one texture and one material. It has quads or triangles, never both.
// A batch with no Texture has no geometry either: it is a call of Direct, or else a Shader over all that lies in Clip.
type Batch struct {
	Texture *Texture
	Filter  Filter
	Quads   []Quad
	// Triangles has three vertices for each.
	Triangles []Vertex

	// Clip, unless it is zero, has the only pixels that the batch may change.
	Clip  image.Rectangle
	Blend renderdata.Blend
	// Colors, unless it is nil, recolours each pixel after the tint or the shader, and before the blend.
	Colors *renderdata.ColorMatrix
	Shader *ShaderCall
	Direct *Direct
}

// ShaderCall is a Kage shader with the values of its uniforms.
type ShaderCall struct {
	File, Source string
	Uniforms     map[string][]float32
	// Seconds is the scene's time, for a uniform named Time that Uniforms lacks.
	Seconds float32
}

// Direct is a function that draws straight on a back end's own image.
type Direct struct {
	Draw func(target draw.Image, toScreen renderdata.Affine)
	// ToScreen is to be passed to Draw.
	ToScreen renderdata.Affine
}

// Quad is a rectangle of a texture, drawn as a parallelogram. The rectangle's
// top left corner (U0, V0) is at (X, Y), its top right (U1, V0) at
// (X+AX, Y+AY), and its bottom left (U0, V1) at (X+BX, Y+BY).
type Quad struct {
	X, Y, AX, AY, BX, BY float32
	U0, V0, U1, V1       uint16 // in the texture's pixels; U0 <= U1 and V0 <= V1
	Color                color.RGBA
}

// Vertex is a corner of a triangle.
type Vertex struct {
	X, Y  float32
	U, V  float32 // in the texture's pixels
	Color color.RGBA
}

// Corners returns the quad's top left, top right, bottom left and bottom right vertices.
func (q *Quad) Corners() [4]Vertex {
	u0, v0, u1, v1 := float32(q.U0), float32(q.V0), float32(q.U1), float32(q.V1)
	return [4]Vertex{
		{q.X, q.Y, u0, v0, q.Color},
		{q.X + q.AX, q.Y + q.AY, u1, v0, q.Color},
		{q.X + q.BX, q.Y + q.BY, u0, v1, q.Color},
		{q.X + q.AX + q.BX, q.Y + q.AY + q.BY, u1, v1, q.Color},
	}
}

// Texture is a page of an atlas, or a render target. A page's Version changes whenever the pixels of its Image do.
type Texture = asset.Page

// Filter says how a texture is read between the centres of its pixels.
type Filter uint8

// The filters.
const (
	Nearest Filter = iota
	Linear
)

// Picture is a rectangle of a texture, in pixels. With no Texture it shows nothing.
type Picture struct {
	Texture        *Texture
	U0, V0, U1, V1 uint16
}

// Size returns the width and height in pixels.
func (p Picture) Size() mgl32.Vec2 { return mgl32.Vec2{float32(p.U1 - p.U0), float32(p.V1 - p.V0)} }

// PictureOf converts a picture of the asset library.
func PictureOf(p asset.Picture) Picture {
	r := p.Rect
	return Picture{p.Page, uint16(r.Min.X), uint16(r.Min.Y), uint16(r.Max.X), uint16(r.Max.Y)}
}

// QuadOf returns the quad that shows a picture where m puts the unit square. The square's origin is the picture's top left corner.
func QuadOf(p Picture, m renderdata.Affine, tint color.RGBA) Quad {
	return Quad{m.X, m.Y, m.AX, m.AY, m.BX, m.BY, p.U0, p.V0, p.U1, p.V1, tint}
}

// SetPicture sets the part of the texture that a quad shows, and its tint.
func SetPicture(q *Quad, p *Picture, tint color.RGBA) {
	q.U0, q.V0, q.U1, q.V1 = p.U0, p.V0, p.U1, p.V1
	q.Color = tint
}

// QuadVisible reports whether a quad's bounding box overlaps a rectangle of the screen. It is false for a quad that is not finite.
func QuadVisible(q *Quad, clip *spatial.Rect32) bool {
	centreX, centreY := q.X+(q.AX+q.BX)/2, q.Y+(q.AY+q.BY)/2
	halfX, halfY := (geom.Abs(q.AX)+geom.Abs(q.BX))/2, (geom.Abs(q.AY)+geom.Abs(q.BY))/2
	return centreX+halfX > clip.Min.X && centreX-halfX < clip.Max.X &&
		centreY+halfY > clip.Min.Y && centreY-halfY < clip.Max.Y && renderdata.IsFinite(halfX+halfY)
}

// SurelyVisible is a quick test that spares most quads a call of [QuadVisible]. It is true if a quad's corner is in inner,
// which must be the clip rectangle less a pixel on each side, and the quad is too small for rounding to matter.
func SurelyVisible(q *Quad, inner *spatial.Rect32) bool {
	return q.X > inner.Min.X && q.X < inner.Max.X && q.Y > inner.Min.Y && q.Y < inner.Max.Y &&
		float32(q.AX*q.AX)+float32(q.AY*q.AY)+(float32(q.BX*q.BX)+float32(q.BY*q.BY)) < 1<<36
}

// TriangleVisible is [QuadVisible] for a triangle.
func TriangleVisible(a, b, c *Vertex, clip *spatial.Rect32) bool {
	box := spatial.Rect32{
		Min: spatial.Vec32{X: min(a.X, b.X, c.X), Y: min(a.Y, b.Y, c.Y)},
		Max: spatial.Vec32{X: max(a.X, b.X, c.X), Y: max(a.Y, b.Y, c.Y)},
	}
	return box.Overlaps(*clip) && renderdata.IsFinite(box.Max.X-box.Min.X+box.Max.Y-box.Min.Y)
}
