package system

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
)

// parallelRows is the largest batch of Parallel. It does not depend on the number of cores, so results cannot.
const parallelRows = 256

// runPart is one task of Parallel.
func (c *Cache[V]) runPart(i int) {
	var v V
	c.query.Bind(c.parts[i], unsafe.Pointer(&v))
	c.run(v)
}

// Parallel calls run for every batch, on all cores and in no fixed order, and
// returns when all calls have. Inside run only the batch, entity.Value and
// World.Alive may be used; anything that would change or publish fails the tick
// with [ErrParallel]. It pays when a batch takes a microsecond or more.
func (c *Cache[V]) Parallel(run func(V)) {
	if !c.dispatcher.RefuseParallel() {
		var v V
		c.run = run
		c.runParts(unsafe.Pointer(&v))
	}
}

// runParts cuts the batches into parts, and runs the cache's task for each.
func (c *untypedCache) runParts(view unsafe.Pointer) {
	defer c.dispatcher.Leave(c.dispatcher.Enter())
	c.parts = c.parts[:0]
	c.eachBatch(func(b ecs.Batch) bool {
		c.query.Acquire(b, view) // for change tracking, which the workers must not touch
		c.parts = b.Split(c.parts, parallelRows)
		return true
	})
	c.context.Parallel(len(c.parts), c.task)
}

// funcJob is the pool.Job of Context.Parallel.
type funcJob func(part int)

func (j funcJob) Do(i int) { j(i) }

// Parallel calls run for each part from 0 to parts-1, as [Cache.Parallel] does for each
// batch and under the same rules. It is for work on data that a system keeps itself.
// To allocate nothing, pass a function that was made once.
func (c *Context) Parallel(parts int, run func(part int)) {
	if d := c.runtime().Dispatcher; !d.RefuseParallel() {
		defer d.Leave(d.Enter())
		d.SetParallel(true)
		defer d.SetParallel(false)
		c.runtime().World.Pool().Run(parts, funcJob(run))
	}
}
