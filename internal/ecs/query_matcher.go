package ecs

import "slices"

// wideTags is the number of scene tags above which an archetype is called wide. A scene tag
// records one relation of the archetype's entities to a scene or a system; see [Scene].
const wideTags = 32

func (a *Archetype) wide() bool { return a.tags != nil && a.tags.count > wideTags }

// queryMatcher adds archetypes to the queries that they match.
//
// Matching an archetype visits the queries of each of its tags. An ordinary archetype is matched when it
// gets its first row. That would take quadratic time for an entity that joins n scenes one by one, since it
// passes through n archetypes and stays in none. So a wide archetype is lazy instead: it waits in a list
// that each query scans before it loops. Once the scans have cost as much as matching would, the archetype is matched.
type queryMatcher struct {
	archetypes *archetypeGraph
	lazy       []*Archetype // may still hold some that have been matched since the last scan
}

// add lets queries see an archetype that is getting rows. No loop over a query may be in progress.
func (m *queryMatcher) add(a *Archetype) {
	if a.matched || a.lazy {
		return
	}
	if g := m.archetypes; !a.used { // its first rows: list it among the archetypes that are in use
		a.used, g.used, g.usedSorted = true, append(g.used, a), false
	}
	if a.wide() {
		a.lazy, m.lazy = true, append(m.lazy, a)
	} else {
		m.match(a)
	}
}

// match adds an archetype to every query that it matches. For a lazy archetype this is safe during a loop:
// if the loop's query matches the archetype, the query found it before the loop began. It is taken out of that
// query's sorted list and put back in the same place, so the list ends up unchanged.
func (m *queryMatcher) match(a *Archetype) {
	a.stopBeingLazy()
	m.archetypes.weight -= a.weight() // its estimated memory, which matching raises
	a.matched = true
	m.archetypes.weight += a.weight()
	for tag := range a.tags.all() {
		if a.wide() { // newArchetype has already listed any other archetype under its tags
			tag.archetypes = append(tag.archetypes, a)
		}
		for _, q := range tag.queries {
			q.addIfMatches(a)
		}
	}
}

// stopBeingLazy takes the archetype out of the queries that found it by scanning.
func (a *Archetype) stopBeingLazy() {
	for _, q := range a.foundBy {
		q.archetypes = slices.DeleteFunc(q.archetypes, func(o *Archetype) bool { return o == a })
	}
	a.lazy, a.foundBy = false, nil
}

// scanLazy counts one scan of each lazy archetype, and returns those that stay lazy.
// It forgets the empty ones, and matches those that have had more scans than they have tags.
func (m *queryMatcher) scanLazy() []*Archetype {
	m.lazy = slices.DeleteFunc(m.lazy, func(a *Archetype) bool {
		switch a.scans++; {
		case a.matched: // it was matched since the last scan, and only has to leave the list
		case a.rows == 0:
			a.stopBeingLazy()
		case a.scans > a.tags.count:
			m.match(a)
		}
		return !a.lazy
	})
	return m.lazy
}

// refresh adds the lazy archetypes that match to the query's list. It is inlined, and there usually are none.
func (q *Query) refresh() {
	if len(q.world.matcher.lazy) > 0 {
		q.findLazy()
	}
}

func (q *Query) findLazy() {
	for _, a := range q.world.matcher.scanLazy() {
		if !q.closed && q.matches(a) && q.insert(a) {
			a.foundBy = append(a.foundBy, q)
		}
	}
}
