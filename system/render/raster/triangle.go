package raster

import "github.com/diorama/diorama/system/render"

// drawTriangle draws three vertices, and interpolates their colours only if they differ.
func (c *Canvas) drawTriangle(v []render.Vertex) {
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
			blendSpan(c.span(y, left, right), colors, white)
		})
	case us.dx == 0 && us.dy == 0 && vs.dx == 0 && vs.dy == 0 && len(c.colors) > 0: // one point of the texture, so one colour
		c.fillPolygon(corners[:], c.sampleSpan(&us, &vs, 0, 0, 1)[0].unpack().modulate(tint.unpack()).pack())
	default:
		c.scanPolygon(corners[:], func(y, left, right int) {
			blendSpan(c.span(y, left, right), c.sampleSpan(&us, &vs, y, left, right), tint)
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
