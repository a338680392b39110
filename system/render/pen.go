package render

import (
	"cmp"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/perspective"
	"github.com/diorama/diorama/system/render/internal/scanline"
	"github.com/diorama/diorama/system/render/internal/text"
	"github.com/diorama/diorama/system/render/internal/tiles"
)

// Pen draws in immediate mode: each method adds quads or triangles to the list of the frame being drawn.
//
// A function given to [OnDraw] receives a Pen, and must not keep it after returning, because the renderer
// reuses it. The function may change the exported fields, which are reset before the next use.
type Pen struct {
	// Transform maps the pen's units, with Y up, to the pixels of the screen.
	Transform Affine
	// Opacity multiplies the alpha of all that is drawn.
	Opacity float32
	Filter  Filter

	display *Display
	out     *displaylist.Builder
	// projector is nil unless the renderer is drawing an entity whose plane is tilted to a 3D camera. The entity is then
	// drawn face on into the projector's buffer, which is later projected to the screen. So out is that buffer,
	// and wherever this file says screen pixels, read the buffer's pixels. The pen of an OnDraw function never has a projector.
	projector *perspective.Projector

	// A shape is rasterised into blocks, which are rectangles of whole pixels. beginShape sets these fields for writeBlock.
	blockColors [2]color.RGBA // the fill and the stroke, indexed by scanline.Region
	white       Picture
}

// Display returns the display that the pen draws on.
func (p *Pen) Display() *Display { return p.display }

// Scale returns the length of one of the pen's units in screen pixels, along the axis on which it is longer.
func (p *Pen) Scale() float32 {
	m := &p.Transform
	return float32(math.Sqrt(float64(max(float32(m.AX*m.AX)+float32(m.AY*m.AY), float32(m.BX*m.BX)+float32(m.BY*m.BY)))))
}

// Visible returns a rectangle, in the pen's units, outside which nothing shows.
// If Transform is singular, as at a scale of 0, it returns the zero Rect.
func (p *Pen) Visible() Rect {
	inverse, _ := p.Transform.Inverse()
	return geom.ToRect(geom.TransformRect(&inverse, p.out.Clip))
}

// Fail has [Display.Draw] return an error with this frame's list. A nil err does nothing.
func (p *Pen) Fail(err error) { p.display.fail(err) }

// Picture draws a picture upright in a rectangle, multiplied by a colour.
func (p *Pen) Picture(pic Picture, dst Rect, tint Color) {
	size := dst.Size()
	if c := geom.Premultiply(tint.NRGBA(), p.Opacity); c.A > 0 {
		p.Quad(pic.Texture, displaylist.QuadOf(pic, p.Transform.Mul(Affine{AX: size[0], BY: -size[1], X: dst.Min[0], Y: dst.Max[1]}), c))
	}
}

// Quad adds a quad that is in screen pixels already: Transform and Opacity do not apply to it.
// A quad that is wholly off the screen is dropped.
func (p *Pen) Quad(t *Texture, q Quad) { p.out.AddQuad(t, p.Filter, q) }

// Triangles fills a triangle for each three points.
func (p *Pen) Triangles(points []mgl32.Vec2, c Color) {
	tint, white := geom.Premultiply(c.NRGBA(), p.Opacity), p.display.imageCache().White
	u, v := (float32(white.U0)+float32(white.U1))/2, (float32(white.V0)+float32(white.V1))/2
	for ; len(points) >= 3 && tint.A > 0; points = points[3:] {
		var corners [3]Vertex
		for i := range corners {
			at := p.Transform.Apply(points[i])
			corners[i] = Vertex{X: at[0], Y: at[1], U: u, V: v, Color: tint}
		}
		p.out.AddTriangle(white.Texture, p.Filter, &corners[0], &corners[1], &corners[2])
	}
}

// Text draws a text with its Anchor at a point, in the pen's units. An invalid text, or a font that cannot be loaded, goes to [Pen.Fail].
func (p *Pen) Text(at mgl32.Vec2, t Text) {
	layout, err := p.display.layout(&t)
	if err != nil {
		p.Fail(err)
		return
	}
	drawer := text.Drawer{Library: p.display.imageCache().Library, Out: p.out, Filter: p.Filter, ToScreen: p.Transform, Scale: p.Scale()}
	p.Fail(drawer.Draw(&text.Block{
		Layout: layout, Position: geom.FromVec2(at), Box: geom.FromRect(t.box(layout)),
		Em: t.size(), Leading: t.leading(layout), Align: uint8(t.Align), Color: geom.Premultiply(t.Color.NRGBA(), p.Opacity),
	}))
}

// minCellPixels is the size of a cell on the screen below which a tile map is not drawn.
// At a zoom of 0 all its cells are in view, and each would become a quad with no area.
const minCellPixels = 1e-7

// tilemap draws a map. Reach is the furthest that a tile's picture extends from its cell's corner, in the map's units,
// so that cells just outside the view are drawn too. Seconds is the scene's time, which chooses the frames of animated tiles.
func (p *Pen) tilemap(drawer *tiles.Drawer, m *Tilemap, reach float32, seconds float64) error {
	if p.Scale()*max(m.CellSize[0], m.CellSize[1]) < minCellPixels {
		return nil
	}
	return drawer.Draw(m, &tiles.Params{
		Images: p.display.imageCache(), Out: p.out, Filter: p.Filter, Tint: geom.Premultiply(m.Tint.NRGBA(), p.Opacity),
		ToScreen: p.Transform, View: geom.FromRect(p.Visible()).Grow(reach), Seconds: seconds,
	})
}

// Rect draws a rectangle.
func (p *Pen) Rect(r Rect, paint Paint) { p.roundedRect(geom.FromRect(r), 0, paint) }

// Circle draws a circle, which stays round at any zoom.
func (p *Pen) Circle(centre mgl32.Vec2, radius float32, paint Paint) {
	if radius > 0 {
		p.roundedRect(spatial.PointRect(geom.FromVec2(centre)).Grow(radius), radius, paint)
	}
}

// Polygon draws a polygon. It may be concave; where it crosses itself, it is filled by the non-zero winding rule.
func (p *Pen) Polygon(points []mgl32.Vec2, paint Paint) { p.path(points, true, paint) }

// Line draws a line that ends square at its two points. Its width is that of a [Paint].
func (p *Pen) Line(from, to mgl32.Vec2, width float32, c Color) {
	p.Polyline([]mgl32.Vec2{from, to}, width, c)
}

// Polyline draws a [Pen.Line] through several points. Corners are pointed, and cut off where they are under 29°.
func (p *Pen) Polyline(points []mgl32.Vec2, width float32, c Color) {
	p.path(points, false, Paint{Stroke: cmp.Or(c, RGB(255, 255, 255)), Width: width})
}

// shape draws a valid [Shape] component.
func (p *Pen) shape(s *Shape) {
	switch paint := (Paint{s.Fill, s.Stroke, s.Width}); {
	case len(s.Points) == 0:
		p.roundedRect(s.fillBounds(), s.Radius, paint)
	case s.Open:
		p.Polyline(s.Points, s.Width, s.Stroke)
	default:
		p.Polygon(s.Points, paint)
	}
}

// roundedRect draws a rectangle whose corners are quarter circles, in the cheapest way that its radius allows.
func (p *Pen) roundedRect(r spatial.Rect32, radius float32, paint Paint) {
	// The second margin, in pixels, is for an outline that is widened to one pixel.
	onScreen := geom.TransformRect(&p.Transform, r.Grow(scanline.MitreLimit*paint.Width/2)).Grow(scanline.MitreLimit)
	if !onScreen.Overlaps(p.out.Clip) {
		return
	}
	size := r.Size()
	if radius = min(radius, float32(size.X/2), float32(size.Y/2)); !(radius > 0) { // negative or NaN
		radius = 0
	}
	switch isCircle := radius > 0 && max(size.X, size.Y)-radius-radius < radius/1024; {
	case isCircle && p.projector == nil && keepsCircles(&p.Transform):
		p.display.rasterizer.Circle(r.Min.Add(spatial.Vec32{X: radius, Y: radius}), radius, new(p.beginShape(paint)), p.writeBlock)
	case radius == 0 && !paint.Stroke.IsSet():
		p.Picture(p.display.imageCache().White, geom.ToRect(r), paint.Fill)
	default:
		p.Polygon(p.display.rasterizer.RoundedRect(r, radius, p.Scale()), paint)
	}
}

// keepsCircles reports whether m maps a circle to a circle: it scales evenly, rotates and may mirror.
func keepsCircles(m *Affine) bool {
	return m.AX == -m.BY && m.AY == m.BX || m.AX == m.BY && m.AY == -m.BX
}

func (p *Pen) path(points []mgl32.Vec2, closed bool, paint Paint) {
	p.display.rasterizer.Path(points, closed, new(p.beginShape(paint)), p.writeBlock)
}

// beginShape prepares writeBlock for a shape, and returns the rasteriser's settings for it.
func (p *Pen) beginShape(paint Paint) scanline.Style {
	// Blocks are in screen pixels, so even on a tilted plane they bypass the projector's
	// buffer. What is already in that buffer must be projected first, to lie beneath them.
	if p.projector != nil {
		p.projector.Flush()
	}
	fill, stroke := paint.Fill.NRGBA(), orTransparent(paint.Stroke)
	if paint.Stroke.IsSet() { // an unset Fill is white only if there is no outline
		fill = orTransparent(paint.Fill)
	}
	p.white = p.display.imageCache().White
	p.blockColors = [2]color.RGBA{geom.Premultiply(fill, p.Opacity), geom.Premultiply(stroke, p.Opacity)}
	return scanline.Style{
		Fill: fill.A > 0, Stroke: stroke.A > 0, Width: paint.Width,
		Screen: p.display.Size(), Transform: &p.Transform, Scale: p.Scale(), Plane: p.projector,
	}
}

// writeBlock is a [scanline.EmitFunc]. It turns a block of pixels into a quad.
func (p *Pen) writeBlock(b scanline.Block, bottom int32) {
	if c := p.blockColors[b.Region]; c.A > 0 {
		out, white := &p.display.builder, &p.white
		place := Affine{AX: float32(b.Right - b.Left), BY: float32(bottom - b.Top), X: float32(b.Left), Y: float32(b.Top)}
		*out.NextQuad() = displaylist.QuadOf(*white, place, c)
		out.CommitQuad(white.Texture, p.Filter)
	}
}
