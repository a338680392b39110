package system

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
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
	untypedCache
	run func(V) // the argument of Parallel, kept here so that a call allocates nothing
}

// NewCache gives the system a cache. If V is malformed, the system's Setup fails.
func NewCache[V any](c *Context) *Cache[V] {
	cache := &Cache[V]{}
	cache.open(c, reflect.TypeFor[V]())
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

func (c *Cache[V]) changed(filter ecs.ChangeFilter, yield func(V) bool) {
	var v V
	c.eachChange(filter, unsafe.Pointer(&v), func() bool { return yield(v) })
}
