package raster

import (
	"image"
	"math"

	"github.com/diorama/diorama/system/render"
)

// drawQuad draws a quad with the texture and the filter of the current batch.
// It has fast paths for a quad of one colour, and for one whose edges follow the axes.
func (c *painter) drawQuad(q *render.Quad) {
	v := q.Corners()
	corners := [4]point{pointOf(v[0]), pointOf(v[1]), pointOf(v[3]), pointOf(v[2])} // in order around the edge
	setup, visible := setUpTriangle(corners[0], corners[1], corners[3])
	tint := pixelOf(q.Color)
	if !visible || tint == 0 {
		return
	}
	if q.U1-q.U0 == 1 && q.V1-q.V0 == 1 { // one texel: the atlas pads it with copies of itself, so no filter can give another colour
		c.fillPolygon(corners[:], texel(c.textureRow(int(q.V0)), int(q.U0)).unpack().modulate(tint.unpack()).pack())
		return
	}
	us, vs := setup.gradient(v[0].U, v[1].U, v[2].U), setup.gradient(v[0].V, v[1].V, v[2].V)
	switch box, aligned := c.axisAlignedBox(corners[:]); {
	case !aligned || q.AY != 0:
		c.scanPolygon(corners[:], func(y, left, right int) {
			c.blendSpan(c.span(y, left, right), c.sampleSpan(&us, &vs, y, left, right), tint)
		})
	case box.Empty():
	case c.linear:
		c.blitLinear(box, &us, &vs, tint)
	default:
		c.blitNearest(box, &us, &vs, tint)
	}
}

// axisAlignedBox returns the pixels of a polygon, if it is an axis-aligned rectangle whose first edge is horizontal.
func (c *painter) axisAlignedBox(p []point) (box image.Rectangle, aligned bool) {
	if len(p) != 4 || p[1] != (point{p[2].x, p[0].y}) || p[3] != (point{p[0].x, p[2].y}) {
		return box, false
	}
	return image.Rect(c.column(p[0].x), c.row(p[0].y), c.column(p[2].x), c.row(p[2].y)), true
}

// fillPolygon draws a convex polygon in one colour.
func (c *painter) fillPolygon(corners []point, p pixel) {
	box, aligned := c.axisAlignedBox(corners)
	if !aligned {
		c.scanPolygon(corners, func(y, left, right int) { c.blendColor(c.span(y, left, right), p) })
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		c.blendColor(c.span(y, box.Min.X, box.Max.X), p)
	}
}

// blitNearest draws an axis-aligned quad under the nearest filter. All its rows read the same columns of the texture,
// so the columns are found once. When the quad is enlarged, consecutive rows reuse the colours of one texture row.
// us and vs are the texture coordinates U and V across the screen, in 32.32 fixed point, so >> 32 gives the texel.
func (c *painter) blitNearest(box image.Rectangle, us, vs *gradient, tint pixel) {
	columns, colors := c.columns[:box.Dx()], c.colors[:box.Dx()]
	u, du, width := us.at(box.Min.X, box.Min.Y), fixedOf(us.dx), c.texture.Rect.Dx()
	for i := range columns {
		columns[i] = int32(4 * clamp(int((u+fixed(i)*du)>>32), width))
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
		c.blendSpan(c.span(y, box.Min.X, box.Max.X), colors, tint)
	}
}

// filteredRow is a row of the texture, filtered horizontally to the pixels of an axis-aligned quad.
type filteredRow struct {
	row    int
	colors []lanes
}

// blitLinear is blitNearest for the linear filter. It filters each texture row horizontally
// once, and makes each row of pixels by interpolating between two of the results.
func (c *painter) blitLinear(box image.Rectangle, us, vs *gradient, tint pixel) {
	columns, colors := c.columns[:box.Dx()], c.colors[:box.Dx()]
	u, du := us.at(box.Min.X, box.Min.Y), fixedOf(us.dx)
	for i := range columns {
		columns[i] = linearCoord(u + fixed(i)*du)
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
		c.blendSpan(c.span(y, box.Min.X, box.Max.X), colors, tint)
	}
}

// drawTriangle draws three vertices, and interpolates their colours only if they differ.
func (c *painter) drawTriangle(v []render.Vertex) {
	corners := [3]point{pointOf(v[0]), pointOf(v[1]), pointOf(v[2])}
	setup, visible := setUpTriangle(corners[0], corners[1], corners[2])
	us, vs := setup.gradient(v[0].U, v[1].U, v[2].U), setup.gradient(v[0].V, v[1].V, v[2].V)
	if !visible || !finite(us.dx+us.dy+vs.dx+vs.dy) {
		return
	}
	tint := pixelOf(v[0].Color)
	switch {
	case v[1].Color != v[0].Color || v[2].Color != v[0].Color:
		var channels [4]gradient
		for i := range channels {
			channel := func(v render.Vertex) float32 { return float32(uint8(pixelOf(v.Color) >> (8 * i))) }
			channels[i] = setup.gradient(channel(v[0]), channel(v[1]), channel(v[2]))
		}
		c.scanPolygon(corners[:], func(y, left, right int) {
			colors := c.sampleSpan(&us, &vs, y, left, right)
			applyVertexColors(colors, &channels, left, y)
			c.blendSpan(c.span(y, left, right), colors, white)
		})
	case us.dx == 0 && us.dy == 0 && vs.dx == 0 && vs.dy == 0 && len(c.colors) > 0: // one point of the texture, so one colour
		c.fillPolygon(corners[:], c.sampleSpan(&us, &vs, 0, 0, 1)[0].unpack().modulate(tint.unpack()).pack())
	default:
		c.scanPolygon(corners[:], func(y, left, right int) {
			c.blendSpan(c.span(y, left, right), c.sampleSpan(&us, &vs, y, left, right), tint)
		})
	}
}

// applyVertexColors multiplies the colours of a span, which starts at (x, y), by the tint that is interpolated from the vertices.
func applyVertexColors(colors []pixel, channels *[4]gradient, x, y int) {
	var values, steps [4]fixed
	for i := range channels {
		values[i], steps[i] = channels[i].at(x, y)+one/2, fixedOf(channels[i].dx)
	}
	for i, p := range colors {
		var tint pixel
		for ch := range values {
			tint |= pixel(clamp(int(values[ch]>>32), 256)) << (8 * ch)
			values[ch] += steps[ch]
		}
		colors[i] = p.unpack().modulate(tint.unpack()).pack()
	}
}
