package motion

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// parallelFrom is the number of entities from which a sweep uses all cores. It is
// also where propagation starts to, so that a smaller game never wakes the workers.
const parallelFrom = 16_384

// sweep is work on each entity of a cache that concerns no other entity, so its order cannot show.
// It skips the entities that another scene has swept in this tick.
type sweep[V any] struct {
	cache *once.Cache[V]
	work  func(V)
}

func newSweep[V any](c *system.Context, ids func(V) []entity.ID, work func(V)) sweep[V] {
	cache := once.NewCache[V](c)
	return sweep[V]{cache, func(batch V) {
		if !cache.Done(ids(batch)) {
			work(batch)
		}
	}}
}

func (s sweep[V]) run(tick uint64) {
	switch {
	case !s.cache.Begin(tick):
	case s.cache.Len() >= parallelFrom:
		s.cache.Parallel(s.work)
	default:
		s.each(s.work)
	}
}

// each visits every batch on one core.
func (s sweep[V]) each(visit func(V)) {
	for batch := range s.cache.Batches() {
		visit(batch)
	}
}
