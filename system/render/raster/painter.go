package raster

import (
	"image"

	"github.com/diorama/diorama/system/render"
)

// painter draws one batch after another, and reuses its memory. The zero value is ready.
type painter struct {
	// The batch being drawn.
	target   *image.RGBA
	clip     image.Rectangle // not empty, and within the target
	texture  *image.RGBA
	linear   bool // it has the linear filter
	material material

	// Scratch buffers, each at least as long as the target is wide.
	colors  []pixel        // of one span, before they are blended
	columns []int32        // for each pixel across an axis-aligned quad, where it samples a row of the texture
	rows    [2]filteredRow // the latest even and odd texture rows that blitLinear has filtered
}

// drawBatch draws the part of a batch that lies in clip, which must be within the target.
func (c *painter) drawBatch(target *image.RGBA, clip image.Rectangle, texture *image.RGBA, b *render.Batch) {
	if texture == nil || texture.Rect.Empty() || clip.Empty() {
		return
	}
	if width := target.Rect.Dx(); len(c.colors) < width {
		c.colors, c.columns = make([]pixel, width), make([]int32, width)
		c.rows[0].colors, c.rows[1].colors = make([]lanes, width), make([]lanes, width)
	}
	c.target, c.clip, c.texture, c.linear, c.material = target, clip, texture, b.Filter == render.Linear, materialOf(b)
	for i := range b.Quads {
		c.drawQuad(&b.Quads[i])
	}
	for v := b.Triangles; len(v) >= 3; v = v[3:] {
		c.drawTriangle(v[:3])
	}
	c.target, c.texture = nil, nil
}

// span returns the bytes of the pixels [left, right) of row y.
func (c *painter) span(y, left, right int) []byte {
	return c.target.Pix[y*c.target.Stride:][4*left : 4*right]
}

// blendColor blends one colour into each pixel of dst.
func (c *painter) blendColor(dst []byte, p pixel) {
	m, l := &c.material, c.material.recolor(p.unpack())
	if m.blend == render.BlendNormal {
		colorOver(dst, l.pack())
		return
	}
	for ; len(dst) >= 4; dst = dst[4:] {
		store(dst, m.combine(l, load(dst)))
	}
}

// blendSpan multiplies colours by a tint, and blends each into the pixel of dst with the same index.
func (c *painter) blendSpan(dst []byte, colors []pixel, tint pixel) {
	m, by := &c.material, tint.unpack()
	if m.blend == render.BlendNormal && !m.hasMatrix {
		spanOver(dst, colors, tint)
		return
	}
	for i, p := range colors {
		if below := dst[4*i : 4*i+4 : 4*i+4]; p != 0 { // in every mode, a transparent pixel changes nothing
			store(below, m.combine(m.recolor(p.unpack().modulate(by)), load(below)))
		}
	}
}
