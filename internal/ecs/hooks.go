package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// Hooks are a query's OnEnter and OnLeave functions.
type Hooks struct{ enter, leave []func(ID) }

// Hooks returns the query's functions, for SetHooks.
func (q *Query) Hooks() Hooks { return Hooks{slices.Clip(q.hooks.enter), slices.Clip(q.hooks.leave)} }

// SetHooks puts back functions that the query had earlier. It runs none of them.
func (q *Query) SetHooks(h Hooks) {
	had := q.hooks.present()
	if q.hooks = h; had == h.present() {
		return
	}
	clear(q.told)
	if had {
		q.countHooks(-1)
	} else {
		q.countHooks(1)
	}
}

// OnEnter has f called for each entity that comes into the query, and for those in it already.
func (q *Query) OnEnter(f func(ID)) {
	first := !q.hooks.present()
	q.hooks.enter = append(q.hooks.enter, f)
	if first {
		q.startHooks()
		return
	}
	q.eachID(func(id ID) {
		if q.told.has(entity.IndexOf(id)) && !q.world.hub.Muted() {
			q.world.hub.Call(q.owner, func() { f(id) })
		}
	})
}

// OnLeave has f called for each entity that leaves the query.
func (q *Query) OnLeave(f func(ID)) {
	first := !q.hooks.present()
	q.hooks.leave = append(q.hooks.leave, f)
	if first {
		q.startHooks()
	}
}

// Len is the number of functions.
func (h *Hooks) Len() int { return len(h.enter) + len(h.leave) }

// HasOnEnter reports whether any of the functions is an OnEnter.
func (h *Hooks) HasOnEnter() bool { return len(h.enter) > 0 }

func (h *Hooks) present() bool { return h.Len() > 0 }

func (q *Query) startHooks() {
	q.countHooks(1)
	q.RunOnEnter()
}

// ResetOnEnter makes the query believe that OnEnter has run for no entity.
func (q *Query) ResetOnEnter() { clear(q.told) }

// RunOnEnter has OnEnter run for those of the query's entities for which it has not.
func (q *Query) RunOnEnter() {
	if !q.hooks.present() {
		return
	}
	q.eachID(func(id ID) { q.world.notes = append(q.world.notes, note{q, id}) })
	q.world.hub.RequestFlush()
	q.world.Flush()
}

// eachID visits the entities that a loop would meet.
func (q *Query) eachID(visit func(ID)) {
	defer q.world.hub.Leave(q.world.hub.Enter())
	c := q.Cursor()
	for b := c.Next(); !b.Empty(); b = c.Next() {
		for _, id := range b.IDs() {
			visit(id)
		}
	}
}

// runHooks works through the notes. One whose entity has a move waiting, which a
// later hook could undo, is kept for the next round, unless the entity is then
// removed: its record will have been reused by that time.
func (w *World) runHooks() {
	defer w.hub.Leave(w.hub.Enter())
	for told := true; told; {
		told = false
		kept := 0
		for i := 0; i < len(w.notes); i++ {
			n := w.notes[i]
			if w.Alive(n.id) && w.records[entity.IndexOf(n.id)].loc&pendingBit != 0 {
				w.notes[kept] = n
				kept++
				continue
			}
			n.query.tell(n.id, n.query.Has(n.id))
			told = true
		}
		clear(w.notes[kept:])
		w.notes = w.notes[:kept]
	}
}

// tell runs the hooks, unless the query already knows whether the entity is in it.
func (q *Query) tell(id ID, in bool) {
	h := &q.hooks
	if q.told.has(entity.IndexOf(id)) == in || q.closed || !h.present() {
		return
	}
	q.told.set(entity.IndexOf(id), in)
	call := h.leave
	if in {
		call = h.enter
	}
	for _, f := range call {
		if q.world.hub.Err() == nil && !q.world.hub.Muted() {
			q.world.hub.Call(q.owner, func() { f(id) })
		}
	}
}

// resync makes the query believe that it has been told of all its entities.
func (q *Query) resync() {
	if q.hooks.present() {
		clear(q.told)
		q.eachID(func(id ID) { q.told.set(entity.IndexOf(id), true) })
	}
}
