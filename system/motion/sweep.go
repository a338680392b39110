package motion

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// parallelFrom is the number of entities from which a sweep uses all cores. It is
// also where propagation starts to, so that a smaller game never wakes the workers.
const parallelFrom = 16_384

// columns is the cache type of a sweep that writes components of type W from those of type R.
type columns[W, R any] = struct {
	ID    []entity.ID
	Write []W
	Read  []R        `cache:"read"`
	_     []External `cache:"without"`
}

// sweep is work on each entity of a cache that concerns no other entity, so its order cannot show.
// It skips the entities that another scene has swept in this tick.
type sweep[B ~columns[W, R], W, R any] struct {
	cache *once.Cache[B]
	work  func(B)
	delta float32
	// except leaves out the batches for whose first entity it returns true. It may be nil.
	except func(entity.ID) bool
}

func newSweep[B ~columns[W, R], W, R any](c *system.Context, work func(write []W, read []R, delta float32)) *sweep[B, W, R] {
	s := &sweep[B, W, R]{cache: once.NewCache[B](c)}
	s.work = func(batch B) {
		if b := columns[W, R](batch); !s.cache.AlreadyAdvanced(b.ID) && (s.except == nil || !s.except(b.ID[0])) {
			work(b.Write, b.Read, s.delta)
		}
	}
	return s
}

func (s *sweep[B, W, R]) run(e system.Computation) {
	switch s.delta = e.Delta; {
	case !s.cache.Begin(e.Tick):
	case s.cache.Len() >= parallelFrom:
		s.cache.Parallel(s.work)
	default:
		for batch := range s.cache.Batches() {
			s.work(batch)
		}
	}
}

// record passes every batch to a step log, on one core. That includes those which another scene has swept.
func (s *sweep[B, W, R]) record(log func(ids []entity.ID, read []R, delta float32)) {
	for batch := range s.cache.Batches() {
		b := columns[W, R](batch)
		log(b.ID, b.Read, s.delta)
	}
}
