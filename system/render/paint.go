package render

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// paint adds the scene to the display's list.
func (p *painter) paint(alpha float32, fade *Fade) {
	d := p.display
	if !p.active {
		p.start()
	}
	p.unseen = 0
	p.sync(p.c.Ticks())
	p.aim(alpha)
	p.rezone(p.shot.view.Visible().grown(1/p.shot.view.Zoom, 1/p.shot.view.Zoom))
	if p.involved {
		p.rekey()
	}
	p.order.merge()
	d.fail(p.fault())
	if d.curtain = fade.colour(1 - alpha); d.Exact {
		d.curtain = fade.colour(0)
	}

	slices.SortStableFunc(d.overlays, func(a, b *overlay) int { return cmp.Compare(a.layer, b.layer) })
	entries := p.order.entries
	kept := entries[:0]
	for _, o := range d.overlays {
		if o.scene != p.c.Scene() {
			continue
		}
		n := sort.Search(len(entries), func(i int) bool { return uint32(entries[i].key>>32) > o.layer })
		kept, entries = p.emit(kept, entries[:n]), entries[n:]
		from := p.shot.world
		if o.space == Screen {
			from = p.sightOf(&setting{anchored: true})
		}
		o.draw(p.penFor(from.of(Affine{AX: 1, BY: 1}), 1))
	}
	p.order.entries = p.emit(kept, entries)
}

func (p *painter) penFor(m Affine, alpha float32) *Pen {
	pen, d := &p.pen, p.display
	pen.Transform, pen.Opacity, pen.Filter = m, alpha, d.Filter
	pen.display, pen.out, pen.clip = d, &d.builder, p.shot.viewport
	return pen
}

// rekey moves the entries whose Y or depth has changed among those to be merged.
func (p *painter) rekey() {
	o := &p.order
	p.involved = false
	for i := range o.added {
		p.update(&o.added[i])
	}
	kept := o.entries[:0]
	for i := range o.entries {
		if e := &o.entries[i]; p.update(e) {
			o.added = append(o.added, *e)
		} else {
			kept = append(kept, *e)
		}
	}
	o.entries = kept
}

// update reports whether it changed the entry's place in the order.
func (p *painter) update(e *entry) bool {
	if e.ticket&involved == 0 || p.nodes[e.index].ticket != e.ticket {
		return false
	}
	p.involved = true
	l := p.lineage(e.index)
	row, group := l.row, l.group
	if p.nodes[e.index].flags&solid != 0 && !p.heritage.settings[l.setting].anchored {
		row, group = max(1, ordered(-p.shot.view3d.depth(p.solidPosition(e.index)))), e.serial
	} else if row == 0 {
		group = e.serial
	}
	changed := uint32(e.key) != row || e.group != group
	e.key, e.group = e.key>>32<<32|uint64(row), group
	return changed
}

// emit draws entries, and appends to kept, which lies at or before them, those that are still wanted.
func (p *painter) emit(kept, entries []entry) []entry {
	nodes, world := p.nodes, &p.shot.world
	all, count := kept[:cap(kept)], len(kept)
	for i := range entries {
		e := &entries[i]
		n := &nodes[e.index]
		if n.ticket != e.ticket {
			continue
		}
		var shown bool
		if e.ticket&involved == 0 {
			shown = p.emitSprite(n, world, 1)
		} else {
			shown = p.emitInvolved(e.index)
		}
		if !shown && p.shelve(e.index) {
			n.unlist()
			continue
		}
		if to := &all[count]; to != e {
			*to = *e
		}
		count++
	}
	return all[:count]
}

// emitSprite adds a node's sprite if it shows. It is most of a frame's cost, so it keeps to single floats.
func (p *painter) emitSprite(n *node, s *sight, alpha float32) bool {
	ax, ay, bx, by, x, y := n.now.AX, n.now.AY, n.now.BX, n.now.BY, n.now.X, n.now.Y
	if lag := p.lagOf(n); lag != 0 {
		b := &n.before
		ax, ay, bx, by = ax+(b.AX-ax)*lag, ay+(b.AY-ay)*lag, bx+(b.BX-bx)*lag, by+(b.BY-by)*lag
		x, y = x+(b.X-x)*lag, y+(b.Y-y)*lag
	}
	x, y = x-s.centreX+ax*n.left+bx*n.top, y-s.centreY+ay*n.left+by*n.top
	x, y = s.AX*x+s.BX*y+s.X, s.AY*x+s.BY*y+s.Y
	ax, ay = (s.AX*ax+s.BX*ay)*n.width, (s.AY*ax+s.BY*ay)*n.width
	bx, by = (s.AX*bx+s.BX*by)*n.height, (s.AY*bx+s.BY*by)*n.height

	out := &p.display.builder
	at := len(out.quads)
	if at == cap(out.quads) {
		out.quads = slices.Grow(out.quads, 1)
	}
	q := &out.quads[:at+1][at]
	q.X, q.Y, q.AX, q.AY, q.BX, q.BY = x, y, ax, ay, bx, by
	q.U0, q.V0, q.U1, q.V1, q.Color = n.u0, n.v0, n.u1, n.v1, n.colour
	if alpha != 1 {
		q.Color = fainter(n.colour, alpha)
	}
	clip := &p.shot.viewport
	inside := x > clip.Min[0] && x < clip.Max[0] && y > clip.Min[1] && y < clip.Max[1]
	if q.Color.A == 0 || !inside && !q.shows(clip) {
		return false
	}
	out.use(material{p.textures[n.texture], p.display.Filter, false})
	out.quads = out.quads[:at+1]
	return true
}

// emitInvolved draws any node, and reports whether it is in sight.
func (p *painter) emitInvolved(i uint32) bool {
	n, t := &p.nodes[i], &p.ties[i]
	inherited := p.heritage.of(t.parent).alpha // the sprite's look has its own opacity in it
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
