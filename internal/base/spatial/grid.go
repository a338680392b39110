package spatial

import (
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
	groups  groups
	static  table
	dynamic table
	edits   Batch // every committed edit that the tables do not reflect

	epoch      uint8   // counts the calls of Pairs or, with QueryOnly, the rebuilds
	staticDebt int     // work done since the static table was built that rebuilding it would have saved
	scanned    int     // dirty items that searches have looked at since the dynamic table was built
	found      []int32 // scratch: the items that one search of a level gave
	pairs      pairBuffer
	ahead      lookahead
}

// location says where an item's current box is listed. An entry for the item anywhere else is stale.
type location uint8

const (
	nowhere location = iota // the item has no box
	inStatic
	inDynamic
	inDirtyList
	locations // how many there are
)

type item struct {
	box      Rect32
	location location
	dirty    bool // it is on a dirty list, where it stays even if it is then removed
	group    uint8
	epoch    uint8 // the Grid.epoch of its last Set; wrapping around only delays its migration
}

// Batch collects the edits of one goroutine, so that several can edit different items of a grid at once.
// Each batch must go to [Grid.Commit] before any other use of the grid.
type Batch struct {
	dirty []int32          // the items that have been set
	stale [locations]int32 // by location: how many items have left it; for a table, that is how many entries have gone stale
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

// Direct returns a batch whose edits take effect at once, as those of Set and Remove do. It must not be committed.
func (g *Grid) Direct() *Batch { return &g.edits }

// SetInBatch is Set for an item that has been reserved. It writes only to that item and the batch.
func (g *Grid) SetInBatch(b *Batch, i int32, box Rect32) {
	it := &g.items[i]
	b.stale[it.location%locations]++
	wasDirty := it.dirty
	it.box, it.location, it.dirty, it.epoch = box, inDirtyList, true, g.epoch
	if !wasDirty {
		b.dirty = append(b.dirty, i)
	}
}

// RemoveInBatch is Remove for an item that has been reserved. It writes only to that item and the batch.
func (g *Grid) RemoveInBatch(b *Batch, i int32) {
	it := &g.items[i]
	b.stale[it.location%locations]++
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
	g.groups, g.ahead.valid = groups{others: g.groups.others[:0]}, false
	g.static.clear()
	g.dynamic.clear()
}

// Holds reports whether an item is in the grid with exactly this box. A caller can then skip Set, which would make the item dirty.
func (g *Grid) Holds(i int32, box Rect32) bool {
	return int(i) < len(g.items) && g.items[i].location != nowhere && g.items[i].box == box
}

// Box returns the box that an item was last given.
func (g *Grid) Box(i int32) Rect32 { return g.items[i].box }

// Prefetch brings items that are about to be set into the processor's cache.
func (g *Grid) Prefetch(items []int32) { prefetch.Fetch(g.items, items) }

// dropStale removes the stale entries from the lists from which a table is built.
func (g *Grid) dropStale(t *table, at location) {
	if stale := int(g.edits.stale[at]); stale > 0 {
		all := stale == t.len()
		for group, entries := range t.unsorted {
			if t.unsorted[group] = entries[:0]; !all {
				t.unsorted[group] = keepCurrent(entries, g.items, at)
			}
		}
	}
	g.edits.stale[at] = 0
}

// keepCurrent filters a list in place, and keeps the entries whose items are at a location.
func keepCurrent(entries []entry, items []item, at location) []entry {
	n := 0
	for i := range entries {
		if e := &entries[i]; items[e.item].location == at {
			entries[n].box, entries[n].item = e.box, e.item
			n++
		}
	}
	return entries[:n]
}

// drainDirtyList moves the dirty items to the ends of the dynamic table's lists, and returns how many
// entries come before them in each. The caller must then build that table.
func (g *Grid) drainDirtyList() (older [maxGroups]int) {
	g.dropStale(&g.dynamic, inDynamic)
	older = g.dynamic.lens()
	for dirty := g.edits.dirty; len(dirty) > 0; {
		list := &g.dynamic.unsorted[g.items[dirty[0]].group]
		if len(*list) == cap(*list) {
			*list = append(*list, entry{})[:len(*list)]
		}
		read, written := drainRun((*list)[len(*list):cap(*list)], dirty, g.items)
		*list, dirty = (*list)[:len(*list)+written], dirty[read:]
	}
	g.edits.dirty, g.scanned = g.edits.dirty[:0], 0
	return older
}

// drainRun makes entries of the dirty items at the start of a list, for as long as they
// are in one group and there is room. It is apart from its caller so that its loop has no call.
func drainRun(room []entry, dirty []int32, items []item) (read, written int) {
	group := items[dirty[0]].group
	for read, i := range dirty {
		it := &items[i]
		if it.group != group || uint(written) >= uint(len(room)) {
			return read, written
		}
		e, isSet := &room[written], oneIf(it.location == inDirtyList) // otherwise it has been removed, and is nowhere
		e.box, e.item = it.box, i
		it.dirty, it.location = false, inDynamic*location(isSet)
		written += isSet
	}
	return len(dirty), written
}

// migrateStill moves the candidates that were not set in this epoch from the dynamic table to the static one. That rebuilds
// the static table, so it waits until the work wasted on stale static entries and unmoving dynamic ones (staticDebt) exceeds that cost.
// candidates[g] is how many leading entries of group g may migrate.
func (g *Grid) migrateStill(candidates [maxGroups]int) {
	g.staticDebt += int(g.edits.stale[inStatic])
	for group, n := range candidates {
		for _, e := range g.dynamic.unsorted[group][:n] {
			g.staticDebt += oneIf(g.items[e.item].epoch != g.epoch)
		}
	}
	if g.staticDebt <= 2*g.static.len() {
		return
	}
	g.dropStale(&g.static, inStatic)
	for group, n := range candidates {
		for _, e := range g.dynamic.unsorted[group][:n] {
			if it := &g.items[e.item]; it.epoch != g.epoch {
				it.location, g.static.unsorted[group] = inStatic, append(g.static.unsorted[group], e)
				g.edits.stale[inDynamic]++
			}
		}
	}
	g.dropStale(&g.dynamic, inDynamic)
	g.static.build(&g.groups, inStatic)
	g.staticDebt = 0
}
