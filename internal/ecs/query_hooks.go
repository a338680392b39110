package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// Hooks are a query's OnEnter and OnLeave functions. The hookQueue decides when they run.
type Hooks struct{ onEnter, onLeave []func(ID) }

// Len is the number of functions.
func (h *Hooks) Len() int { return len(h.onEnter) + len(h.onLeave) }

// HasOnEnter reports whether there is any OnEnter function.
func (h *Hooks) HasOnEnter() bool { return len(h.onEnter) > 0 }

func (h *Hooks) present() bool { return h.Len() > 0 }

// Hooks returns the query's functions, so that a restore can put them back with SetHooks.
func (q *Query) Hooks() Hooks {
	return Hooks{slices.Clip(q.hooks.onEnter), slices.Clip(q.hooks.onLeave)}
}

// SetHooks replaces the query's functions. It runs none of them.
func (q *Query) SetHooks(h Hooks) {
	had := q.hooks.present()
	if q.hooks = h; had == h.present() {
		return
	}
	q.ResetOnEnter()
	if had {
		q.addToHookCounts(-1)
	} else {
		q.addToHookCounts(1)
	}
}

// OnEnter has f called for each entity that comes into the query, and for those that are in it already.
func (q *Query) OnEnter(f func(ID)) {
	if q.addHook(&q.hooks.onEnter, f) {
		return
	}
	// The query's earlier hooks have already run for its present entities, so only f is called for them.
	q.EachID(func(id ID) {
		if q.onEnterRan.Has(entity.IndexOf(id)) && !q.world.dispatcher.Muted() {
			q.world.dispatcher.Call(q.owner, func() { f(id) })
		}
	})
}

// OnLeave has f called for each entity that leaves the query.
func (q *Query) OnLeave(f func(ID)) { q.addHook(&q.hooks.onLeave, f) }

// addHook appends f to one of the query's lists, and reports whether it is the query's
// first hook. If it is, the entities that are in the query now count as entering it.
func (q *Query) addHook(list *[]func(ID), f func(ID)) (first bool) {
	first = !q.hooks.present()
	if *list = append(*list, f); first {
		q.addToHookCounts(1)
		q.RunOnEnter()
	}
	return first
}

// addToHookCounts tells the query's archetypes that it has gained its first hook, or lost its last.
func (q *Query) addToHookCounts(change int) {
	for _, a := range q.archetypes {
		if a.matched { // queryMatcher.match counts this query for the others
			a.addToHookCount(change)
		}
	}
}

func (a *Archetype) addToHookCount(change int) {
	a.hookCount, a.hookedQueries = a.hookCount+change, nil
}

// ResetOnEnter forgets for which entities OnEnter has run, so that RunOnEnter runs it for all.
func (q *Query) ResetOnEnter() {
	clear(q.onEnterRan)
	q.restores.interrupted = true
}

// RunOnEnter queues OnEnter for those of the query's entities for which it has not run, and flushes.
func (q *Query) RunOnEnter() {
	if q.hooks.present() {
		q.EachID(func(id ID) { q.world.hooks.queued = append(q.world.hooks.queued, hookCheck{query: q, id: id}) })
		q.world.dispatcher.RequestFlush()
		q.world.Flush()
	}
}

// EachID visits the entities that a loop would meet.
func (q *Query) EachID(visit func(ID)) {
	defer q.world.dispatcher.Leave(q.world.dispatcher.Enter())
	cursor := q.Cursor()
	for b := cursor.Next(); !b.Empty(); b = cursor.Next() {
		for _, id := range b.IDs() {
			visit(id)
		}
	}
}

// runHooks runs OnEnter for an entity that is in the query, or OnLeave for one that is not,
// unless that hook was the last to run for the entity.
func (q *Query) runHooks(id ID, inQuery bool) {
	if q.onEnterRan.Has(entity.IndexOf(id)) == inQuery || q.closed || !q.hooks.present() {
		return
	}
	q.onEnterRan.Put(entity.IndexOf(id), inQuery)
	hooks := q.hooks.onLeave
	if inQuery {
		hooks = q.hooks.onEnter
	}
	for _, f := range hooks {
		if dispatcher := q.world.dispatcher; dispatcher.Err() == nil && !dispatcher.Muted() {
			dispatcher.Call(q.owner, func() { f(id) })
		}
	}
}
