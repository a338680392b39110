package system

import (
	"iter"
	"unsafe"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Cache reaches the entities of one system that have the components of V.
//
// V is a struct of slices, one for each component. A []entity.ID field holds the
// entities, and must not be written. A field's cache tag may list, with commas:
//
//	read      the system does not write it, so it does not count as changed
//	optional  entities need not have it, and the slice is nil where they do not
//	without   on a blank field: entities must not have it
//
// A batch is one V: a run of entities that are stored together. It is never
// empty, and its slices have one length. They stay valid until the handler or
// loop that obtained them ends. The cache learns of structural changes when the
// outermost handler returns, so a loop can meet an entity that has just been removed.
type Cache[V any] struct {
	query      *ecs.Query
	dispatcher *dispatch.Dispatcher
	context    *Context

	// Parallel keeps these here, so that a call allocates nothing.
	run   func(V)     // its argument
	parts []ecs.Batch // the batches, cut to parallelRows
	task  func(int)   // the method value runPart
}

// NewCache gives the system a cache. If V is malformed, the system's Setup fails.
func NewCache[V any](c *Context) *Cache[V] {
	cache := &Cache[V]{query: newQuery[V](c), dispatcher: c.runtime().Dispatcher, context: c}
	cache.task = cache.runPart
	return cache
}

// Batches yields every batch, in an order that is the same on every run.
func (c *Cache[V]) Batches() iter.Seq[V] {
	return func(yield func(V) bool) { c.batches(yield) }
}

// batches has the query write slice headers straight into v. That is sound
// because newQuery has checked that each field which is written is a slice of that component.
func (c *Cache[V]) batches(yield func(V) bool) {
	if c.dispatcher.RefuseParallel() {
		return
	}
	if c.dispatcher.Depth() == 0 {
		defer c.dispatcher.Leave(c.dispatcher.Enter())
	}
	var v V
	cursor := c.query.Cursor()
	for cursor.AcquireNext(unsafe.Pointer(&v)) {
		if !yield(v) {
			return
		}
	}
}

// Changed yields the batches in which an entity arrived, or one of V's
// components was written, since the last loop over Changed that ran to its end.
// Entities written singly come in short batches of their own. It may yield more,
// so handling a batch twice must do no harm. What the loop itself writes through
// its batches does not count.
func (c *Cache[V]) Changed() iter.Seq[V] {
	return func(yield func(V) bool) { c.changed(ecs.Writes, yield) }
}

// Rearranged is [Cache.Changed] for structure rather than values. It yields the
// entities that arrived, and those of which the entity itself or an ancestor, in
// any scene, gained or lost a component, changed its parent or had its DrawLayer
// written. Those count from the next propagation on. It too may yield more.
func (c *Cache[V]) Rearranged() iter.Seq[V] {
	return func(yield func(V) bool) { c.changed(ecs.Rearrangements, yield) }
}

// changed yields the rows that a filter selects: a whole batch if all its rows count, and otherwise each run of such rows.
func (c *Cache[V]) changed(filter ecs.ChangeFilter, yield func(V) bool) {
	if c.dispatcher.RefuseParallel() {
		return
	}
	var v V
	var rows bitset.Rows
	changes := c.query.BeginChanges(filter)
	yieldBatch := func(b ecs.Batch) bool {
		c.query.AcquireChanged(b, unsafe.Pointer(&v), &changes)
		return yield(v)
	}
	// The changes count as seen only if there were none, or the caller's loop ran to its end.
	if c.query.Unchanged(&changes) || c.eachBatch(func(b ecs.Batch) bool {
		if rows.Clear(); c.query.ChangedRows(b, &changes, &rows) {
			return yieldBatch(b)
		}
		for !rows.Empty() {
			if run := b.TakeRun(&rows); run.Empty() {
				break
			} else if !yieldBatch(run) {
				return false
			}
		}
		return true
	}) {
		c.query.EndChanges(&changes)
	}
}

// IDs yields the entities in the order of Batches. It counts as no write.
func (c *Cache[V]) IDs() iter.Seq[entity.ID] {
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
func (c *Cache[V]) eachBatch(visit func(ecs.Batch) bool) bool {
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
func (c *Cache[V]) Has(id entity.ID) bool { return c.query.Has(id) }

// Len is the number of entities that a loop would meet.
func (c *Cache[V]) Len() int { return c.query.Len() }

// OnEnter has f called for each entity that is or comes to be in the cache,
// once the change has reached the cache. It runs whatever the state of the scene.
func (c *Cache[V]) OnEnter(f func(entity.ID)) {
	if !c.dispatcher.RefuseParallel() {
		c.query.OnEnter(f)
	}
}

// OnLeave has f called for each entity that leaves the cache, whatever the
// state of the scene. For one that is being removed, the components can still be read.
func (c *Cache[V]) OnLeave(f func(entity.ID)) {
	if !c.dispatcher.RefuseParallel() {
		c.query.OnLeave(f)
	}
}
