package render

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/math/fixed"

	"github.com/diorama/diorama/internal/asset"
)

const (
	// overhang is how far, in ems, ink may reach beyond the box of its letter without being culled.
	overhang = 1
	// subpixels is the number of places within a pixel for which a letter is drawn.
	subpixels = 4
)

// Text draws a text as if its entity stood at a point. A font that cannot be loaded fails the frame.
func (p *Pen) Text(at mgl32.Vec2, t Text) {
	l, err := p.display.typeset(&t)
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
func (p *Pen) letter(l *textLayout, t *Text, at mgl32.Vec2) error {
	m, em, ink := p.Transform, t.size(), premultiply(tintOf(t.Color), p.Opacity)
	pixels := float32(em * p.Scale())
	if !(pixels >= 0.5) || ink.A == 0 {
		return nil
	}
	reach := (1 + overhang) * pixels // from a letter's place on its baseline
	size, library, near := glyphSize(pixels), p.display.library(), p.clip.grown(reach, reach)
	upright := m.AY == 0 && m.BX == 0 && m.AX > 0 && magnitude(m.AX+m.BY) <= m.AX/1024 && pixels <= asset.MaxGlyphSize
	texel := em * 64 / float32(size) // the size of a glyph's pixel in the pen's units
	if !upright {
		p.Filter = Linear
	}
	box, leading := l.box(t), l.leading(t)
	for i, line := range l.lines {
		width := float32(line.width * em)
		start := at.Add(mgl32.Vec2{
			box.Min[0] + float32((box.Size()[0]-width)*float32(t.Align)/2),
			box.Max[1] - float32(l.font.Ascent*em) - float32(float32(i)*leading),
		})
		if !m.bound(Rect{start, start.Add(mgl32.Vec2{width, 0})}).touches(near) {
			continue
		}
		origin := m.Apply(start)
		for _, letter := range l.letters[line.from:line.to] {
			pen, shift := m.Apply(mgl32.Vec2{start[0] + float32(letter.x*em), start[1]}), float32(0)
			if !near.Contains(pen) {
				continue
			}
			place := Affine{float32(m.AX * texel), float32(m.AY * texel), float32(-m.BX * texel), float32(-m.BY * texel), pen[0], pen[1]}
			if upright {
				along := float32(round32(letter.x*pixels*subpixels) / subpixels)
				whole := float32(math.Floor(float64(along)))
				place, shift = Affine{AX: 1, BY: 1, X: round32(origin[0]) + whole, Y: round32(origin[1])}, along-whole
			}
			g, err := library.Glyph(l.font, letter.Letter, size, fixed.Int26_6(shift*64))
			if err != nil {
				return err
			}
			if g.Page != nil {
				pic, from, sides := pictureOf(g.Picture), vecOf(g.Offset), vecOf(g.Rect.Size())
				p.Quad(pic.Texture, pic.quad(place.Mul(Affine{AX: sides[0], BY: sides[1], X: from[0], Y: from[1]}), ink))
			}
		}
	}
	return nil
}

// round32 rounds halves up, so that text moves evenly through the origin.
func round32(x float32) float32 { return float32(math.Floor(float64(x) + 0.5)) }
