package render

// projection turns nodes into quads. It is most of a frame's arithmetic, so amd64 has it in vector form too.
type projection struct {
	sight sight
	clip  Rect
	lag   float32
	tick  uint32
}

// projectEach makes a quad of each entry's sprite, whatever its ticket, and returns a bit for each that shows.
func (p *projection) projectEach(quads *[stride]Quad, entries []entry, nodes []node) (showing uint64) {
	for i := range entries {
		n := &nodes[entries[i].slot]
		if n.project(&quads[i], &p.sight, n.lagAt(p.tick, p.lag)); quads[i].shows(&p.clip) {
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

// project makes a quad of the node's sprite. It keeps to single floats, which the compiler holds in registers.
func (n *node) project(q *Quad, s *sight, lag float32) {
	ax, ay, bx, by, x, y := n.now.AX, n.now.AY, n.now.BX, n.now.BY, n.now.X, n.now.Y
	if b := &n.before; lag != 0 {
		ax, ay, bx, by = ax+(b.AX-ax)*lag, ay+(b.AY-ay)*lag, bx+(b.BX-bx)*lag, by+(b.BY-by)*lag
		x, y = x+(b.X-x)*lag, y+(b.Y-y)*lag
	}
	x, y = x-s.centreX+ax*n.left+bx*n.top, y-s.centreY+ay*n.left+by*n.top
	q.X, q.Y = s.AX*x+s.BX*y+s.X, s.AY*x+s.BY*y+s.Y
	q.AX, q.AY = (s.AX*ax+s.BX*ay)*n.width, (s.AY*ax+s.BY*ay)*n.width
	q.BX, q.BY = (s.AX*bx+s.BX*by)*n.height, (s.AY*bx+s.BY*by)*n.height
	q.U0, q.V0, q.U1, q.V1 = n.u0, n.v0, n.u1, n.v1
	q.Color = n.colour
}
