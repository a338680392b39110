package raster

import (
	"image"
	"math"

	"github.com/diorama/diorama/system/render"
)

// drawQuad has fast paths for a quad of one colour, and for one whose edges follow the axes.
func (c *Canvas) drawQuad(q *render.Quad) {
	v := q.Corners()
	corners := [4]point{pointOf(v[0]), pointOf(v[1]), pointOf(v[3]), pointOf(v[2])}
	setup, visible := setUpTriangle(corners[0], corners[1], corners[3])
	tint := pixelOf(q.Color)
	if !visible || tint == 0 {
		return
	}
	if q.U1-q.U0 == 1 && q.V1-q.V0 == 1 { // one texel: its border repeats it, so no filter can give another colour
		c.fillPolygon(corners[:], texel(c.textureRow(int(q.V0)), int(q.U0)).unpack().modulate(tint.unpack()).pack())
		return
	}
	us, vs := setup.gradient(v[0].U, v[1].U, v[2].U), setup.gradient(v[0].V, v[1].V, v[2].V)
	switch box, aligned := c.axisAlignedBox(corners[:]); {
	case !aligned || q.AY != 0:
		c.scanPolygon(corners[:], func(y, left, right int) {
			blendSpan(c.span(y, left, right), c.sampleSpan(&us, &vs, y, left, right), tint)
		})
	case box.Empty():
	case c.linear:
		c.blitLinear(box, &us, &vs, tint)
	default:
		c.blitNearest(box, &us, &vs, tint)
	}
}

// axisAlignedBox returns the pixels of a polygon, if it is an axis-aligned rectangle whose first edge is horizontal.
func (c *Canvas) axisAlignedBox(p []point) (box image.Rectangle, axisAlignedBox bool) {
	if len(p) != 4 || p[1] != (point{p[2].x, p[0].y}) || p[3] != (point{p[0].x, p[2].y}) {
		return box, false
	}
	size := c.image.Rect.Max
	return image.Rect(pixelAfter(p[0].x, size.X), pixelAfter(p[0].y, size.Y), pixelAfter(p[2].x, size.X), pixelAfter(p[2].y, size.Y)), true
}

// fillPolygon draws a convex polygon in one colour.
func (c *Canvas) fillPolygon(corners []point, p pixel) {
	box, aligned := c.axisAlignedBox(corners)
	if !aligned {
		c.scanPolygon(corners, func(y, left, right int) { blendColor(c.span(y, left, right), p) })
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		blendColor(c.span(y, box.Min.X, box.Max.X), p)
	}
}

// blitNearest draws an axis-aligned quad under the nearest filter. All its rows read the same columns of the texture,
// so those are found once. When the quad is enlarged, consecutive rows reuse the colours of one texture row.
func (c *Canvas) blitNearest(box image.Rectangle, us, vs *gradient, tint pixel) {
	columns, colors := c.columns[:box.Dx()], c.colors[:box.Dx()]
	u, du, width := us.at(box.Min.X, box.Min.Y), fixedOf(us.dx), c.texture.Rect.Dx()
	for i := range columns {
		columns[i] = int32(4 * clamp(int(u>>32), width))
		u += du
	}
	v, dv, sampled := vs.at(box.Min.X, box.Min.Y), fixedOf(vs.dy), math.MinInt
	for y := box.Min.Y; y < box.Max.Y; y, v = y+1, v+dv {
		if int(v>>32) != sampled {
			sampled = int(v >> 32)
			row := c.textureRow(sampled)
			for i, at := range columns {
				colors[i] = load(row[at : at+4 : at+4])
			}
		}
		blendSpan(c.span(y, box.Min.X, box.Max.X), colors, tint)
	}
}

// filteredRow is a row of the texture, filtered horizontally to the pixels of an axis-aligned quad.
type filteredRow struct {
	row    int
	colors []lanes
}

// blitLinear is blitNearest for the linear filter. It filters each texture row horizontally
// once, and makes each row of pixels by interpolating between two of the results.
func (c *Canvas) blitLinear(box image.Rectangle, us, vs *gradient, tint pixel) {
	columns, colors := c.columns[:box.Dx()], c.colors[:box.Dx()]
	u, du := us.at(box.Min.X, box.Min.Y), fixedOf(us.dx)
	for i := range columns {
		columns[i] = linearCoord(u)
		u += du
	}
	c.rows[0].row, c.rows[1].row = math.MinInt, math.MinInt
	filtered := func(v int) []lanes {
		r := &c.rows[v&1]
		if r.row != v {
			r.row = v
			row := c.textureRow(v)
			for i, u := range columns {
				r.colors[i] = sampleRowLinear(row, u)
			}
		}
		return r.colors[:len(colors)]
	}
	v, dv := vs.at(box.Min.X, box.Min.Y), fixedOf(vs.dy)
	for y := box.Min.Y; y < box.Max.Y; y, v = y+1, v+dv {
		at := linearCoord(v)
		above, below := filtered(int(at>>8)), filtered(int(at>>8)+1)
		for i := range colors {
			colors[i] = above[i].lerp(below[i], at&0xff).pack()
		}
		blendSpan(c.span(y, box.Min.X, box.Max.X), colors, tint)
	}
}
