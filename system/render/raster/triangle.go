package raster

import "github.com/diorama/diorama/system/render"

func (c *Canvas) triangle(v []render.Vertex) {
	corners := [3]point{pointOf(v[0]), pointOf(v[1]), pointOf(v[2])}
	plane, visible := basisOf(corners[0], corners[1], corners[2])
	us, vs := plane.slope(v[0].U, v[1].U, v[2].U), plane.slope(v[0].V, v[1].V, v[2].V)
	if !visible || !finite(us.dx+us.dy+vs.dx+vs.dy) {
		return
	}
	tint := pixelOf(v[0].Color)
	switch {
	case v[1].Color != v[0].Color || v[2].Color != v[0].Color:
		var channels [4]slope
		for i := range channels {
			of := func(v render.Vertex) float32 { return float32(uint8(pixelOf(v.Color) >> (8 * i))) }
			channels[i] = plane.slope(of(v[0]), of(v[1]), of(v[2]))
		}
		c.cover(corners[:], func(y, left, right int) {
			colors := c.sample(&us, &vs, y, left, right)
			graduate(colors, &channels, left, y)
			blend(c.span(y, left, right), colors, white)
		})
	case us.dx == 0 && us.dy == 0 && vs.dx == 0 && vs.dy == 0 && len(c.colors) > 0:
		c.solid(corners[:], c.sample(&us, &vs, 0, 0, 1)[0].spread().times(tint.spread()).pack())
	default:
		c.cover(corners[:], func(y, left, right int) { blend(c.span(y, left, right), c.sample(&us, &vs, y, left, right), tint) })
	}
}

// graduate multiplies the colours of a run of pixels, which starts at (x, y), by a tint that varies along it.
func graduate(colors []pixel, channels *[4]slope, x, y int) {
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
		colors[i] = p.spread().times(tint.spread()).pack()
	}
}
