package raster

import (
	"image"
	"math"

	"github.com/diorama/diorama/system/render"
)

func (c *Canvas) quad(q *render.Quad) {
	v := q.Corners()
	corners := [4]point{pointOf(v[0]), pointOf(v[1]), pointOf(v[3]), pointOf(v[2])}
	plane, visible := basisOf(corners[0], corners[1], corners[3])
	tint := pixelOf(q.Color)
	if !visible || tint == 0 {
		return
	}
	if q.U1-q.U0 == 1 && q.V1-q.V0 == 1 { // one texel, whose border repeats it
		c.solid(corners[:], texel(c.texels(int(q.V0)), int(q.U0)).spread().times(tint.spread()).pack())
		return
	}
	us, vs := plane.slope(v[0].U, v[1].U, v[2].U), plane.slope(v[0].V, v[1].V, v[2].V)
	switch box, upright := c.upright(corners[:]); {
	case !upright || q.AY != 0:
		c.cover(corners[:], func(y, left, right int) { blend(c.span(y, left, right), c.sample(&us, &vs, y, left, right), tint) })
	case box.Empty():
	case c.linear:
		c.stretchLinear(box, &us, &vs, tint)
	default:
		c.stretch(box, &us, &vs, tint)
	}
}

// upright returns the pixels of a polygon, if it is a rectangle whose first edge is level.
func (c *Canvas) upright(p []point) (box image.Rectangle, upright bool) {
	if len(p) != 4 || p[1] != (point{p[2].x, p[0].y}) || p[3] != (point{p[0].x, p[2].y}) {
		return box, false
	}
	size := c.image.Rect.Max
	return image.Rect(firstAfter(p[0].x, size.X), firstAfter(p[0].y, size.Y), firstAfter(p[2].x, size.X), firstAfter(p[2].y, size.Y)), true
}

// solid draws a convex polygon in one colour.
func (c *Canvas) solid(corners []point, p pixel) {
	box, upright := c.upright(corners)
	if !upright {
		c.cover(corners, func(y, left, right int) { fill(c.span(y, left, right), p) })
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		fill(c.span(y, box.Min.X, box.Max.X), p)
	}
}

// stretch draws an upright quad. All its rows read the same columns, and when it is enlarged several read the same row.
func (c *Canvas) stretch(box image.Rectangle, us, vs *slope, tint pixel) {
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
			row := c.texels(sampled)
			for i, at := range columns {
				colors[i] = load(row[at : at+4 : at+4])
			}
		}
		blend(c.span(y, box.Min.X, box.Max.X), colors, tint)
	}
}

// cross is a row of the texture, blended sideways to the pixels of an upright quad.
type cross struct {
	row    int
	colors []lanes
}

// stretchLinear is stretch under the linear filter.
func (c *Canvas) stretchLinear(box image.Rectangle, us, vs *slope, tint pixel) {
	columns, colors := c.columns[:box.Dx()], c.colors[:box.Dx()]
	u, du := us.at(box.Min.X, box.Min.Y), fixedOf(us.dx)
	for i := range columns {
		columns[i] = between(u)
		u += du
	}
	c.rows[0].row, c.rows[1].row = math.MinInt, math.MinInt
	crossing := func(v int) []lanes {
		r := &c.rows[v&1]
		if r.row != v {
			r.row = v
			row := c.texels(v)
			for i, u := range columns {
				r.colors[i] = across(row, u)
			}
		}
		return r.colors[:len(colors)]
	}
	v, dv := vs.at(box.Min.X, box.Min.Y), fixedOf(vs.dy)
	for y := box.Min.Y; y < box.Max.Y; y, v = y+1, v+dv {
		at := between(v)
		above, below := crossing(int(at>>8)), crossing(int(at>>8)+1)
		for i := range colors {
			colors[i] = above[i].mix(below[i], at&0xff).pack()
		}
		blend(c.span(y, box.Min.X, box.Max.X), colors, tint)
	}
}
