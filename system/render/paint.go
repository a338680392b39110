package render

import (
	"cmp"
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
	if p.heritage.survey(); p.mobile || p.heritage.sorts {
		p.rekey()
	}
	p.order.merge()
	d.fail(p.fault())
	switch {
	case fade.waiting(p.c):
	case d.Exact:
		d.curtain = fade.colour(0)
	default:
		d.curtain = fade.colour(1 - alpha)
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
	if p.order.entries = p.emit(kept, entries); p.strays > 32+len(p.order.entries)/4 {
		p.tidy()
	}
}

func (p *painter) penFor(m Affine, alpha float32) *Pen {
	pen, d := &p.pen, p.display
	pen.Transform, pen.Opacity, pen.Filter = m, alpha, d.Filter
	pen.display, pen.out, pen.clip = d, &d.builder, p.shot.viewport
	return pen
}

// touch reads ahead the nodes of some entries.
func (p *painter) touch(entries []entry) {
	nodes, touched := p.nodes, uint32(0)
	for i := range entries {
		n := &nodes[entries[i].slot]
		touched += uint32(n.parent) + uint32(n.kinds)
	}
	p.touched = touched
}

// rekey moves the entries whose Y or depth has changed among those to be merged.
func (p *painter) rekey() {
	o := &p.order
	p.mobile = false
	for i := range o.added {
		p.update(&o.added[i])
	}
	all, kept := o.entries, 0
	for i := range all {
		if i%stride == 0 && all[i].ticket&mobile != 0 {
			p.touch(all[i:min(i+stride, len(all))])
		}
		e := &all[i]
		if p.update(e) {
			o.added = append(o.added, *e)
			continue
		}
		if kept != i {
			all[kept] = *e
		}
		kept++
	}
	o.entries = all[:kept]
}

// update reports whether it changed the entry's place in the order.
func (p *painter) update(e *entry) bool {
	n := &p.nodes[e.slot]
	if e.ticket&mobile == 0 || n.ticket != e.ticket {
		return false
	}
	row, group := uint32(0), e.serial
	switch {
	case n.flags&solid != 0 && !p.heritage.settings[p.lineage(e.slot).setting].anchored:
		row = rowOf(p.shot.view3d.depth(p.solidPosition(e.slot)))
	case n.flags&(ySorted|traited) == ySorted:
		row = rowOf(n.now.Y + p.ties[e.slot].lift)
	default:
		if l := p.lineage(e.slot); l.row != 0 {
			row, group = l.row, l.group
		}
	}
	p.mobile = p.mobile || row != 0 || n.flags&^parented != listed
	if uint32(e.key) == row && e.group == group {
		return false
	}
	e.key, e.group = e.key>>32<<32|uint64(row), group
	return true
}
