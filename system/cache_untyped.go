package system

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// untypedCache is the part of a [Cache] that needs no type parameter. A program has one
// copy of its code, and a copy of Cache's own for each cache type, so keep all that can be here.
// A "view" argument points to a V, which the query fills with a batch.
type untypedCache struct {
	query      *ecs.Query
	dispatcher *dispatch.Dispatcher
	context    *Context

	// Parallel keeps these here, so that a call allocates nothing.
	parts []ecs.Batch // the batches, cut to parallelRows
	task  func(int)   // the method value Cache.runPart
}

// open gives the cache its query, for the cache type t.
func (c *untypedCache) open(context *Context, t reflect.Type) {
	c.query, c.dispatcher, c.context = newQuery(context, t, reflect.Slice, "a cache"), context.runtime().Dispatcher, context
}

// eachChange visits the rows that a filter selects: a whole batch if all its rows count, and otherwise each run of such rows.
func (c *untypedCache) eachChange(filter ecs.ChangeFilter, view unsafe.Pointer, visit func() bool) {
	if c.dispatcher.RefuseParallel() {
		return
	}
	var rows bitset.Rows
	changes := c.query.BeginChanges(filter)
	// The changes count as seen only if there were none, or the caller's loop ran to its end.
	if c.query.Unchanged(&changes) || c.eachBatch(func(b ecs.Batch) bool {
		if rows.Clear(); c.query.ChangedRows(b, &changes, &rows) {
			c.query.AcquireChanged(b, view, &changes)
			return visit()
		}
		for !rows.Empty() {
			run := b.TakeRun(&rows)
			if run.Empty() {
				break
			}
			if c.query.AcquireChanged(run, view, &changes); !visit() {
				return false
			}
		}
		return true
	}) {
		c.query.EndChanges(&changes)
	}
}

// DiffRestore is for a system that keeps an index of the cache's entities, and would rather repair it after a restore than
// rebuild it. Call it once in a handler of [Restored]. Changed and Rearranged then yield what the restore altered, as if
// the game had made those edits, where they would have yielded every entity. OnLeave does not run for a restore, so DiffRestore calls
// left, which may be nil, at least once for each entity that the restore took out of the cache. Left must not change the world.
//
// It reports false, and does nothing, if the index cannot be trusted: after a load or a failure, if the system
// had been removed, or if DiffRestore was not called after the restore before. Rebuild the index then.
func (c *untypedCache) DiffRestore(left func(entity.ID)) bool {
	return !c.dispatcher.RefuseParallel() && c.query.NarrowToRestored(left)
}

// IDs yields the entities in the order of Batches. It counts as no write.
func (c *untypedCache) IDs() iter.Seq[entity.ID] {
	return func(yield func(entity.ID) bool) {
		c.eachBatch(func(b ecs.Batch) bool {
			for _, id := range b.IDs() {
				if !yield(id) {
					return false
				}
			}
			return true
		})
	}
}

// eachBatch visits the batches until visit returns false, and reports whether it reached the end. No row moves meanwhile.
func (c *untypedCache) eachBatch(visit func(ecs.Batch) bool) bool {
	if c.dispatcher.RefuseParallel() {
		return false
	}
	defer c.dispatcher.Leave(c.dispatcher.Enter())
	cursor := c.query.Cursor()
	for b := cursor.Next(); !b.Empty(); b = cursor.Next() {
		if !visit(b) {
			return false
		}
	}
	return true
}

// Has reports whether an entity belongs in the cache. Unlike a loop, it sees structural changes at once.
func (c *untypedCache) Has(id entity.ID) bool { return c.query.Has(id) }

// Len is the number of entities that a loop would meet.
func (c *untypedCache) Len() int { return c.query.Len() }

// OnEnter has f called for each entity that is or comes to be in the cache,
// once the change has reached the cache. It runs whatever the state of the scene.
func (c *untypedCache) OnEnter(f func(entity.ID)) {
	if !c.dispatcher.RefuseParallel() {
		c.context.system().HooksOf(c.query).OnEnter(f)
	}
}

// OnLeave has f called for each entity that leaves the cache, whatever the
// state of the scene. For one that is being removed, the components can still be read.
func (c *untypedCache) OnLeave(f func(entity.ID)) {
	if !c.dispatcher.RefuseParallel() {
		c.context.system().HooksOf(c.query).OnLeave(f)
	}
}
