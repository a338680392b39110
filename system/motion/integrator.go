package motion

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// parallelThreshold is the number of entities from which an integrator uses all cores.
// Transform propagation has the same threshold, so a smaller game never wakes the worker goroutines.
const parallelThreshold = 16_384

// integratorView is the cache type of an [integrator].
type integratorView[Value, Rate any] = struct {
	ID    []entity.ID
	Value []Value
	Rate  []Rate     `cache:"read"`
	_     []External `cache:"without"`
}

// integrator advances one component of a scene's entities by another, which is its rate of change:
// a transform by a velocity, or a velocity by gravity. It skips the entities that another scene has advanced in this tick.
// No entity's result depends on another's, so batches can run in any order, and in parallel.
type integrator[View ~integratorView[Value, Rate], Value, Rate any] struct {
	cache    *once.Cache[View]
	runBatch func(View)           // made once, so that a tick does not allocate
	delta    float32              // the length of the current tick, in seconds
	skip     func(entity.ID) bool // if set, it is asked about a batch's first entity, and true leaves the whole batch out
}

func newIntegrator[View ~integratorView[Value, Rate], Value, Rate any](c *system.Context, integrate func(values []Value, rates []Rate, delta float32)) *integrator[View, Value, Rate] {
	in := &integrator[View, Value, Rate]{cache: once.NewCache[View](c)}
	in.runBatch = func(batch View) {
		if b := integratorView[Value, Rate](batch); !in.cache.AlreadyAdvanced(b.ID) && (in.skip == nil || !in.skip(b.ID[0])) {
			integrate(b.Value, b.Rate, in.delta)
		}
	}
	return in
}

// run advances the entities by one tick.
func (in *integrator[View, Value, Rate]) run(e system.Computation) {
	switch in.delta = e.Delta; {
	case !in.cache.Begin(e.Tick): // there are none
	case in.cache.All.Len() >= parallelThreshold:
		in.cache.All.Parallel(in.runBatch)
	default:
		for batch := range in.cache.All.Batches() {
			in.runBatch(batch)
		}
	}
}

// visit calls f with every batch, on the calling goroutine. That includes the batches that another scene has advanced. Call it after run.
func (in *integrator[View, Value, Rate]) visit(f func(ids []entity.ID, rates []Rate, delta float32)) {
	for batch := range in.cache.All.Batches() {
		b := integratorView[Value, Rate](batch)
		f(b.ID, b.Rate, in.delta)
	}
}
