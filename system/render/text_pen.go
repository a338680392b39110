package render

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render/internal/typeset"
)

const (
	// overhang is how far, in ems, ink may reach beyond the box of its letter without being culled.
	overhang = 1
	// subpixels is the number of places within a pixel for which a letter is drawn.
	subpixels = 4
)

// Text draws a text as if its entity stood at a point. A font that cannot be loaded fails the frame.
func (p *Pen) Text(at mgl32.Vec2, t Text) {
	l, err := p.display.layout(&t)
	if err == nil {
		filter := p.Filter
		err = p.letter(l, &t, at)
		p.Filter = filter
	}
	p.Fail(err)
}

// glyphSize rounds pixels to the em to six binary digits, so that a zoom passes through few sizes.
func glyphSize(pixels float32) fixed.Int26_6 {
	size := uint32(min(pixels, asset.MaxGlyphSize) * 64)
	step := uint32(1) << max(bits.Len32(size)-6, 0)
	return fixed.Int26_6((size + step/2) &^ (step - 1))
}

// letter draws a layout, and may change the pen's filter. Upright text is
// copied pixel for pixel, from baselines on whole pixels. Any other is filtered.
func (p *Pen) letter(l *typeset.Layout, t *Text, at mgl32.Vec2) error {
	m, em, ink := p.Transform, t.size(), premultiply(t.Color.NRGBA(), p.Opacity)
	pixels := float32(em * p.Scale())
	if !(pixels >= 0.5) || ink.A == 0 {
		return nil
	}
	reach := (1 + overhang) * pixels // from a letter's place on its baseline
	size, library, near := glyphSize(pixels), p.display.library(), grown(p.clip, reach, reach)
	upright := m.AY == 0 && m.BX == 0 && m.AX > 0 && magnitude(m.AX+m.BY) <= m.AX/1024 && pixels <= asset.MaxGlyphSize
	texel := Affine{AX: 1, BY: 1} // from a glyph's pixels to the screen's
	if k := em * 64 / float32(size); !upright {
		texel, p.Filter = m.Mul(Affine{AX: k, BY: -k}), Linear
	}
	box, leading := t.box(l), t.leading(l)
	for i, line := range l.Lines {
		width := float32(line.Width * em)
		start := at.Add(mgl32.Vec2{
			box.Min[0] + float32((box.Size()[0]-width)*float32(t.Align)/2),
			box.Max[1] - float32(l.Font.Ascent*em) - float32(float32(i)*leading),
		})
		if !touches(bound(m, Rect{Min: start, Max: start.Add(mgl32.Vec2{width, 0})}), near) {
			continue
		}
		origin := pathPoint{start[0], start[1]}.placed(&m)
		if upright {
			origin = pathPoint{round32(origin.X), round32(origin.Y)}
		}
		for _, letter := range l.Letters[line.From:line.To] {
			pen, shift := origin.plus(pathPoint{letter.X * em, 0}.turned(&m)), float32(0)
			if !(pen.X >= near.Min[0] && pen.X <= near.Max[0] && pen.Y >= near.Min[1] && pen.Y <= near.Max[1]) {
				continue
			}
			if upright {
				x := float32(round32(pen.X*subpixels) / subpixels)
				pen.X = float32(math.Floor(float64(x)))
				shift = x - pen.X
			}
			g, err := library.Glyph(l.Font, letter.Letter, size, fixed.Int26_6(shift*64))
			if err != nil {
				return err
			}
			if g.Page != nil {
				corner := pen.plus(pathPoint{float32(g.Offset.X), float32(g.Offset.Y)}.turned(&texel))
				across, down := pathPoint{X: float32(g.Rect.Dx())}.turned(&texel), pathPoint{Y: float32(g.Rect.Dy())}.turned(&texel)
				pic := pictureOf(g.Picture)
				p.Quad(pic.Texture, pic.quad(Affine{AX: across.X, AY: across.Y, BX: down.X, BY: down.Y, X: corner.X, Y: corner.Y}, ink))
			}
		}
	}
	return nil
}

// round32 rounds halves up, so that text moves evenly through the origin.
func round32(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }
