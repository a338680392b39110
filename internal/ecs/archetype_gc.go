package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/base/ptrmap"
)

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
// Its tags count in full once it is matched, since each tag and its queries then list the archetype.
// Until then its tag set is shared, and counts only so that a run of wide archetypes is collected early.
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
