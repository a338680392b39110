package system

import (
	"unsafe"

	"github.com/diorama/diorama/internal/base/pool"
	"github.com/diorama/diorama/internal/ecs"
)

// parallelRows is the largest batch of Parallel. It does not depend on the number of cores, so results cannot.
const parallelRows = 256

// parallelJob is the pool.Job of Cache.Parallel. The cache keeps one, so that a call allocates nothing.
type parallelJob[V any] struct {
	cache   *Cache[V]
	run     func(V)
	batches []ecs.Batch
}

func (j *parallelJob[V]) Do(i int) {
	var v V
	j.cache.query.Bind(j.batches[i], unsafe.Pointer(&v))
	j.run(v)
}

// Parallel calls run for every batch, on all cores and in no fixed order, and
// returns when all calls have. Inside run only the batch, entity.Value and
// World.Alive may be used; anything that would change or publish fails the tick
// with [ErrParallel]. It pays when a batch takes a microsecond or more.
func (c *Cache[V]) Parallel(run func(V)) {
	if c.dispatcher.RefuseParallel() {
		return
	}
	defer c.dispatcher.Leave(c.dispatcher.Enter())
	j := &c.job
	j.cache, j.run, j.batches = c, run, j.batches[:0]
	c.eachBatch(func(b ecs.Batch) bool {
		var v V
		c.query.Acquire(b, unsafe.Pointer(&v))
		j.batches = b.Split(j.batches, parallelRows)
		return true
	})
	runParallel(c.world, len(j.batches), j)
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
		runParallel(c.runtime().World, parts, funcJob(run))
	}
}

func runParallel(w *ecs.World, parts int, job pool.Job) {
	w.Dispatcher().SetParallel(true)
	defer w.Dispatcher().SetParallel(false)
	w.Pool().Run(parts, job)
}
