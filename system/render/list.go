package render

import (
	"image"
	"image/color"
)

// List is one frame: what a back end draws, in order, over the colour Clear.
//
// Positions are in the pixels of the screen, from its top left corner, with Y
// down; the centre of the first pixel is (0.5, 0.5). Colours are premultiplied
// by their alpha, multiply the texture's, and blend over what is there.
// Triangles may wind either way and reach beyond the screen.
type List struct {
	Width, Height int
	Clear         color.RGBA
	Batches       []Batch
}

// Batch is a run of geometry with one texture. It has quads or triangles, never both.
type Batch struct {
	Texture *Texture
	Filter  Filter
	Quads   []Quad
	// Triangles has three vertices for each.
	Triangles []Vertex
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

// Texture is a page of an atlas. A back end may keep a copy under the pointer,
// and must copy again, in whatever size Image then has, when Version differs.
type Texture struct {
	Image   *image.RGBA // its bounds start at (0, 0); nil once the page is freed, which no later list uses
	Version uint64
}

// Filter says how a texture is read between the centres of its pixels.
type Filter uint8

// The filters. Each picture in a texture is bordered by a copy of its own
// edge, so neither needs to clamp.
const (
	// Nearest takes the closest pixel.
	Nearest Filter = iota
	// Linear blends the four closest.
	Linear
)
