package render

import renderdata "github.com/diorama/diorama/internal/renderdata"

// stride is the most sprites that one call projects.
const stride = 64

// projection turns nodes into quads. It is most of a frame's arithmetic, so amd64 has it in vector form too.
type projection struct {
	sight sight
	clip  Rect
	lag   float32
	tick  uint32
}

// projectEach fills up to stride quads with the sprites of the first slots, and returns a bit for each that shows.
func (p *projection) projectEach(quads []Quad, slots []uint32, nodes []node, cuts []cut) (showing uint64) {
	for i := range quads {
		n := &nodes[slots[i]]
		if n.project(&quads[i], &cuts[n.cut], &p.sight, n.lagAt(p.tick, p.lag)); quads[i].shows(&p.clip) {
			showing |= 1 << i
		}
	}
	return showing
}

// lagAt is lag, or 0 for a node that did not move in that tick.
func (n *node) lagAt(tick uint32, lag float32) float32 {
	if n.moved == tick {
		return lag
	}
	return 0
}

// blend moves back from now by a lag. The conversion keeps the product from being
// fused with the sum, as do others in this package, so that a list is the same on every processor.
func blend(now, before, lag float32) float32 { return now + float32((before-now)*lag) }

// project makes a quad of the node's sprite. It keeps to single floats, which the compiler holds in registers.
func (n *node) project(q *Quad, c *cut, s *sight, lag float32) {
	ax, ay, bx, by, x, y := n.now.AX, n.now.AY, n.now.BX, n.now.BY, n.now.X, n.now.Y
	if b := &n.before; lag != 0 {
		ax, ay, bx, by = blend(ax, b.AX, lag), blend(ay, b.AY, lag), blend(bx, b.BX, lag), blend(by, b.BY, lag)
		x, y = blend(x, b.X, lag), blend(y, b.Y, lag)
	}
	x, y = x-s.centreX+float32(ax*c.left)+float32(bx*c.top), y-s.centreY+float32(ay*c.left)+float32(by*c.top)
	x, y = renderdata.ApplyLinear(&s.Affine, x, y)
	ax, ay = renderdata.ApplyLinear(&s.Affine, ax, ay)
	bx, by = renderdata.ApplyLinear(&s.Affine, bx, by)
	q.X, q.Y, q.AX, q.AY, q.BX, q.BY = x+s.X, y+s.Y, ax*c.width, ay*c.width, bx*c.height, by*c.height
	q.U0, q.V0, q.U1, q.V1 = c.u0, c.v0, c.u1, c.v1
	q.Color = n.colour
}
