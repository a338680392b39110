package spatial

import (
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/prefetch"
)

// MaxGridCoordinate is the greatest [Rect.MaxAbsCoordinate] of a box in a [Grid]. The grid does not check it.
const MaxGridCoordinate = 1e30

// Grid is a hierarchical spatial hash. It holds an AABB for each of the caller's items, which are
// numbered densely from 0. The zero value is empty. It allocates nothing once its buffers have grown.
//
// Its hash tables are never edited, only rebuilt by a counting sort, which is the quickest way when most boxes
// move in every tick. So an edit just puts the item on a dirty list, and leaves the item's old table entry stale.
// Searches scan the dirty list, until that has cost as much as sorting it into the dynamic table will.
// Items that stay still migrate from there to the static table, which is rebuilt far less often.
type Grid struct {
	// QueryOnly promises that Pairs is never called. Items reach the static table during Pairs otherwise,
	// so a grid that is only searched needs this in order not to sort its still items again and again.
	QueryOnly bool

	items   []item
	static  table
	dynamic table
	edits   Batch // every committed edit that the tables do not reflect

	epoch      uint16  // counts the calls of Pairs or, with QueryOnly, the rebuilds
	staticDebt int     // work done since the static table was built that rebuilding it would have saved
	scanned    int     // dirty items that searches have looked at since the dynamic table was built
	found      []int32 // scratch: the items that one search of a level gave
	pairs      pairBuffer
}

// location says where an item's current box is listed. An entry for the item anywhere else is stale.
type location uint8

const (
	nowhere location = iota // the item has no box
	inStatic
	inDynamic
	inDirtyList
)

type item struct {
	box      Rect32
	location location
	dirty    bool   // it is on a dirty list, where it stays even if it is then removed
	epoch    uint16 // the Grid.epoch of its last Set; wrapping around only delays its migration
}

// Batch collects the edits of one goroutine, so that several can edit different items of a grid at once.
// Each batch must go to [Grid.Commit] before any other use of the grid.
type Batch struct {
	dirty []int32          // the items that have been set
	stale [inDirtyList]int // by location: how many entries of that table have gone stale
}

// Reserve makes room for the items up to i, which have no box until they are set.
func (g *Grid) Reserve(i int32) { grow.To(&g.items, int(i)) }

// Set gives an item a box, or moves it. The box must be within [MaxGridCoordinate], with Min not above Max.
func (g *Grid) Set(i int32, box Rect32) {
	g.Reserve(i)
	g.SetInBatch(&g.edits, i, box)
}

// Remove takes an item's box away, if it has one.
func (g *Grid) Remove(i int32) {
	if int(i) < len(g.items) {
		g.RemoveInBatch(&g.edits, i)
	}
}

// SetInBatch is Set for an item that has been reserved. It writes only to that item and the batch.
func (g *Grid) SetInBatch(b *Batch, i int32, box Rect32) {
	it := &g.items[i]
	if !it.dirty {
		b.stale[it.location]++
		b.dirty = append(b.dirty, i)
	}
	it.box = box
	it.location, it.dirty, it.epoch = inDirtyList, true, g.epoch
}

// RemoveInBatch is Remove for an item that has been reserved. It writes only to that item and the batch.
func (g *Grid) RemoveInBatch(b *Batch, i int32) {
	it := &g.items[i]
	if !it.dirty {
		b.stale[it.location]++
	}
	it.location = nowhere
}

// Commit completes the edits of a batch, and empties the batch.
func (g *Grid) Commit(b *Batch) {
	g.edits.dirty = append(g.edits.dirty, b.dirty...)
	g.edits.stale[inStatic] += b.stale[inStatic]
	g.edits.stale[inDynamic] += b.stale[inDynamic]
	*b = Batch{dirty: b.dirty[:0]}
}

// Clear removes every item and every reservation, and keeps the memory.
func (g *Grid) Clear() {
	g.items, g.edits, g.staticDebt, g.scanned = g.items[:0], Batch{dirty: g.edits.dirty[:0]}, 0, 0
	g.static.clear()
	g.dynamic.clear()
}

// Holds reports whether an item is in the grid with exactly this box. A caller can then skip Set, which would make the item dirty.
func (g *Grid) Holds(i int32, box Rect32) bool {
	return int(i) < len(g.items) && g.items[i].location != nowhere && g.items[i].box == box
}

// Box returns the box that an item was last given.
func (g *Grid) Box(i int32) Rect32 { return g.items[i].box }

// Prefetch starts to load items that are about to be set into the processor's cache.
func (g *Grid) Prefetch(items []int32) { prefetch.Fetch(g.items, items) }

// dropStale removes the stale entries from the list from which a table is built.
func (g *Grid) dropStale(t *table, at location) {
	if stale := g.edits.stale[at]; stale == len(t.unsorted) {
		t.unsorted = t.unsorted[:0]
	} else if stale > 0 {
		t.unsorted = slices.DeleteFunc(t.unsorted, func(e entry) bool { return g.items[e.item].location != at })
	}
	g.edits.stale[at] = 0
}

// drainDirtyList moves the dirty items to the end of the dynamic table's list, and returns how many
// entries come before them. The caller must then build that table.
func (g *Grid) drainDirtyList() (older int) {
	g.dropStale(&g.dynamic, inDynamic)
	older, dirty := len(g.dynamic.unsorted), g.edits.dirty
	n, entries, items := older, slices.Grow(g.dynamic.unsorted, len(dirty))[:older+len(dirty)], g.items
	for _, i := range dirty {
		it := &items[i]
		it.dirty = false
		if it.location == inDirtyList {
			it.location, entries[n].box, entries[n].item = inDynamic, it.box, i
			n++
		}
	}
	g.dynamic.unsorted, g.edits.dirty, g.scanned = entries[:n], dirty[:0], 0
	return older
}

// migrateStill moves the candidates that were not set in this epoch from the dynamic table to the static one. That rebuilds
// the static table, so it waits until the work wasted on stale static entries and unmoving dynamic ones (staticDebt) exceeds that cost.
func (g *Grid) migrateStill(candidates []entry) {
	g.staticDebt += g.edits.stale[inStatic]
	for i := range candidates {
		if g.items[candidates[i].item].epoch != g.epoch {
			g.staticDebt++
		}
	}
	if g.staticDebt <= 2*len(g.static.unsorted) {
		return
	}
	g.dropStale(&g.static, inStatic)
	for _, e := range candidates {
		if it := &g.items[e.item]; it.epoch != g.epoch {
			it.location, g.static.unsorted = inStatic, append(g.static.unsorted, e)
			g.edits.stale[inDynamic]++
		}
	}
	g.dropStale(&g.dynamic, inDynamic)
	g.static.build()
	g.staticDebt = 0
}
