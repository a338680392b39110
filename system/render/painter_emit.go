package render

import (
	"math/bits"

	"github.com/diorama/diorama/internal/base/grow"
)

// emit draws some nodes of the order, with room for a quad for each. Plain sprites are drafted
// on all cores, in strips. Those are then joined, and the other nodes drawn between them.
func (p *painter) emit(slots []uint32, room []Quad) {
	d := &p.drafting
	d.slots, d.room = slots, room
	parts := (len(slots) + partSize - 1) / partSize
	grow.To(&d.strips, parts-1)
	p.share(parts, len(slots), d.draft)
	for i := range d.strips[:parts] {
		s := &d.strips[i]
		quads := partOf(room, i)
		for _, piece := range s.pieces {
			if piece.other == 0 {
				p.display.builder.addQuads(piece.texture, p.display.Filter, quads[piece.from:piece.to])
			} else if !p.emitNode(piece.other) {
				p.shelve(piece.other)
			}
		}
		for _, slot := range s.remote {
			p.shelve(slot)
		}
	}
}

// emitSprite adds a node's sprite, and reports whether it shows.
func (p *painter) emitSprite(n *node, s *sight, alpha float32) bool {
	q, c := p.display.builder.draft(), &p.cuts.all[n.cut]
	n.project(q, c, s, p.lagOf(n))
	if q.Color = fainter(n.colour, alpha); q.Color.A == 0 || !q.shows(&p.shot.viewport) {
		return false
	}
	p.display.builder.keep(c.texture, p.display.Filter)
	return true
}

// emitNode draws any node, and reports whether it is in sight.
func (p *painter) emitNode(i uint32) bool {
	n, t := &p.nodes[i], &p.ties[i]
	inherited := p.heritage.of(t.patron).alpha // the sprite's colour has its own opacity in it
	l := p.lineage(i)
	if l.alpha == 0 {
		return false
	}
	if n.flags&deep != 0 {
		p.emitSolid(i, inherited, l.alpha)
		return true
	}
	from := &p.shot.world
	if l.setting != 0 {
		other := p.sightOf(&p.heritage.settings[l.setting])
		from = &other
	}
	shown := n.kinds&spriteKind != 0 && p.emitSprite(n, from, inherited)
	if n.kinds == spriteKind {
		return shown
	}
	m := from.of(n.between(p.lagOf(n)))
	if n.kinds&p.boundless == 0 && !touches(bound(m, grown(Rect{}, t.reach, t.reach)), p.shot.viewport) {
		return false
	}
	p.emitKinds(i, func() *Pen { return p.penFor(m, l.alpha) })
	return true
}

// emitKinds draws all of a node but its sprite, each kind with a fresh pen.
func (p *painter) emitKinds(i uint32, pen func() *Pen) {
	p.drawn = i
	for kinds := p.nodes[i].kinds &^ spriteKind; kinds != 0; kinds &= kinds - 1 {
		if k := p.kinds[bits.TrailingZeros8(kinds)]; k.draw != nil {
			k.draw(pen(), p.ties[i].id)
		}
	}
}

// lineage is good until the next call. For a sprite it may lack the opacity that is already in its colour.
func (p *painter) lineage(i uint32) *lineage {
	if n := &p.nodes[i]; n.flags&displacing != 0 || n.kinds != spriteKind {
		return p.heritage.of(p.ties[i].id)
	}
	return p.heritage.of(p.ties[i].patron)
}
