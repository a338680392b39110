package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Field is one slice of a view. A view is the user's struct of slices, which a query points at each batch in turn.
type Field struct {
	Component *ComponentInfo // nil for the slice of entity IDs
	Offset    uintptr        // of the slice in the view
	Write     bool           // handing out a batch counts as writing this component
	Optional  bool           // entities need not have the component
}

// Query is the list of archetypes behind one system.Cache. An archetype matches if its components
// fit the query and its tags put it in the query's system. Tags record which scenes and systems
// an archetype's entities belong to (see [Scene]), so a loop tests nothing for each entity.
//
// The queryMatcher keeps the list current. See query_batch.go for loops,
// query_changes.go for loops over what changed, query_hooks.go for OnEnter and OnLeave, and query_restore.go for restores.
type Query struct {
	// Diagnostic marks a query that only finds entities that break a requirement of the system.
	// [SystemMembership.Register] needs an entity to fit one of the system's other queries.
	Diagnostic bool

	world      *World
	archetypes []*Archetype // sorted by compareArchetypes; call refresh before reading it
	fields     []Field
	without    []*ComponentInfo
	system     *SystemMembership
	owner      *dispatch.Owner // the system that is blamed for failures in hooks and for undeclared writes
	name       string          // for messages
	closed     bool
	seq        uint64 // hooks run in the order in which their queries were made
	sceneIndex int    // its position in system.scene.entered.queries, the list of the scene's open queries

	completed [changeFilters]changeScan // by filter, the last loop over what changed that ran to its end
	current   changeScan                // the last such loop that began
	restores  restoreTracking

	observer *Observer // the handler that the query serves, if it is an EntityQuery's

	hooks Hooks
	// onEnterRan holds the ID.Index of each entity whose latest hook was OnEnter, so that OnEnter and OnLeave alternate.
	onEnterRan bitset.Set
}

// NewQuery returns an open query for the system's entities that have
// the components of the required fields, and none of those in without.
func (m *SystemMembership) NewQuery(owner *dispatch.Owner, name string, fields []Field, without []*ComponentInfo) *Query {
	w := m.scene.world
	q := &Query{world: w, fields: fields, without: without, system: m, owner: owner, name: name, closed: true, seq: w.scenes.nextSeq()}
	q.restores.handled = w.storage.restores
	q.Open()
	return q
}

// EmptyQuery returns a query that belongs to no system and is always empty. It must not be opened.
func EmptyQuery(w *World) *Query { return &Query{world: w, closed: true} }

// Open fills a closed query with the archetypes that match. It runs no hooks.
func (q *Query) Open() {
	if !q.closed {
		return
	}
	q.closed, q.sceneIndex = false, len(q.system.scene.entered.queries)
	for _, tag := range [...]*sceneTag{q.system.scene.entered, q.system.registered} { // every match has one of these
		tag.queries = append(tag.queries, q)
		for _, a := range tag.archetypes {
			if a.matched {
				q.addIfMatches(a)
			}
		}
	}
}

// Close empties the query until it is opened again. It runs no hooks.
func (q *Query) Close() {
	if q.closed {
		return
	}
	registered, entered := q.system.registered, q.system.scene.entered
	registered.queries = slices.DeleteFunc(registered.queries, func(o *Query) bool { return o == q })
	// The scene's list can be long and its order is free, so the last query takes this one's place.
	last := len(entered.queries) - 1
	moved := entered.queries[last]
	entered.queries[q.sceneIndex], moved.sceneIndex = moved, q.sceneIndex
	entered.queries = slices.Delete(entered.queries, last, last+1)
	if q.hooks.present() {
		q.addToHookCounts(-1)
	}
	q.archetypes, q.closed, q.restores.interrupted = nil, true, true
	q.system.registerEdge = new(edgeKey) // Register's cached results may have relied on this query
}

// addIfMatches offers the query an archetype whose matched flag is set.
func (q *Query) addIfMatches(a *Archetype) {
	if q.matches(a) && q.insert(a) && q.hooks.present() {
		a.addToHookCount(1)
	}
}

// insert adds an archetype to the list, and reports whether it was absent.
func (q *Query) insert(a *Archetype) bool {
	i, found := slices.BinarySearchFunc(q.archetypes, a, compareArchetypes)
	if !found {
		q.archetypes = slices.Insert(q.archetypes, i, a)
	}
	return !found
}

func (q *Query) matches(a *Archetype) bool { return q.fits(a) && q.system.includes(a) }

// fits reports whether an archetype has the right components, whatever its tags.
func (q *Query) fits(a *Archetype) bool {
	return !slices.ContainsFunc(q.fields, a.lacks) && !slices.ContainsFunc(q.without, a.Has)
}

// lacks reports whether a field requires a component that the archetype does not have.
func (a *Archetype) lacks(f Field) bool {
	return f.Component != nil && !f.Optional && !a.Has(f.Component)
}

// whyUnfit lists the reasons why fits is false.
func (q *Query) whyUnfit(a *Archetype) (reasons []string) {
	for _, f := range q.fields {
		if a.lacks(f) {
			reasons = append(reasons, "needs "+f.Component.name)
		}
	}
	for _, c := range q.without {
		if a.Has(c) {
			reasons = append(reasons, "excludes "+c.name)
		}
	}
	return reasons
}

// Has reports whether an entity belongs in the query. Unlike a loop, it counts deferred changes.
func (q *Query) Has(id ID) bool {
	return !q.closed && q.world.entities.Alive(id) && q.matches(q.world.ArchetypeOf(id))
}

// Len is the number of entities that a loop would meet.
func (q *Query) Len() (n int) {
	// A parallel loop must not refresh, since other goroutines read the lists that refresh writes. So the lazy
	// archetypes, which the queryMatcher has not yet added to queries, are counted from the matcher's list instead.
	if !q.world.dispatcher.Parallel() {
		q.refresh()
	}
	for _, a := range q.archetypes {
		if a.matched {
			n += a.visibleRows()
		}
	}
	for _, a := range q.world.matcher.lazy {
		if a.lazy && !q.closed && q.matches(a) {
			n += a.rows
		}
	}
	return n
}
