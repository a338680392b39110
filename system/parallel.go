package system

import (
	"unsafe"

	"github.com/diorama/diorama/internal/store"
)

// parallelRows is the largest batch of Parallel. It does not depend on the number of cores, so results cannot.
const parallelRows = 256

type parallelJob[V any] struct {
	cache   *Cache[V]
	run     func(V)
	batches []store.Batch
}

func (j *parallelJob[V]) Do(i int) {
	var v V
	j.cache.query.Fill(j.batches[i], unsafe.Pointer(&v))
	j.run(v)
}

// Parallel calls run for every batch, on all cores and in no fixed order, and
// returns when all calls have. Inside run only the batch, entity.Value and
// World.Alive may be used; anything that would change or publish fails the tick
// with [ErrParallel]. It pays when a batch takes a microsecond or more.
func (c *Cache[V]) Parallel(run func(V)) {
	if c.hub.RefuseParallel() {
		return
	}
	defer c.hub.Leave(c.hub.Enter())
	j := &c.job
	j.cache, j.run, j.batches = c, run, j.batches[:0]
	c.walk(func(b store.Batch) bool {
		var v V
		c.query.Hand(b, unsafe.Pointer(&v))
		j.batches = b.Split(j.batches, parallelRows)
		return true
	})
	c.hub.SetParallel(true)
	defer c.hub.SetParallel(false)
	c.world.Pool().Run(len(j.batches), j)
}
