package schedule

import (
	"math"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// An observer is the System through which a local system reads the simulation. It points to a simulated scene, so it can have
// queries and handlers there, but that scene does not list it, so no snapshot, save or hash has it. Its handlers are attached
// while those of its local owner would be, and it is closed with its owner.

// Observer returns a local system's observer, which it makes on first use. Any other system is its own.
func (sys *System) Observer() *System {
	r := sys.Runtime()
	if !r.IsLocal() {
		return sys
	}
	if sys.observer == nil {
		scene := r.Link.Simulation.Global
		if half := sys.scene.half; half != nil {
			scene = half.simulated
		}
		// The name is not that of a simulated system, so no entity is registered with the observer or excluded from it.
		o := scene.newSystem(sys.owner.Name() + " (local)")
		o.localOwner, o.closed = sys, sys.closed
		o.options.Phase, o.position = dispatch.Last.Phase-1, math.MaxInt // after the simulation's own handlers
		sys.observer, r.Link.observers = o, append(r.Link.observers, o)
	}
	return sys.observer
}

// IsObserver reports whether the system is a local system's view of the simulation.
func (sys *System) IsObserver() bool { return sys.localOwner != nil }

// RunLocally calls one of an observer's handlers or hooks as a handler of its local owner. The simulation is frozen meanwhile.
func (sys *System) RunLocally(f func()) {
	simulation, local := sys.Runtime().World, sys.localOwner.Runtime().Dispatcher
	if local.Err() == nil {
		defer simulation.Freeze(simulation.Freeze(ecs.ErrLocal))
		local.Call(&sys.localOwner.owner, f)
	}
}

// QueryHooks is where a cache's OnEnter and OnLeave functions go.
type QueryHooks interface {
	OnEnter(func(ecs.ID))
	OnLeave(func(ecs.ID))
}

// InEveryRun calls add. The handlers and hooks that it gives an observer run inside every run of a tick, as a simulated system's do.
func (sys *System) InEveryRun(add func()) {
	defer func(outer bool) { sys.everyRun = outer }(sys.everyRun)
	sys.everyRun = true
	add()
}

// IsInEveryRun reports whether a call of [System.InEveryRun] is in progress.
func (sys *System) IsInEveryRun() bool { return sys.everyRun }

// HooksOf returns what runs the hooks of one of the system's queries: the query itself or, for an observer, a watch.
func (sys *System) HooksOf(q *ecs.Query) QueryHooks {
	if !sys.IsObserver() || sys.everyRun {
		return q
	}
	link := sys.Runtime().Link
	for _, w := range link.watches {
		if w.query == q {
			return w
		}
	}
	w := &watch{observer: sys, query: q}
	link.watches = append(link.watches, w)
	return w
}
