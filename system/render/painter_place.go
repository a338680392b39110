package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/render/internal/order"
)

// restTicks is how long a node must lie still to be shelved. Moving one between shelves would cost more than culling it.
const restTicks = 8

// bounds holds all that a node may draw in the world during this tick.
func (p *painter) bounds(i uint32) Rect {
	n, reach := &p.nodes[i], p.ties[i].reach
	a, b := &n.now, &n.before
	w := float32(reach * greater(magnitude(a.AX)+magnitude(a.BX), magnitude(b.AX)+magnitude(b.BX)))
	h := float32(reach * greater(magnitude(a.AY)+magnitude(a.BY), magnitude(b.AY)+magnitude(b.BY)))
	return Rect{
		Min: mgl32.Vec2{-greater(-a.X, -b.X) - w, -greater(-a.Y, -b.Y) - h},
		Max: mgl32.Vec2{greater(a.X, b.X) + w, greater(a.Y, b.Y) + h},
	}
}

func (n *node) rests(tick uint32) bool { return tick-n.moved >= restTicks }

// remote reports whether a node can be left out of the order. It changes nothing.
func (p *painter) remote(i uint32) bool {
	n := &p.nodes[i]
	if !n.rests(uint32(p.tick)) || n.flags&(solid|displaced) != 0 || n.kinds&p.boundless != 0 {
		return false
	}
	// Most that are asked about lie between the view and the edge of the zone, and the first test spares them a read of their ties.
	x, y, zone := n.now.X, n.now.Y, &p.zone
	inside := zone.Min[0] <= x && x <= zone.Max[0] && zone.Min[1] <= y && y <= zone.Max[1]
	return !inside && !touches(p.bounds(i), p.zone)
}

// shelve files a node if it is remote, and reports whether it did.
func (p *painter) shelve(i uint32) bool {
	if !p.remote(i) || !p.shelves.file(i, p.bounds(i)) {
		return false
	}
	p.unlist(i)
	return true
}

// place shelves or lists a node, unless it is listed.
func (p *painter) place(i uint32) {
	n, t := &p.nodes[i], &p.ties[i]
	if n.kinds == 0 || n.flags&listed != 0 || p.shelve(i) {
		return
	}
	p.shelves.take(i)
	p.order.Add(i, order.Key{Layer: order.Rank(t.layer), Group: t.group, Serial: intrinsic.SpawnOrder(p.world, t.id)})
	p.kin[i] = kin{p.heritage.patrons.add(t.patron), p.rows.leaders.add(t.leader)}
	n.flags |= listed
}

func (p *painter) unlist(i uint32) {
	if n := &p.nodes[i]; n.flags&listed != 0 {
		n.flags &^= listed
		p.order.Drop(i)
		p.heritage.patrons.drop(p.kin[i].patron)
		p.rows.leaders.drop(p.kin[i].leader)
	}
}

// rezone keeps the zone a little larger than the view, and lists what has come into it.
func (p *painter) rezone(view Rect) {
	size, had := view.Size(), p.zone.Size()
	if p.zone.Contains(view.Min) && p.zone.Contains(view.Max) && had[0]*had[1] <= 4*size[0]*size[1] {
		return
	}
	p.zone = grown(view, size[0]/8, size[1]/8)
	p.found = p.shelves.near(p.found[:0], p.zone)
	for _, i := range p.found {
		if touches(p.bounds(i), p.zone) {
			p.place(i)
		}
	}
}
