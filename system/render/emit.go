package render

import (
	"math/bits"
	"slices"
)

// emit draws entries, and appends to kept, which lies at or before them, those that are still wanted.
func (p *painter) emit(kept, entries []entry) []entry {
	all, count, out := kept[:cap(kept)], len(kept), &p.display.builder
	lens := &projection{p.shot.world, p.shot.viewport, p.shot.lag, uint32(p.tick)}
	for some := range slices.Chunk(entries, stride) {
		showing := lens.projectAll(&p.drafts, some, p.nodes)
		for i := 0; i < len(some); {
			n := p.countPlain(some[i:], showing>>i)
			if n > 0 {
				out.use(material{p.textures[p.nodes[some[i].slot].texture], p.display.Filter, false})
				out.quads = append(out.quads, p.drafts[i:i+n]...)
			} else if n = 1; !p.emitAny(&some[i], showing>>i&1 != 0) {
				i++
				continue
			}
			if &all[count] != &some[i] {
				copy(all[count:], some[i:i+n])
			}
			count, i = count+n, i+n
		}
	}
	return all[:count]
}

// countPlain counts the leading entries whose drafts are all that they draw: sprites in the world, on one texture, that show.
func (p *painter) countPlain(entries []entry, showing uint64) int {
	nodes := p.nodes
	texture := nodes[entries[0].slot].texture
	entries = entries[:min(len(entries), bits.TrailingZeros64(^showing))]
	for i := range entries {
		e := &entries[i]
		n := &nodes[e.slot]
		if n.ticket != e.ticket || n.texture != texture || n.colour.A == 0 || e.ticket&involved != 0 && !p.inheritsNothing(n) {
			return i
		}
	}
	return len(entries)
}

// inheritsNothing reports whether a node is a sprite that would look the same without its parent.
func (p *painter) inheritsNothing(n *node) bool {
	if n.flags&^ySorted != listed|parented || n.kinds != spriteKind {
		return false
	}
	if p.heritage.plain {
		return true
	}
	l := p.heritage.of(n.parent)
	return l.alpha == 1 && l.setting == 0
}

// emitAny draws an entry that is not plain, and reports whether it is still wanted.
func (p *painter) emitAny(e *entry, showing bool) bool {
	n := &p.nodes[e.slot]
	if n.ticket != e.ticket {
		return false
	}
	if drawn := (showing || e.ticket&involved != 0) && p.emitNode(e.slot); !drawn && p.shelve(e.slot) {
		n.unlist()
		return false
	}
	return true
}

// emitSprite adds a node's sprite, and reports whether it shows.
func (p *painter) emitSprite(n *node, s *sight, alpha float32) bool {
	q := p.display.builder.draft()
	n.project(q, s, p.lagOf(n))
	if q.Color = fainter(n.colour, alpha); q.Color.A == 0 || !q.shows(&p.shot.viewport) {
		return false
	}
	p.display.builder.keep(p.textures[n.texture], p.display.Filter)
	return true
}

// emitNode draws any node, and reports whether it is in sight.
func (p *painter) emitNode(i uint32) bool {
	n, t := &p.nodes[i], &p.ties[i]
	inherited := p.heritage.of(n.parent).alpha // the sprite's look has its own opacity in it
	l := p.lineage(i)
	if l.alpha == 0 {
		return false
	}
	from, how := &p.shot.world, &p.heritage.settings[l.setting]
	if n.flags&solid != 0 && !how.anchored {
		p.emitSolid(i, inherited, l.alpha)
		return true
	}
	if l.setting != 0 {
		other := p.sightOf(how)
		from = &other
	}
	shown := n.kinds&spriteKind != 0 && p.emitSprite(n, from, inherited)
	if n.kinds == spriteKind {
		return shown
	}
	m := from.of(n.between(p.lagOf(n)))
	if n.flags&boundless == 0 && !m.bound(Rect{}.grown(t.reach, t.reach)).touches(p.shot.viewport) {
		return false
	}
	p.emitOthers(i, func() *Pen { return p.penFor(m, l.alpha) })
	return true
}

// emitOthers draws all of a node but its sprite, each kind with a fresh pen.
func (p *painter) emitOthers(i uint32, pen func() *Pen) {
	p.drawn = i
	for kinds := p.nodes[i].kinds &^ spriteKind; kinds != 0; kinds &= kinds - 1 {
		if k := p.kinds[bits.TrailingZeros8(kinds)]; k.draw != nil {
			k.draw(pen(), p.ties[i].id)
		}
	}
}
