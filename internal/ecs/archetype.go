package ecs

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"weak"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// signature is what all the entities of one archetype have in common.
type signature struct {
	components []*ComponentInfo // in canonical order (see sortKey); never edited, since archetypes share the slice
	tags       *tagSet          // which scene owns the entities, and which scenes and systems they are in
	// linked means that the entities are or were in a parent-child hierarchy. Keeping them apart
	// lets transform propagation compute all other entities in place, a page at a time.
	linked bool
}

// Archetype holds the entities that have one signature, as dense rows spread over pages.
// The archetypeGraph creates archetypes, and [Storage] manages their pages and rows.
type Archetype struct {
	tail *Page // the page of the last row; noPage before the first row is added
	rows int
	// hiddenRows counts the rows at the end that were spawned since the command buffer was last flushed.
	// Queries do not see them yet.
	hiddenRows int
	spawnRound uint64 // the command buffer's round in which hiddenRows last grew
	arrivedAt  uint64 // the last epoch (time of the change-detection clock) in which an entity took one of its rows
	// hookCount is the number of matching queries that have OnEnter or OnLeave hooks. A wide archetype, one with more than
	// wideTags tags, counts one extra: it may have rows before it is matched, and zero would send it down the paths that skip hooks.
	hookCount   int
	tracksDirty bool // it is linked or has a derived component, so its pages have DirtyRows
	slowMoves   bool // it tracks dirty rows or has a component that is not layout.Type.Small, so a move needs the slow path
	used        bool // it is in archetypeGraph.used
	collected   bool // the graph has dropped it; only snapshots still refer to it

	pages      []*Page
	freshPages []Page                // allocated together with earlier pages, and not yet used
	sparePages sync.Pool             // full-sized pages that it gave up
	edges      ptrmap.Map[Archetype] // the archetype that each structural change leads to, by the address of its edgeKey

	signature
	derived *ComponentInfo // the component that the engine computes (GlobalTransform), or nil; see Derive
	hash    uint64         // the sum of the hashes of the names in the signature

	// These say whether queries know of the archetype; see queryMatcher. Until its first row it is neither matched nor lazy.
	matched bool     // it is in the list of every open query that it matches
	lazy    bool     // it waits in queryMatcher.lazy
	scans   int      // how often queryMatcher.lazy has been scanned while the archetype waited
	foundBy []*Query // the queries that took the archetype from queryMatcher.lazy

	hookedQueries []*Query // cached by hookQueue.queriesOf; nil if stale

	restoredIn     uint64                               // the value of Storage.restores in the latest restore that had rows for the archetype
	swaps          rowSwaps                             // what the latest restore did to its rows
	snapshotCaches []weak.Pointer[layout.SnapshotCache] // by position in components; set for those with slices or maps
}

// compareArchetypes is the canonical order, in which queries, snapshots and hashes visit archetypes.
// It depends only on the names in their signatures, so the order of their creation cannot affect the simulation.
func compareArchetypes(a, b *Archetype) int {
	if a.hash != b.hash || a == b {
		return cmp.Compare(a.hash, b.hash)
	}
	return cmp.Or(slices.CompareFunc(a.components, b.components, compareComponents), a.tags.compare(b.tags))
}

// Has reports whether the archetype has a component.
func (a *Archetype) Has(c *ComponentInfo) bool { return slices.Contains(a.components, c) }

// Types lists the types of the archetype's components.
func (a *Archetype) Types() []reflect.Type { return typesOf(a.components) }

// OwnerName returns the name of the scene that owns the archetype's entities, or "" if the game does.
func (a *Archetype) OwnerName() string {
	if scene := a.tags.summary().owner; scene != nil {
		return scene.name
	}
	return ""
}

// tailIsFull reports whether the archetype needs [Storage.nextPage] before it can take another row.
func (a *Archetype) tailIsFull() bool { return a.rows-a.tail.firstRow == len(a.tail.ids) }

// end returns the page and the row just past the last entity.
func (a *Archetype) end() (*Page, uint32) { return a.tail, uint32(a.rows - a.tail.firstRow) }

// usedPages returns the pages up to the tail, without the spare ones.
func (a *Archetype) usedPages() []*Page { return a.pages[:a.tail.index+1] }

// visibleRows is the number of rows that queries see.
func (a *Archetype) visibleRows() int { return a.rows - a.hiddenRows }

// eachID visits the entities from a row of the archetype to its end.
func (a *Archetype) eachID(from int, visit func(ID)) {
	first := a.tail.index
	for first > 0 && a.pages[first].firstRow > from {
		first--
	}
	for _, p := range a.pages[max(first, 0):] {
		for row := max(0, from-p.firstRow); row < p.Len(); row++ {
			visit(p.ids[row])
		}
	}
}
