package render

import (
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/slicing"
)

// NineSlice is a component that fits a [Sprite] to its Size as a panel: the corners keep their size, the edges stretch along
// their length, and the middle stretches both ways. With a [Tiling] too, the edges and the middle repeat instead.
type NineSlice struct {
	// These are the widths of the picture's borders in its own pixels, each of which is drawn one unit large.
	// If the sprite is smaller than two opposite borders, both shrink.
	Left, Right, Top, Bottom int32
}

// Validate returns the [ErrInvalid] with which drawing would fail whatever the picture, or nil.
func (s NineSlice) Validate() error {
	if min(s.Left, s.Right, s.Top, s.Bottom) < 0 {
		return fmt.Errorf("%w: a NineSlice's borders must not be negative", ErrInvalid)
	}
	return nil
}

// Tiling is a component that repeats a [Sprite]'s picture to fill its Size, from the top left corner.
type Tiling struct {
	// Size is that of one copy, in the entity's units. Unset, it is a unit for each pixel.
	Size optional.Vec2
	// Offset slides the pattern, in the entity's units with Y up. Changing it scrolls a sky or a conveyor belt.
	Offset mgl32.Vec2
}

// Validate returns the [ErrInvalid] with which drawing would fail, or nil.
func (t Tiling) Validate() error {
	if size := t.Size.Or(mgl32.Vec2{}); !renderdata.IsLength(size[0]) || !renderdata.IsLength(size[1]) || !renderdata.IsFinite(t.Offset[0]+t.Offset[1]) {
		return fmt.Errorf("%w: a Tiling's Size and Offset must be finite, and its Size not negative", ErrInvalid)
	}
	return nil
}

// slicer draws the sprites that have a [NineSlice] or a [Tiling], and reuses its memory.
type slicer struct {
	nineSlice, tiling *drawable
	columns, rows     []slicing.Piece
	vertices          []Vertex // of one row
}

// types returns the bits that make a node's sprite one for the slicer.
func (s *slicer) types() extract.TypeSet { return s.nineSlice.tracker.Bit() | s.tiling.tracker.Bit() }

// draw draws an entity's sprite, whose rectangle and picture are r.
func (s *slicer) draw(pen *Pen, id entity.ID, r *extract.SpriteRect, tint color.RGBA) error {
	borders, _ := entity.Value[NineSlice](pen.nodes.world, id)
	tiling, tiled := entity.Value[Tiling](pen.nodes.world, id)
	if pen.display.imageCache().IsPlaceholder(&r.Picture) { // the borders were meant for another picture
		borders = NineSlice{}
	}
	size := mgl32.Vec2{geom.Abs(r.Width), geom.Abs(r.Height)}
	x, y, err := borders.axes(r.Size(), size, tiled)
	if err != nil {
		return err
	}
	x.Period, y.Period = tiling.Size.Or(mgl32.Vec2{x.Middle(), y.Middle()}).Elem()

	// From here on, lengths are measured from the corner that shows the picture's top left, towards the opposite one.
	across, down := r.Width/size[0], r.Height/size[1] // each is 1 or -1
	x.Offset, y.Offset = tiling.Offset[0]*across, tiling.Offset[1]*down
	m := pen.Transform.Mul(Affine{AX: across, BY: down, X: r.Left, Y: r.Top})
	inverse, ok := m.Inverse()
	if !ok {
		return nil
	}
	visible := geom.TransformRect(&inverse, pen.out.Clip)
	s.columns, s.rows = x.Cut(s.columns[:0], visible.Min.X, visible.Max.X), y.Cut(s.rows[:0], visible.Min.Y, visible.Max.Y)
	if max(len(s.columns), len(s.rows)) > slicing.MaxPieces || len(s.columns)*len(s.rows) > MaxTiles {
		return fmt.Errorf("%w: a Tiling has more than %d copies in view, or more than %d in a line", ErrLimit, MaxTiles, slicing.MaxPieces)
	}
	s.addPieces(pen, &m, &r.Picture, tint)
	return nil
}

// addPieces draws each of s.columns in each of s.rows. The pieces are triangles, since a quad cannot show a fraction of a pixel, as a cut copy needs to.
func (s *slicer) addPieces(pen *Pen, m *Affine, picture *Picture, tint color.RGBA) {
	u0, v0 := float32(picture.U0), float32(picture.V0)
	set := func(to *Vertex, x, y, u, v float32) { // assigning single fields is several times as fast as copying a Vertex
		x, y = renderdata.ApplyLinear(m, x, y)
		to.X, to.Y, to.U, to.V, to.Color = x+m.X, y+m.Y, u0+u, v0+v, tint
	}
	s.vertices = grow.Resized(s.vertices, 6*len(s.columns))
	for _, row := range s.rows {
		for i, column := range s.columns {
			v := (*[6]Vertex)(s.vertices[6*i:])
			set(&v[0], column.From, row.From, column.FromPixel, row.FromPixel)
			set(&v[1], column.To, row.From, column.ToPixel, row.FromPixel)
			set(&v[2], column.From, row.To, column.FromPixel, row.ToPixel)
			set(&v[3], column.To, row.From, column.ToPixel, row.FromPixel)
			set(&v[4], column.To, row.To, column.ToPixel, row.ToPixel)
			set(&v[5], column.From, row.To, column.FromPixel, row.ToPixel)
		}
		pen.Mesh(picture.Texture, s.vertices)
	}
}

// MaxTiles is the most copies of its picture that one [Tiling] may have in view.
const MaxTiles = 1 << 20

// NineSlice is [Pen.Picture] for a panel, whose borders keep their size as those of a sprite with a [NineSlice] do.
func (p *Pen) NineSlice(pic Picture, dst Rect, borders NineSlice, tint Color) {
	if p.display.imageCache().IsPlaceholder(&pic) {
		borders = NineSlice{}
	}
	x, y, err := borders.axes(pic.Size(), dst.Size(), false)
	if p.Fail(err); err != nil || !(x.Length > 0 && y.Length > 0) {
		return
	}
	var columns, rows [3]slicing.Piece
	for _, row := range y.Cut(rows[:0], 0, 0) {
		for _, column := range x.Cut(columns[:0], 0, 0) {
			part := Picture{
				Texture: pic.Texture,
				U0:      pic.U0 + uint16(column.FromPixel), U1: pic.U0 + uint16(column.ToPixel),
				V0: pic.V0 + uint16(row.FromPixel), V1: pic.V0 + uint16(row.ToPixel),
			}
			p.Picture(part, Rect{
				Min: mgl32.Vec2{dst.Min[0] + column.From, dst.Max[1] - row.To}, Max: mgl32.Vec2{dst.Min[0] + column.To, dst.Max[1] - row.From},
			}, tint)
		}
	}
}

// axes returns how a picture of so many pixels is sliced to fill a size, or an error if the borders do not fit in it.
func (s NineSlice) axes(pixels, size mgl32.Vec2, tiled bool) (x, y slicing.Axis, err error) {
	x = slicing.Axis{Length: size[0], Pixels: pixels[0], Start: float32(s.Left), End: float32(s.Right), Tiled: tiled}
	y = slicing.Axis{Length: size[1], Pixels: pixels[1], Start: float32(s.Top), End: float32(s.Bottom), Tiled: tiled}
	if x.Start+x.End > x.Pixels || y.Start+y.End > y.Pixels {
		return x, y, fmt.Errorf("%w: the borders %+v do not fit in a picture of %v by %v pixels", ErrInvalid, s, pixels[0], pixels[1])
	}
	return x, y, s.Validate()
}
