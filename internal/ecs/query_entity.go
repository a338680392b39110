package ecs

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// EntityQuery is a [Query] that hands out one entity at a time, by its ID, for the handlers of events that are aimed
// at entities. Its view, the struct that it fills for the handler, has a pointer for each
// component where a Query's has a slice, and an ID in place of the slice of IDs.
type EntityQuery struct {
	query      *Query
	matchCache archetypeCache[bool] // whether each archetype matches, which never changes
}

// NewEntityQuery wraps a query that is used for nothing else.
func NewEntityQuery(q *Query) *EntityQuery { return &EntityQuery{query: q} }

// Valid reports false for a query made from [EmptyQuery], which stands in for one whose type was refused. Only a valid query may be filled.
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
	e.FillUnchecked(id, view)
	return true
}

// FillUnchecked is Fill for an entity that is known to match, and to have no deferred move. The auditor, which
// catches in tests the writes that change tracking misses, must be off.
func (e *EntityQuery) FillUnchecked(id ID, view unsafe.Pointer) {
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
	if match := e.matchCache.get(a); match != nil {
		return *match
	}
	return e.matchAndCache(a)
}

// matchAndCache is the slow path of matches.
func (e *EntityQuery) matchAndCache(a *Archetype) bool {
	match := e.query.matches(a)
	e.matchCache.put(&e.query.world.archetypes, a, &match)
	return match
}
