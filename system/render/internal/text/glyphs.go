package text

import (
	"image/color"
	"math"
	"math/bits"

	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
)

const (
	// Overhang is how far, in ems, a glyph may reach beyond its advance, or above or below its line, without being culled.
	Overhang = 1
	// subpixels is the number of horizontal positions within a pixel for which a glyph of upright text is rasterised.
	subpixels    = 1 << subpixelBits
	subpixelBits = 2
)

// Block is a laid-out text with its place, size and colour. Its lengths are in the units of whatever draws it, with Y up.
type Block struct {
	Layout   *Layout
	Position spatial.Vec32
	Box      spatial.Rect32 // around the lines, measured from Position
	Em       float32        // the font's size
	Leading  float32        // from one baseline to the next
	Align    Align

	Color   renderdata.Color    // of the glyphs whose span has none
	Spans   renderdata.SpanList // the layout's, with their colours
	Opacity float32
}

// Align is the fraction of a box's spare width that lies to the left of a line, for each base direction of its paragraph.
type Align struct{ LeftToRight, RightToLeft float32 }

func (a Align) of(line Line) float32 {
	if line.RightToLeft {
		return a.RightToLeft
	}
	return a.LeftToRight
}

// LineOrigin returns the left end of a line's baseline.
func (b *Block) LineOrigin(index int) spatial.Vec32 {
	line := b.Layout.Lines[index]
	return b.Position.Add(spatial.Vec32{
		X: b.Box.Min.X + float32((b.Box.Size().X-float32(line.Width*b.Em))*b.Align.of(line)),
		Y: b.Box.Max.Y - float32(b.Layout.Ascent*b.Em) - float32(float32(index)*b.Leading),
	})
}

// colorOf returns the premultiplied colour of a span's glyphs.
func (b *Block) colorOf(span int32) color.RGBA {
	c := renderdata.SpanColor(b.Spans, int(span))
	if !c.IsSet() {
		c = b.Color
	}
	return geom.Premultiply(c.NRGBA(), b.Opacity)
}

// Drawer draws blocks of text. The caller sets the exported fields.
type Drawer struct {
	Library  *asset.Library // rasterises the glyphs
	Out      *displaylist.Builder
	Filter   displaylist.Filter // for upright text
	ToScreen renderdata.Affine  // from a block's units
	Scale    float32            // the screen pixels in one of those units

	// These describe the Draw in progress.
	upright       bool              // the text is not rotated, mirrored, stretched or huge
	texelToScreen renderdata.Affine // from the pixels of a glyph's picture, without translation; unused if upright
	glyphSize     fixed.Int26_6     // pixels to the em in a glyph's picture, in 64ths of a pixel
	cullBox       spatial.Rect32    // a glyph whose origin is outside this part of the screen is skipped
	span          int32             // of the latest glyph
	color         color.RGBA        // of that span
}

// Draw adds a quad for each visible glyph, and stops at one that cannot be rasterised. The glyphs of upright
// text are copied pixel for pixel, from baselines on whole pixels. For any other text it changes Filter to Linear.
func (d *Drawer) Draw(b *Block) error {
	emPixels := float32(b.Em * d.Scale)
	if !(emPixels >= 0.5) { // too small to see, or NaN
		return nil
	}
	d.glyphSize, d.cullBox = quantiseSize(emPixels), d.Out.Clip.Grow((b.Layout.MaxAdvance+Overhang)*emPixels)
	d.span, d.color = noSpan, b.colorOf(noSpan)
	m := &d.ToScreen
	d.upright = m.AY == 0 && m.BX == 0 && m.AX > 0 && geom.Abs(m.AX+m.BY) <= m.AX/1024 && emPixels <= asset.MaxGlyphSize
	if !d.upright {
		unitsPerTexel := b.Em * 64 / float32(d.glyphSize)
		d.texelToScreen, d.Filter = m.Mul(renderdata.Affine{AX: unitsPerTexel, BY: -unitsPerTexel}), displaylist.Linear
	}
	for i, line := range b.Layout.Lines {
		width := float32(line.Width * b.Em)
		start := b.LineOrigin(i)
		if baseline := (spatial.Rect32{Min: start, Max: start.Add(spatial.Vec32{X: width})}); geom.TransformRect(m, baseline).Overlaps(d.cullBox) {
			if err := d.drawLine(b, line, geom.TransformPoint(m, start)); err != nil {
				return err
			}
		}
	}
	return nil
}

// drawLine adds the glyphs of one line, whose baseline begins at a point of the screen.
func (d *Drawer) drawLine(b *Block, line Line, start spatial.Vec32) error {
	if d.upright {
		start = spatial.Vec32{X: roundHalfUp(start.X), Y: roundHalfUp(start.Y)}
	}
	glyphs, m := b.Layout.Glyphs[line.From:line.To], &d.texelToScreen
	out := displaylist.NewQuadWriter(d.Out, d.Filter)
	for i := range glyphs {
		glyph := &glyphs[i]
		if glyph.Span != d.span {
			d.span, d.color = glyph.Span, b.colorOf(glyph.Span)
		}
		origin, shift := start.Add(geom.TransformVector(&d.ToScreen, spatial.Vec32{X: glyph.X * b.Em, Y: glyph.Y * b.Em})), fixed.Int26_6(0)
		if d.color.A == 0 || !d.cullBox.ContainsPoint(origin) {
			continue
		}
		if d.upright {
			x := int64(math.Floor(float64(origin.X*subpixels) + 0.5))
			origin.X, shift = float32(x>>subpixelBits), fixed.Int26_6(x&(subpixels-1))*(64/subpixels)
			if glyph.Y != 0 {
				origin.Y = roundHalfUp(origin.Y)
			}
		}
		g, err := d.Library.Glyph(glyph.Font, glyph.ID, d.glyphSize, shift)
		if err != nil {
			out.Flush()
			return fontDamage{err, glyph.Font}
		}
		if g.Page == nil { // it is blank
			continue
		}
		out.Prepare(g.Page)
		q, r := out.Next(), &g.Rect
		x, y, width, height := float32(g.Offset.X), float32(g.Offset.Y), float32(r.Dx()), float32(r.Dy())
		if d.upright {
			q.AX, q.AY, q.BX, q.BY = width, 0, 0, height
		} else {
			x, y = renderdata.ApplyLinear(m, x, y)
			q.AX, q.AY = renderdata.ApplyLinear(m, width, 0)
			q.BX, q.BY = renderdata.ApplyLinear(m, 0, height)
		}
		q.X, q.Y = origin.X+x, origin.Y+y
		q.U0, q.V0, q.U1, q.V1 = uint16(r.Min.X), uint16(r.Min.Y), uint16(r.Max.X), uint16(r.Max.Y)
		q.Color = d.color
	}
	out.Flush()
	return nil
}

// quantiseSize rounds a size in pixels to six significant bits, so that a zoom has glyphs rasterised at few sizes.
func quantiseSize(emPixels float32) fixed.Int26_6 {
	size := uint32(min(emPixels, asset.MaxGlyphSize) * 64)
	step := uint32(1) << max(bits.Len32(size)-6, 0)
	return fixed.Int26_6((size + step/2) &^ (step - 1))
}

// roundHalfUp differs from math.Round below zero, so that text moves evenly through the origin.
func roundHalfUp(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }
