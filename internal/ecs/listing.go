package ecs

import "slices"

// Listing a table inserts it in every query that matches it, which takes time for each of its tags.
// An ordinary table is listed when it gets its first row. A wide one is not, since an entity that
// joins n scenes passes through n of them and stays in none. It waits in World.unlisted instead, where each
// query looks before it reads. Once those looks have cost as much as listing would, the table is listed.

// wideTags is the number of scene tags above which a table is wide.
const wideTags = 32

// tableLists holds the tables that have had a row. Those that are only
// passed through, on the way from one component to the next, are not among them.
type tableLists struct {
	used       []*Archetype
	usedSorted bool
	unlisted   []*Archetype // the wide tables that are waiting, and some that have been listed since
}

// listing is how far a table is known to queries.
type listing struct {
	used    bool     // it is in World.used
	waiting bool     // it is in World.unlisted
	listed  bool     // every query that matches it has it
	looks   int      // how often it has been looked at while waiting
	readers []*Query // the queries that have it while it waits
}

// usedTables returns the tables that have had a row, in canonical order.
func (w *World) usedTables() []*Archetype {
	if !w.usedSorted {
		slices.SortFunc(w.used, (*Archetype).compare)
		w.usedSorted = true
	}
	return w.used
}

// expose lets queries see a table that is getting rows. No loop may be in progress.
func (w *World) expose(t *Archetype) {
	if t.listed || t.waiting {
		return
	}
	if !t.used {
		t.used, w.used, w.usedSorted = true, append(w.used, t), false
	}
	if t.wide() {
		t.waiting, w.unlisted = true, append(w.unlisted, t)
	} else {
		w.list(t)
	}
}

// list gives a table to every query that matches it. For a waiting
// table that is safe during a loop, whose query has the table already.
func (w *World) list(t *Archetype) {
	t.stopWaiting()
	w.weight -= t.weight()
	t.listed = true
	w.weight += t.weight()
	for tag := range t.tags.all() {
		if t.wide() {
			tag.tables = append(tag.tables, t)
		}
		for _, q := range tag.queries {
			q.consider(t)
		}
	}
}

func (t *Archetype) stopWaiting() {
	for _, q := range t.readers {
		q.tables = slices.DeleteFunc(q.tables, func(o *Archetype) bool { return o == t })
	}
	t.waiting, t.readers = false, nil
}

// stillUnlisted counts a look at each waiting table, and returns those that
// go on waiting. It lists the ones that are due, and forgets the empty ones.
func (w *World) stillUnlisted() []*Archetype {
	w.unlisted = slices.DeleteFunc(w.unlisted, func(t *Archetype) bool {
		switch t.looks++; {
		case t.listed:
		case t.n == 0:
			t.stopWaiting()
		case t.looks > t.tags.count:
			w.list(t)
		}
		return !t.waiting
	})
	return w.unlisted
}

// refresh must be called before a query's tables are read.
func (q *Query) refresh() {
	if len(q.world.unlisted) > 0 {
		q.addUnlisted()
	}
}

func (q *Query) addUnlisted() {
	for _, t := range q.world.stillUnlisted() {
		if !q.closed && q.matches(t) && q.insert(t) {
			t.readers = append(t.readers, q)
		}
	}
}
