package ecs

import (
	"fmt"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// pendingBit marks a record whose entity has a move waiting.
const pendingBit = 1 << 31

// backlog holds the structural changes that wait for the running handler to end.
type backlog struct {
	grown        []*Archetype // those with hidden rows; a table is added again for each spawnRound
	hiddenBefore []int        // for each of grown, how many hidden rows it had when it was added
	spawnRound   uint64       // advances when the world catches up, and when an Attempt begins
	dead         []uint32     // records whose rows are still in place
	pending      []pending
	additions    []addition
	borrowed     []*ComponentInfo // those whose scratch is in use
	notes        []note
	affected     []*Query // scratch for noteMove
	leaving      []ID     // entities whose removal is being announced
	doomed       []ID     // the trees being removed, one after another
	settling     bool
	settled      func()
}

// pending is an entity whose row is not yet in the table where it belongs.
type pending struct {
	id    ID
	loc   uint32
	added uint32 // one more than the index of its latest addition
	table *Archetype
}

// addition is a component that its entity's row has no place for yet.
type addition struct {
	kind  *ComponentInfo
	value unsafe.Pointer
	next  uint32
}

// OnFlushed sets what runs each time the world has caught up.
func (w *World) OnFlushed(f func()) { w.settled = f }

// Idle reports whether no handler is running and nothing waits.
func (w *World) Idle() bool { return w.hub.Depth() == 0 && !w.settling }

// Flush ends a structural change: outside handlers, the hooks that it set off run now.
func (w *World) Flush() { w.hub.Flush() }

// tableOf returns the table where a living entity belongs.
func (w *World) tableOf(id ID) *Archetype {
	loc := w.records[entity.IndexOf(id)].loc
	if loc&pendingBit != 0 {
		return w.pending[loc&^pendingBit].table
	}
	return w.PageAt(loc).table
}

// rowOf returns the location that a living entity occupies.
func (w *World) rowOf(id ID) uint32 {
	loc := w.records[entity.IndexOf(id)].loc
	if loc&pendingBit != 0 {
		return w.pending[loc&^pendingBit].loc
	}
	return loc
}

// retable moves an entity, now or when the handler ends, to a table that needs no new value.
func (w *World) retable(id ID, to *Archetype) {
	if w.hub.Depth() > 0 {
		w.moveLater(id, to)
	} else if to != w.tableOf(id) {
		w.move(id, to)
	}
}

func (w *World) moveLater(id ID, to *Archetype) *pending {
	r := &w.records[entity.IndexOf(id)]
	if r.loc&pendingBit == 0 {
		w.pending = append(w.pending, pending{id: id, loc: r.loc})
		r.loc = pendingBit | uint32(len(w.pending)-1)
		w.hub.RequestFlush()
	}
	p := &w.pending[r.loc&^pendingBit]
	p.table = to
	return p
}

// placeOf returns where a pending entity keeps or kept k, or nil.
func (w *World) placeOf(p *pending, k *ComponentInfo) unsafe.Pointer {
	if value := w.added(p, k); value != nil {
		return value
	}
	return k.At(p.loc)
}

func (w *World) added(p *pending, k *ComponentInfo) unsafe.Pointer {
	for i := p.added; i != 0; i = w.additions[i-1].next {
		if a := &w.additions[i-1]; a.kind == k {
			return a.value
		}
	}
	return nil
}

// addLater returns a place for a component that an entity gains in a handler.
func (w *World) addLater(id ID, to *Archetype, k *ComponentInfo) unsafe.Pointer {
	p := w.moveLater(id, to)
	if d := k.implies; d != nil && w.placeOf(p, d) == nil {
		d.zero(w.borrow(p, d), 1)
	}
	if place := w.placeOf(p, k); place != nil {
		w.written(k, p.loc)
		return place
	}
	return w.borrow(p, k)
}

func (w *World) borrow(p *pending, k *ComponentInfo) unsafe.Pointer {
	s := &k.scratch
	if s.left == 0 {
		if len(s.arrays) == 0 {
			w.borrowed = append(w.borrowed, k)
		}
		s.grow(&k.shape)
	}
	s.left--
	value := k.row(s.arrays[len(s.arrays)-1], s.left)
	w.additions = append(w.additions, addition{k, value, p.added})
	p.added = uint32(len(w.additions))
	return value
}

// settle catches up with the backlog, and runs the hooks that this sets off.
func (w *World) settle() {
	if w.settling {
		return
	}
	w.settling = true
	for round := 0; ; round++ {
		if w.audit.on {
			w.audit.beforeSettling(w)
		}
		w.catchUp()
		if len(w.notes) == 0 {
			break
		}
		if round == dispatch.MaxDepth {
			w.hub.FailAs(w.notes[0].query.owner, fmt.Errorf("%w: OnEnter and OnLeave keep setting each other off", dispatch.ErrEndless))
		}
		w.runHooks()
	}
	w.collect()
	w.settling = false
	if w.settled != nil {
		w.settled()
	}
}

func (w *World) catchUp() {
	for _, t := range w.grown {
		w.expose(t)
		if t.hooks > 0 {
			t.eachID(t.n-t.hidden, func(id ID) { w.note(t, id) })
		}
		t.hidden = 0
	}
	for i := range w.pending { // rows are about to move, and that overwrites records
		p := &w.pending[i]
		w.records[entity.IndexOf(p.id)].loc = p.loc
	}
	for _, index := range w.dead {
		loc := w.records[index].loc
		w.vacate(w.PageAt(loc), loc&rowMask)
		w.recycle(index)
	}
	for i := range w.pending {
		w.complete(&w.pending[i])
	}
	for _, k := range w.borrowed {
		k.scratch.release(&k.shape)
	}
	clear(w.additions)
	w.hiddenBefore, w.spawnRound = w.hiddenBefore[:0], w.spawnRound+1
	w.grown, w.dead, w.pending = w.grown[:0], w.dead[:0], w.pending[:0]
	w.additions, w.borrowed = w.additions[:0], w.borrowed[:0]
	w.leaving, w.doomed = w.leaving[:0], w.doomed[:0] // a panic leaves these
}

func (w *World) complete(p *pending) {
	r := &w.records[entity.IndexOf(p.id)]
	if r.gen != entity.GenerationOf(p.id) || w.PageAt(r.loc).table == p.table {
		return
	}
	w.move(p.id, p.table)
	for i := p.added; i != 0; i = w.additions[i-1].next {
		a := &w.additions[i-1]
		if dst := a.kind.At(r.loc); dst != nil {
			a.kind.move(dst, a.value)
		}
	}
}

// eachID visits the entities from a row of the table onwards.
func (t *Archetype) eachID(from int, visit func(ID)) {
	first := t.tail.index
	for first > 0 && t.pages[first].start > from {
		first--
	}
	for _, p := range t.pages[max(first, 0):] {
		for row := max(0, from-p.start); row < p.Len(); row++ {
			visit(p.ids[row])
		}
	}
}

// PendingMoves is the number of entities whose components or memberships the running handler has changed.
func (w *World) PendingMoves() int { return len(w.pending) }
