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

// Polygon draws a polygon. It may be concave; where it crosses itself, whatever it winds round is inside.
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
		p.roundedRect(s.box(), s.Radius, paint)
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
	size, style := r.Size(), p.rasterStyle(paint)
	if radius = min(radius, float32(size.X/2), float32(size.Y/2)); !(radius > 0) {
		radius = 0
	}
	switch isCircle := radius > 0 && max(size.X, size.Y)-radius-radius < radius/1024; {
	case isCircle && style.KeepsCircles():
		blocks := p.newBlockWriter(paint)
		p.display.rasterizer.Circle(r.Min.Add(spatial.Vec32{X: radius, Y: radius}), radius, &style, blocks.write)
	case radius == 0 && !paint.Stroke.IsSet():
		p.Picture(p.display.imageCache().White, geom.ToRect(r), paint.Fill)
	default:
		p.Polygon(p.display.rasterizer.RoundedRect(r, radius, style.Scale), paint)
	}
}

func (p *Pen) path(points []mgl32.Vec2, closed bool, paint Paint) {
	style, blocks := p.rasterStyle(paint), p.newBlockWriter(paint)
	p.display.rasterizer.Path(points, closed, &style, blocks.write)
}

func (p *Pen) rasterStyle(paint Paint) scanline.Style {
	return scanline.Style{
		Fill: paint.fill().A > 0, Stroke: paint.stroke().A > 0, Width: paint.Width,
		Screen: p.display.Size(), Transform: &p.Transform, Scale: p.Scale(), Plane: p.projector,
	}
}

// blockWriter turns the blocks of pixels that the rasterizer emits into quads.
type blockWriter struct {
	out    *displaylist.Builder
	filter Filter
	white  Picture
	colors [2]color.RGBA // by scanline.Region
}

func (p *Pen) newBlockWriter(paint Paint) blockWriter {
	// Blocks are in screen pixels, so even on a tilted plane they bypass the
	// flat drawing. What is already in that must be projected first, to lie beneath them.
	if p.projector != nil {
		p.projector.Flush()
	}
	colors := [2]color.RGBA{geom.Premultiply(paint.fill(), p.Opacity), geom.Premultiply(paint.stroke(), p.Opacity)}
	return blockWriter{&p.display.builder, p.Filter, p.display.imageCache().White, colors}
}

func (w *blockWriter) write(b scanline.Block, bottom int32) {
	if c := w.colors[b.Region]; c.A > 0 {
		place := Affine{AX: float32(b.Right - b.Left), BY: float32(bottom - b.Top), X: float32(b.Left), Y: float32(b.Top)}
		*w.out.NextQuad() = displaylist.QuadOf(w.white, place, c)
		w.out.CommitQuad(w.white.Texture, w.filter)
	}
}
