package ecs

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// archetypeGraph finds or creates the archetype for each signature. Each archetype caches
// where a structural change leads from it, as an edge, so a repeated change costs one lookup.
//
// A signature is a list of components, a set of tags that say which scenes and
// systems the entities belong to, and a flag, linked, for entities that are or were in a parent-child hierarchy.
type archetypeGraph struct {
	dispatcher *dispatch.Dispatcher
	byHash     map[uint64][]*Archetype
	linkEdge   edgeKey

	// used lists the archetypes that have had a row. It leaves out those that
	// were only passed through on the way from one component to the next.
	used       []*Archetype
	usedSorted bool

	weight     int // an estimate of the memory of all archetypes; see Archetype.weight
	keptWeight int // the weight just after the last call of collect

	collections uint64 // how often collect has been called
}

// edgeKey identifies one structural change, such as adding a certain component, by its address. Its value is unused.
type edgeKey byte

// edge returns the cached result of a change to the archetype, or nil.
func (a *Archetype) edge(change *edgeKey) *Archetype { return a.edges.Get(ptrmap.Key(change)) }

// setEdge caches the result of a change to the archetype, and returns it.
func (a *Archetype) setEdge(change *edgeKey, to *Archetype) *Archetype {
	a.edges.Put(ptrmap.Key(change), to)
	return to
}

// follow returns the result of a change to the archetype. It calls find only if that is not cached.
func (a *Archetype) follow(change *edgeKey, find func() *Archetype) *Archetype {
	if to := a.edge(change); to != nil {
		return to
	}
	return a.setEdge(change, find())
}

// with returns the archetype that also has c, and any component that the engine derives from c.
// It returns nil if a has a component that cannot be combined with c; see Derive.
func (g *archetypeGraph) with(a *Archetype, c *ComponentInfo) *Archetype {
	return a.follow(&c.addEdge, func() *Archetype {
		components := append(slices.Clone(a.components), c)
		if c.implies != nil {
			if a.Has(c.excludes) {
				return nil
			}
			components = append(components, c.implies)
		}
		return g.find(signature{canonical(components), a.tags, a.linked})
	})
}

// without returns the archetype that lacks c, and any component that the engine derives from c.
func (g *archetypeGraph) without(a *Archetype, c *ComponentInfo) *Archetype {
	components := slices.DeleteFunc(slices.Clone(a.components), func(o *ComponentInfo) bool { return o == c || o == c.implies })
	return g.find(signature{components, a.tags, a.linked})
}

// linked returns the counterpart of an archetype for entities in a hierarchy.
func (g *archetypeGraph) linked(a *Archetype) *Archetype {
	return a.follow(&g.linkEdge, func() *Archetype { return g.find(signature{a.components, a.tags, true}) })
}

// retagged returns the archetype that differs from a only in its tags.
func (g *archetypeGraph) retagged(a *Archetype, tags *tagSet) *Archetype {
	return g.find(signature{a.components, tags, a.linked})
}

// canonical sorts components in place, and drops repeats.
func canonical(components []*ComponentInfo) []*ComponentInfo {
	slices.SortFunc(components, compareComponents)
	return slices.Compact(components)
}

// linkedHash is what being linked adds to an archetype's hash, and so to the game's.
var linkedHash = xxhash.Sum64String("linked")

// find returns the archetype with a signature, which it creates if need be.
func (g *archetypeGraph) find(s signature) *Archetype {
	hash := s.tags.summary().hash
	for _, c := range s.components {
		hash += c.hash
	}
	if s.linked {
		hash += linkedHash
	}
	// By the hash alone, all the scenes that have ever had one name would share a bucket.
	bucket := hash + s.tags.summary().tiebreak
	for _, a := range g.byHash[bucket] {
		if a.linked == s.linked && slices.Equal(a.components, s.components) && a.tags.compare(s.tags) == 0 {
			return a
		}
	}
	a := newArchetype(s, hash)
	g.byHash[bucket] = append(g.byHash[bucket], a)
	g.weight += a.weight()
	g.dispatcher.RequestFlush() // the flush checks whether a collection is due
	return a
}

func newArchetype(s signature, hash uint64) *Archetype {
	a := &Archetype{tail: &noPage, signature: s, hash: hash}
	if a.wide() {
		a.hookCount = 1
	} else {
		for tag := range s.tags.all() {
			tag.archetypes = append(tag.archetypes, a)
		}
	}
	for _, c := range s.components {
		a.slowMoves = a.slowMoves || c.Size > 0 && !c.Small
		if c.derived {
			a.derived = c
		}
	}
	a.tracksDirty = a.linked || a.derived != nil
	a.slowMoves = a.slowMoves || a.tracksDirty
	return a
}

// sorted returns the archetypes that have had a row, in canonical order. Some may be empty now.
func (g *archetypeGraph) sorted() []*Archetype {
	if !g.usedSorted {
		slices.SortFunc(g.used, compareArchetypes)
		g.usedSorted = true
	}
	return g.used
}

// Empty archetypes pile up: each removed scene leaves some, and so does each step of a long series
// of registrations. They are kept for reuse until they outweigh the rest, and then dropped all together.

const (
	// baseWeight is the weight of an archetype with no components or tags, each of which adds one.
	baseWeight = 20
	// spareWeight is the weight of empty archetypes that is always tolerated: about 10,000 ordinary ones.
	spareWeight = 256 << 10
	// abandonedWeight is added for an archetype of a removed scene, to bring its collection nearer.
	abandonedWeight = 256
)

// weight estimates the memory that an archetype takes without its rows.
//
// Its tags count in full once it is matched with queries, since each tag and its queries then list the archetype. Until
// then its tag set is shared, and counts only so that a run of wide archetypes (those with many tags) is collected early.
func (a *Archetype) weight() int {
	tags := a.tags.summary().count
	if !a.matched {
		tags = min(tags, 256)
	}
	return baseWeight + len(a.components) + tags
}

func (g *archetypeGraph) needsCollection() bool { return g.weight > g.keptWeight*2+spareWeight }

// collect drops every empty archetype, and every edge, since any edge could lead to one.
// The caller must discard the spawn plans for the same reason.
func (g *archetypeGraph) collect(storage *Storage, matcher *queryMatcher) {
	matcher.scanLazy() // takes the empty lazy archetypes out of their queries
	g.weight = 0
	g.collections++
	collected := func(a *Archetype) bool { return a.collected }
	staleTags := map[*sceneTag]struct{}{}
	for hash, bucket := range g.byHash {
		for _, a := range bucket {
			if a.edges, a.collected = (ptrmap.Map[Archetype]{}), a.rows == 0; !a.collected {
				g.weight += a.weight()
				continue
			}
			storage.releasePages(a, 0)
			if a.matched || !a.wide() { // otherwise no tag lists it
				for tag := range a.tags.all() {
					staleTags[tag] = struct{}{}
				}
			}
		}
		if g.byHash[hash] = slices.DeleteFunc(bucket, collected); len(g.byHash[hash]) == 0 {
			delete(g.byHash, hash)
		}
	}
	for tag := range staleTags {
		tag.archetypes = slices.DeleteFunc(tag.archetypes, collected)
		for _, q := range tag.queries {
			q.archetypes = slices.DeleteFunc(q.archetypes, collected)
		}
	}
	g.used, g.keptWeight = slices.DeleteFunc(g.used, collected), g.weight
}
