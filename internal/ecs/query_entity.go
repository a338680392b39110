package ecs

import (
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// EntityQuery is a [Query] that hands out one entity at a time, by its ID, for the handlers of events that are aimed
// at entities. Its view has a pointer in each place where a Query's has a slice, and an ID in place of the slice of IDs.
type EntityQuery struct {
	query    *Query
	verdicts archetypeCache[bool] // whether each archetype matches, which never changes
}

// NewEntityQuery wraps a query that is used for nothing else.
func NewEntityQuery(q *Query) *EntityQuery { return &EntityQuery{query: q} }

// Valid reports whether the query belongs to a system, as [EmptyQuery] does not. Fill needs one that does.
func (e *EntityQuery) Valid() bool { return e.query.system != nil }

// Fill points a zero view at an entity's components, and counts the Write fields as written. It returns false,
// and does neither, if the entity does not belong in the query. Like [Query.Has], it counts deferred changes.
func (e *EntityQuery) Fill(id ID, view unsafe.Pointer) bool {
	w := e.query.world
	if !w.entities.Alive(id) {
		return false
	}
	loc := w.entities.Loc(entity.IndexOf(id))
	if loc&deferredBit != 0 || w.auditor.enabled {
		return e.fillByID(id, view)
	}
	if !e.matches(w.storage.PageAt(loc).archetype) {
		return false
	}
	e.FillSettled(id, view)
	return true
}

// FillSettled is Fill for an entity that is known to match, and to have no deferred move. The auditor must be off.
func (e *EntityQuery) FillSettled(id ID, view unsafe.Pointer) {
	q, w := e.query, e.query.world
	loc := w.entities.Loc(entity.IndexOf(id))
	for i := range q.fields {
		f := &q.fields[i]
		switch c, field := f.Component, unsafe.Add(view, f.Offset); {
		case c == nil:
			*(*ID)(field) = id
		case c.inPage(loc >> RowBits):
			*(*unsafe.Pointer)(field) = c.Elem(c.columns[loc>>RowBits].base, loc&rowMask)
			if f.Write && c.tracksRows {
				w.changes.recordWrite(c, loc)
			} else if f.Write {
				c.stampPage(loc>>RowBits, w.dispatcher.Epoch)
			}
		}
	}
}

// fillByID is the general case of Fill: the entity may have a deferred move, and the auditor may be on.
func (e *EntityQuery) fillByID(id ID, view unsafe.Pointer) bool {
	q, w := e.query, e.query.world
	if !e.matches(w.ArchetypeOf(id)) {
		return false
	}
	for _, f := range q.fields {
		switch c, field := f.Component, unsafe.Add(view, f.Offset); {
		case c == nil:
			*(*ID)(field) = id
		case f.Write:
			*(*unsafe.Pointer)(field) = w.Write(c, id)
		default:
			value := w.Read(c, id)
			if *(*unsafe.Pointer)(field) = value; value != nil && w.auditor.enabled && audited(c) {
				w.auditor.lend(c, readInHandler, q, id)
			}
		}
	}
	return true
}

// matches is [Query.matches], remembered for each archetype.
func (e *EntityQuery) matches(a *Archetype) bool {
	if verdict := e.verdicts.get(a); verdict != nil {
		return *verdict
	}
	return e.judge(a)
}

func (e *EntityQuery) judge(a *Archetype) bool {
	verdict := e.query.matches(a)
	e.verdicts.put(&e.query.world.archetypes, a, &verdict)
	return verdict
}

// archetypeCache maps archetypes to values that can be computed again. The zero value is empty.
type archetypeCache[V any] struct {
	values      ptrmap.Map[V]
	collections uint64 // archetypeGraph.collections when the first of the values was put
}

func (c *archetypeCache[V]) get(a *Archetype) *V { return c.values.Get(ptrmap.Key(a)) }

// put adds a value. It first empties the cache if the graph has dropped archetypes since the last put, so that those do not pile up here.
func (c *archetypeCache[V]) put(g *archetypeGraph, a *Archetype, value *V) {
	if c.collections != g.collections {
		*c = archetypeCache[V]{collections: g.collections}
	}
	c.values.Put(ptrmap.Key(a), value)
}
