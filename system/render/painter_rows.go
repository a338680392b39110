package render

import (
	"sync/atomic"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/radix"
	"github.com/diorama/diorama/system/render/internal/order"
	"github.com/diorama/diorama/transform"
)

// rows finishes the order of a frame: within each layer, it sorts the nodes that go by Y or by depth.
// The sort is stable, so those in one row stay in the order of their keys.
type rows struct {
	leaders roster
	of      []uint32    // by the index of a leader
	keyed   []uint32    // the slots in the order of their keys
	spans   []span      // of those, each to be sorted
	bare    atomic.Bool // a leader has no transform
	slots   []uint32    // the result

	ranks, spare  []uint64
	measure, sort func(part int)
}

type span struct{ from, to int }

// rowOf returns the key for a Y or a depth. The greater is drawn first.
func rowOf(v float32) uint32 { return order.Rank(-v) }

// drawingOrder returns the listed nodes as this frame draws them.
func (p *painter) drawingOrder() []uint32 {
	r := &p.rows
	if r.keyed = p.order.Sorted(); p.order.Grouped() == 0 {
		return r.keyed
	}
	r.leaders.prune()
	grow.To(&r.of, len(r.leaders.seats))
	p.share((len(r.leaders.indexes)+partSize-1)/partSize, len(r.leaders.indexes), r.measure)
	if r.bare.Swap(false) {
		p.measureBareLeaders()
	}

	r.spans = r.spans[:0]
	for from, to := range p.order.GroupedRuns() {
		if to-from > 1 {
			r.spans = append(r.spans, span{from, to})
		}
	}
	r.slots = append(r.slots[:0], r.keyed...)
	grow.To(&r.ranks, len(r.keyed))
	grow.To(&r.spare, len(r.keyed))
	p.share(len(r.spans), p.order.Grouped(), r.sort)
	return r.slots
}

// measureLeaders finds the rows of one part of the leaders.
func (p *painter) measureLeaders(part int) {
	r, h := &p.rows, &p.heritage
	for _, index := range partOf(r.leaders.indexes, part) {
		id := r.leaders.seats[index].id
		g, posed := h.global.Value(id)
		if !posed {
			r.bare.Store(true)
		}
		s, _ := h.ySort.Value(id)
		r.of[index] = rowOf(g.Position2d()[1] + s.Offset)
	}
}

// measureBareLeaders gives those with no transform the Y of their ancestors, which only one core may look up.
func (p *painter) measureBareLeaders() {
	r, h := &p.rows, &p.heritage
	for _, index := range r.leaders.indexes {
		id := r.leaders.seats[index].id
		if _, posed := h.global.Value(id); !posed {
			g, _ := transform.Global(p.world, id)
			s, _ := h.ySort.Value(id)
			r.of[index] = rowOf(g.Position2d()[1] + s.Offset)
		}
	}
}

func (p *painter) sortSpan(part int) {
	r := &p.rows
	s := r.spans[part]
	slots, ranks := r.keyed[s.from:s.to], r.ranks[s.from:s.to]
	for i, slot := range slots {
		leader := p.kin[slot].leader
		row := r.of[leader]
		if leader == 0 {
			row = rowOf(p.shot.view3d.depth(p.solidPosition(slot)))
		}
		ranks[i] = uint64(row)<<32 | uint64(i)
	}
	sorted := r.slots[s.from:s.to]
	for i, rank := range radix.Sort(ranks, r.spare[s.from:s.to], 32) {
		sorted[i] = slots[uint32(rank)]
	}
}
