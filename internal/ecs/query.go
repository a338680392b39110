package ecs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/internal/event/dispatch"
)

// Field is one slice of a cache's view.
type Field struct {
	Component *ComponentInfo // nil for the entities' IDs
	Offset    uintptr
	Write     bool
	Optional  bool
}

// Query is the list of tables behind one cache.
type Query struct {
	// Diagnostic marks a query that looks for mistakes. Fitting it does not let an entity be registered.
	Diagnostic bool

	world   *World
	tables  []*Archetype // in canonical order; call refresh before reading it
	fields  []Field
	without []*ComponentInfo
	role    *SystemMembership
	owner   *dispatch.Owner
	name    string
	closed  bool
	seq     uint64 // hooks run in the order in which their queries were made

	enteredIndex int // its place among the queries of its scene's entered tag

	asked  [subjects]ask // the last complete loop over what changed
	asking ask           // the last one begun
	hooks  Hooks
	told   bitset // the entities whose last hook was OnEnter; so the two always alternate
}

// NewQuery returns a query for the role's entities that have the fields and lack the other kinds.
func (r *SystemMembership) NewQuery(owner *dispatch.Owner, name string, fields []Field, without []*ComponentInfo) *Query {
	q := &Query{world: r.home.world, fields: fields, without: without, role: r, owner: owner, name: name}
	q.world.created++
	q.seq = q.world.created
	q.closed = true
	q.Open()
	return q
}

// Open fills a closed query with the entities that match. It runs no hooks.
func (q *Query) Open() {
	if !q.closed {
		return
	}
	q.closed, q.enteredIndex = false, len(q.role.home.entered.queries)
	for _, tag := range q.tags() {
		tag.queries = append(tag.queries, q)
		for _, t := range tag.tables {
			if t.listed {
				q.consider(t)
			}
		}
	}
}

func (q *Query) tags() [2]*ComponentInfo {
	return [2]*ComponentInfo{q.role.home.entered, q.role.registered}
}

// Close empties the query. It runs no hooks.
func (q *Query) Close() {
	if q.closed {
		return
	}
	registered, entered := q.role.registered, q.role.home.entered
	registered.queries = slices.DeleteFunc(registered.queries, func(o *Query) bool { return o == q })
	last := len(entered.queries) - 1 // this list is as long as the scene is large, and its order is free
	moved := entered.queries[last]
	entered.queries[q.enteredIndex], moved.enteredIndex = moved, q.enteredIndex
	entered.queries = slices.Delete(entered.queries, last, last+1)
	if q.hooks.present() {
		q.countHooks(-1)
	}
	q.tables, q.closed = nil, true
	q.role.fits = new(bool)
}

// consider adds a listed table to the query, if it matches.
func (q *Query) consider(t *Archetype) {
	if q.matches(t) && q.insert(t) && q.hooks.present() {
		t.countHooks(1)
	}
}

// insert adds a table to the query, and reports whether it was absent.
func (q *Query) insert(t *Archetype) bool {
	i, found := slices.BinarySearchFunc(q.tables, t, (*Archetype).compare)
	if !found {
		q.tables = slices.Insert(q.tables, i, t)
	}
	return !found
}

func (q *Query) matches(t *Archetype) bool { return q.fits(t) && q.role.admits(t) }

func (f *Field) missingFrom(t *Archetype) bool {
	return f.Component != nil && !f.Optional && !t.has(f.Component)
}

func (q *Query) fits(t *Archetype) bool {
	for i := range q.fields {
		if q.fields[i].missingFrom(t) {
			return false
		}
	}
	return !slices.ContainsFunc(q.without, t.has)
}

// misfit lists the reasons why the query does not fit a table.
func (q *Query) misfit(t *Archetype) (reasons []string) {
	for _, f := range q.fields {
		if f.missingFrom(t) {
			reasons = append(reasons, "needs "+f.Component.name)
		}
	}
	for _, k := range q.without {
		if t.has(k) {
			reasons = append(reasons, "excludes "+k.name)
		}
	}
	return reasons
}

// misfits says why none of the queries fits a table. It leaves out one that has all the reasons of an earlier one.
func misfits(queries []*Query, t *Archetype) string {
	var said [][]string
	var lines []string
	for _, q := range queries {
		if q.Diagnostic {
			continue
		}
		reasons := q.misfit(t)
		further := func(reason string) bool { return !slices.Contains(reasons, reason) }
		if !slices.ContainsFunc(said, func(earlier []string) bool { return !slices.ContainsFunc(earlier, further) }) {
			said, lines = append(said, reasons), append(lines, fmt.Sprintf("%s %s", q.name, strings.Join(reasons, " and ")))
		}
	}
	return strings.Join(lines, "; ")
}

// Has reports whether an entity belongs in the query, counting changes that still wait.
func (q *Query) Has(id ID) bool {
	return !q.closed && q.world.Alive(id) && q.matches(q.world.tableOf(id))
}

// Len is the number of entities that a loop would meet.
func (q *Query) Len() (n int) {
	if !q.world.hub.Parallel() { // other goroutines may be reading what refresh writes
		q.refresh()
	}
	for _, t := range q.tables {
		if t.listed {
			n += t.n - t.hidden
		}
	}
	for _, t := range q.world.unlisted {
		if t.waiting && !q.closed && q.matches(t) {
			n += t.n
		}
	}
	return n
}

// EmptyQuery returns a query that is always empty.
func (w *World) EmptyQuery() *Query { return &Query{world: w, closed: true} }
