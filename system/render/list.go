package render

import (
	"image/color"

	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// List is one frame: what a back end draws, in order, over the colour Clear.
//
// Positions are in the pixels of the screen, from its top left corner, with Y
// down; the centre of the first pixel is (0.5, 0.5). Colours are premultiplied
// by their alpha, multiply the texture's, and blend with what is there.
// Triangles may wind either way and reach beyond the screen.
type List struct {
	Width, Height int
	Clear         color.RGBA
	Batches       []Batch
	// Passes draw the render targets that the batches show, such as a minimap or a light map. They come first, in order.
	Passes []Pass
}

// Pass draws batches into a render target, as a [List] does on the screen.
//
//	Target  *Texture
//	Clear   color.RGBA
//	Batches []Batch
//
// For more, see its declaration: [displaylist.Pass], or "go doc displaylist.Pass".
type Pass = displaylist.Pass

// Batch is a run of geometry with one texture and one material. It has quads or triangles, never both.
// A batch with no Texture has no geometry either: it is a call of Direct, or else a Shader over all that lies in Clip.
//
//	Texture   *Texture
//	Filter    Filter
//	Quads     []Quad
//	Triangles []Vertex         three for each triangle
//	Clip      image.Rectangle  unless it is zero, the only pixels that the batch may change
//	Blend     Blend
//	Colors    *ColorMatrix     nil, or what recolours each pixel after the tint or the shader, and before the blend
//	Shader    *ShaderCall
//	Direct    *Direct
//
// For more, see its declaration: [displaylist.Batch], or "go doc displaylist.Batch".
type Batch = displaylist.Batch

// ShaderCall is a Kage shader with the values of its uniforms. See [Shader].
//
//	File, Source string
//	Uniforms     map[string][]float32
//	Seconds      float32               the scene's time, for a uniform named Time that Uniforms lacks
//
// For more, see its declaration: [displaylist.ShaderCall], or "go doc displaylist.ShaderCall".
type ShaderCall = displaylist.ShaderCall

// Direct is a function that was given to [Pen.Direct]. A back end calls Draw(target, ToScreen) with its own image, cut to the batch's Clip.
//
// For more, see its declaration: [displaylist.Direct], or "go doc displaylist.Direct".
type Direct = displaylist.Direct

// Quad is a rectangle of a texture, drawn as a parallelogram. The rectangle's
// top left corner (U0, V0) is at (X, Y), its top right (U1, V0) at
// (X+AX, Y+AY), and its bottom left (U0, V1) at (X+BX, Y+BY).
//
//	X, Y, AX, AY, BX, BY float32
//	U0, V0, U1, V1       uint16      in the texture's pixels; U0 <= U1 and V0 <= V1
//	Color                color.RGBA
//
// Corners() returns its top left, top right, bottom left and bottom right vertices.
//
// For more, see its declaration: [displaylist.Quad], or "go doc displaylist.Quad".
type Quad = displaylist.Quad

// Vertex is a corner of a triangle.
//
//	X, Y  float32
//	U, V  float32     in the texture's pixels
//	Color color.RGBA
//
// For more, see its declaration: [displaylist.Vertex], or "go doc displaylist.Vertex".
type Vertex = displaylist.Vertex

// Texture is a page of an atlas, or a render target. A back end may keep a copy of a page under the pointer,
// and must copy again, in whatever size Image then has, when Version differs.
//
//	Image      *image.RGBA  its bounds start at (0, 0); nil once the page is freed, which no later list uses
//	Version    uint64
//	TargetSize image.Point  not zero if IsTarget(): the texture then has no Image, and a Pass of the same list draws it
//
// For more, see its declaration: [displaylist.Texture], or "go doc displaylist.Texture".
type Texture = displaylist.Texture

// Filter says how a texture is read between the centres of its pixels: [Nearest] or [Linear].
//
// For more, see its declaration: [displaylist.Filter], or "go doc displaylist.Filter".
type Filter = displaylist.Filter

// The filters. Each picture in a texture is bordered by a copy of its own
// edge, so neither needs to clamp.
const (
	// Nearest takes the closest pixel.
	Nearest Filter = displaylist.Nearest
	// Linear blends the four closest.
	Linear Filter = displaylist.Linear
)

// MaxPrimitives is the most quads and triangles that one frame may have. It is 16,777,216. The limit does not
// apply to plain sprites: entities that draw only a [Sprite], through the 2D camera, with no [ScreenAnchor] or [Parallax].
const MaxPrimitives = displaylist.MaxPrimitives
