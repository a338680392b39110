package render

import (
	"cmp"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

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
	size := r.Size()
	if radius = spatial.Min(spatial.Min(radius, float32(size.X/2)), float32(size.Y/2)); !(radius > 0) { // negative or NaN
		radius = 0
	}
	if radius == 0 && !paint.Stroke.IsSet() && !p.Smooth {
		p.picture(&p.display.imageCache().White, r, paint.Fill)
		return
	}
	isCircle := radius > 0 && size.X-radius-radius < radius/1024 && size.Y-radius-radius < radius/1024
	if isCircle && p.projector == nil && !p.Smooth && keepsCircles(&p.Transform) {
		var s shapeStyle
		p.beginShape(&s, paint)
		p.addBlocks(p.display.rasterizer.Circle(r.Min.Add(spatial.Vec32{X: radius, Y: radius}), radius, &s.Style), &s)
		return
	}
	// The second margin, in pixels, is for an outline that is widened to one pixel.
	if geom.TransformRect(&p.Transform, r.Grow(scanline.MitreLimit*paint.Width/2)).Grow(scanline.MitreLimit).Overlaps(p.out.Clip) {
		p.Polygon(p.display.rasterizer.RoundedRect(r, radius, p.Scale()), paint)
	}
}

// keepsCircles reports whether m maps a circle to a circle: it scales evenly, rotates and may mirror.
func keepsCircles(m *Affine) bool {
	return m.AX == -m.BY && m.AY == m.BX || m.AX == m.BY && m.AY == -m.BX
}

func (p *Pen) path(points []mgl32.Vec2, closed bool, paint Paint) {
	var s shapeStyle
	p.beginShape(&s, paint)
	if p.Smooth {
		p.addSmoothBlocks(p.display.rasterizer.SmoothPath(points, closed, &s.Style), &s)
	} else {
		p.addBlocks(p.display.rasterizer.Path(points, closed, &s.Style), &s)
	}
}

// shapeStyle is how one shape is rasterised into blocks, which are rectangles of whole pixels, and how those are coloured.
type shapeStyle struct {
	scanline.Style
	colors [2]color.RGBA // indexed by scanline.Region
}

// beginShape fills s for a shape that is about to be rasterised.
func (p *Pen) beginShape(s *shapeStyle, paint Paint) {
	// Blocks are in screen pixels, so even on a tilted plane they bypass the projector's
	// buffer. What is already in that buffer must be projected first, to lie beneath them.
	p.flush()
	fill := paint.Fill.NRGBA()
	if paint.Stroke.IsSet() {
		stroke := paint.Stroke.NRGBA()
		s.Stroke, s.colors[scanline.Stroke] = stroke.A > 0, geom.Premultiply(stroke, p.Opacity)
		fill = orTransparent(paint.Fill) // an unset Fill is white only if there is no outline
	}
	s.Fill, s.colors[scanline.Fill] = fill.A > 0, geom.Premultiply(fill, p.Opacity)
	s.Width, s.Screen, s.Transform, s.Scale, s.Plane = paint.Width, p.pass.targetSize, &p.Transform, p.Scale(), p.projector
}

// addBlocks draws each block as a quad of the white pixel.
func (p *Pen) addBlocks(blocks []scanline.Block, s *shapeStyle) {
	out, white := &p.display.builder, &p.display.imageCache().White
	quads, n := out.NextQuads(len(blocks)), 0
	for i := range blocks {
		b := &blocks[i]
		n += setBlock(&quads[n], b.Left, b.Top, b.Right, b.Bottom, white, s.colors[b.Region])
	}
	out.CommitQuads(white.Texture, p.Filter, n)
}

// addSmoothBlocks is addBlocks for an anti-aliased shape, in whose blocks the fill, the stroke and nothing are mixed.
func (p *Pen) addSmoothBlocks(blocks []scanline.SmoothBlock, s *shapeStyle) {
	out, white := &p.display.builder, &p.display.imageCache().White
	quads, n := out.NextQuads(len(blocks)), 0
	for i := range blocks {
		b := &blocks[i]
		n += setBlock(&quads[n], b.Left, b.Top, b.Right, b.Bottom, white, b.Mix(&s.colors))
	}
	out.CommitQuads(white.Texture, p.Filter, n)
}

// setBlock makes q a rectangle of pixels. It returns 1, or 0 if the colour is invisible and the quad is not worth keeping.
func setBlock(q *Quad, left, top, right, bottom int32, white *Picture, c color.RGBA) int {
	q.X, q.Y, q.AX, q.AY, q.BX, q.BY = float32(left), float32(top), float32(right-left), 0, 0, float32(bottom-top)
	displaylist.SetPicture(q, white, c)
	return min(int(c.A), 1)
}
