package ecs

import (
	"cmp"
	"slices"
)

// note says that an entity may have entered or left a query. The query's hooks run if it has.
type note struct {
	query *Query
	id    ID
}

// manyHooks is the number of hooked queries above which a move looks for those that it affects.
const manyHooks = 64

// countHooks tells the query's tables that it has gained its first hook, or lost its last.
func (q *Query) countHooks(change int) {
	for _, t := range q.tables {
		if t.listed {
			t.countHooks(change)
		}
	}
}

func (t *Archetype) countHooks(change int) { t.hooks, t.hooked = t.hooks+change, nil }

func creationOrder(a, b *Query) int { return cmp.Compare(a.seq, b.seq) }

// hookedQueries returns the queries with hooks that match a table, oldest first. The slice is never edited.
func (w *World) hookedQueries(t *Archetype) []*Query {
	if t.hooked == nil && t.hooks > 0 {
		w.findHooked(t)
	}
	return t.hooked
}

func (w *World) findHooked(t *Archetype) {
	if t.waiting {
		w.list(t)
	}
	hooked := make([]*Query, 0, t.hooks)
	for tag := range t.tags.all() {
		for _, q := range tag.queries {
			if q.hooks.present() && q.matches(t) {
				hooked = append(hooked, q)
			}
		}
	}
	slices.SortFunc(hooked, creationOrder)
	t.hooked = slices.Compact(hooked)
}

// note notes an entity for every hooked query of a table.
func (w *World) note(t *Archetype, id ID) {
	for _, q := range w.hookedQueries(t) {
		w.notes = append(w.notes, note{q, id})
		w.hub.RequestFlush()
	}
}

// noteMove notes an entity for the queries of the table that it left, and then of the one that it came to.
// If those are many and only its tags changed, it visits just the queries of the tags that differ.
func (w *World) noteMove(from, to *Archetype, id ID) {
	few := from.hooks+to.hooks <= manyHooks && !from.wide() && !to.wide()
	if few || !slices.Equal(from.components, to.components) {
		w.note(from, id)
		w.note(to, id)
		return
	}
	affected := w.affected[:0]
	from.tags.diff(to.tags, func(tag *ComponentInfo) {
		if tag.role != nil {
			tag = tag.role.registered // an excluded tag has no list of its own
		}
		for _, q := range tag.queries {
			if q.hooks.present() && q.matches(from) != q.matches(to) {
				affected = append(affected, q)
			}
		}
	})
	slices.SortFunc(affected, creationOrder)
	affected = slices.Compact(affected)
	for _, t := range [...]*Archetype{from, to} {
		for _, q := range affected {
			if q.role.admits(t) {
				w.notes = append(w.notes, note{q, id})
				w.hub.RequestFlush()
			}
		}
	}
	clear(affected)
	w.affected = affected
}
