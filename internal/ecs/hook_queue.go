package ecs

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// hookQueue collects the entities that may have entered or left a query with hooks (OnEnter and OnLeave functions).
// It runs those hooks during the flush, when the world applies its deferred structural changes.
// It need not be exact: an entry for an entity that neither entered nor left the query runs nothing.
// Removals do not come here, since their OnLeave must run while the components can be read; see remover.
type hookQueue struct {
	dispatcher *dispatch.Dispatcher
	entities   *entityindex.Index
	storage    *Storage
	matcher    *queryMatcher

	queued   []hookCheck
	affected []*Query // scratch space for queueMove
}

// hookCheck asks for a query's hooks to be run if an entity has entered or left it.
type hookCheck struct {
	query *Query
	id    ID
	// matched is an archetype that is known to match the query, or nil. If the entity
	// is there when the check runs, as a new one nearly always is, the query need not test it.
	matched *Archetype
}

// manyHooks is the number of queries with hooks above which a move works out which of them it affects.
const manyHooks = 64

// oldestFirst sorts queries in the order in which their hooks run, and drops repeats.
func oldestFirst(queries []*Query) []*Query {
	slices.SortFunc(queries, func(a, b *Query) int { return cmp.Compare(a.seq, b.seq) })
	return slices.Compact(queries)
}

// queriesOf returns the queries with hooks that match an archetype, oldest first.
// The slice is never edited, so hooks may open and close queries during a loop over it.
func (h *hookQueue) queriesOf(a *Archetype) []*Query {
	if a.hookedQueries != nil || a.hookCount == 0 {
		return a.hookedQueries
	}
	if a.lazy { // not yet matched with queries (see queryMatcher), so nothing would reset its cached list
		h.matcher.match(a)
	}
	queries := make([]*Query, 0, a.hookCount)
	for tag := range a.tags.all() {
		for _, q := range tag.queries {
			if q.hooks.present() && q.matches(a) {
				queries = append(queries, q)
			}
		}
	}
	a.hookedQueries = oldestFirst(queries)
	return a.hookedQueries
}

func (h *hookQueue) queue(check hookCheck) {
	h.queued = append(h.queued, check)
	h.dispatcher.RequestFlush()
}

// queueAll queues an entity for every query with hooks that matches an archetype.
func (h *hookQueue) queueAll(id ID, a *Archetype) {
	for _, q := range h.queriesOf(a) {
		h.queue(hookCheck{q, id, a})
	}
}

// queueMove queues an entity for the queries of the archetype that it left, and then for those of its new one.
//
// An entity in many scenes has many such queries, and joining one more scene affects few of them. So if the
// archetypes have many hooks or many tags (a tag is membership of a scene or a system), and only the tags
// changed, it queues just the queries of the tags that differ.
func (h *hookQueue) queueMove(id ID, from, to *Archetype) {
	few := from.hookCount+to.hookCount <= manyHooks && !from.wide() && !to.wide()
	if few || !slices.Equal(from.components, to.components) {
		h.queueAll(id, from)
		h.queueAll(id, to)
		return
	}
	affected := h.affected[:0]
	diffTags(from.tags, to.tags, nil, nil, func(tag *sceneTag) {
		// A system has two tags, one for entities registered with it and one for those excluded from it.
		// Only the first lists the system's queries.
		if tag.system != nil {
			tag = tag.system.registered
		}
		for _, q := range tag.queries {
			if q.hooks.present() && q.matches(from) != q.matches(to) {
				affected = append(affected, q)
			}
		}
	})
	affected = oldestFirst(affected)
	for _, a := range [...]*Archetype{from, to} {
		for _, q := range affected {
			if q.system.includes(a) { // the components are the same in both, so membership alone decides
				h.queue(hookCheck{query: q, id: id})
			}
		}
	}
	clear(affected)
	h.affected = affected
}

// run works through the queue. The dispatcher counts it as a running handler, so the structural changes that hooks make are deferred.
//
// If a hook defers a move of an entity that is still queued, that entity's checks wait for the next round
// of the flush, since a later hook could undo the move. But a later hook may also remove the entity, and its
// skipped checks must then run in this round, before its ID's index is reused. So the skipped checks are walked
// again until a pass runs none.
func (h *hookQueue) run() {
	defer h.dispatcher.Leave(h.dispatcher.Enter())
	for progress := true; progress; {
		progress = false
		waiting := 0
		for i := 0; i < len(h.queued); i++ { // hooks may append
			check := h.queued[i]
			inQuery := false
			if h.entities.Alive(check.id) {
				loc := h.entities.Loc(entity.IndexOf(check.id))
				if loc&deferredBit != 0 {
					h.queued[waiting] = check
					waiting++
					continue
				}
				inQuery = h.storage.PageAt(loc).archetype == check.matched || check.query.Has(check.id)
			}
			check.query.runHooks(check.id, inQuery)
			progress = true
		}
		clear(h.queued[waiting:])
		h.queued = h.queued[:waiting]
	}
	if len(h.queued) == 0 && cap(h.queued) > maxKeptChecks {
		h.queued = nil
	}
}

// maxKeptChecks is the capacity above which an empty queue gives up its array, which loading a large scene can make huge.
const maxKeptChecks = 1 << 17
