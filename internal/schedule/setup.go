package schedule

import (
	"cmp"

	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// runSetup runs a new system's Setup, or a scene's Populate, and then fits its handlers into the scene's order and
// attaches them. With checkOrder, having no valid order is a failure. After a failure the system
// is closed, and unlist is called to take it out of its scene.
func (sys *System) runSetup(checkOrder bool, setup func(*System) error, unlist func()) error {
	s := sys.scene
	return s.atomically(&sys.owner, func() error {
		sys.inSetup = true
		if err := cmp.Or(setup(sys), sys.setupErr); err != nil {
			return err
		}
		sys.inSetup = false
		return s.order.insert(sys, checkOrder)
	}, func(succeeded bool) {
		if sys.inSetup = false; succeeded {
			sys.recordSubscriptions(&sys.madeInSetup)
			sys.syncHandlers()
			return
		}
		sys.close()
		unlist()
		s.order.state = orderUnchecked
	})
}

// atomically runs f as if it were a handler of owner, which may be nil. If f returns an error, its spawns, random
// draws, requests for scene changes and writes to the scene's state are rolled back. Its changes to older
// entities and to resources are not.
//
// It then calls finish, even if f panics, which counts as no success. finish runs before
// the world is flushed, so no hook or scene change sees a half-added scene or system.
func (s *Scene) atomically(owner *dispatch.Owner, f func() error, finish func(succeeded bool)) (err error) {
	r := s.runtime
	pcg, requests := r.randSource.pcg, r.Changes.checkpoint()
	var state singleton.Store
	copyable := s.State.Copyable() == nil // a state that cannot be copied is not rolled back
	if copyable {
		state.CopyFrom(&s.State)
	}
	failure := r.Dispatcher.Try(owner, func() {
		succeeded := false
		defer func() { finish(succeeded) }()
		r.World.SpawnAtomically(func() bool {
			err = f()
			if succeeded = err == nil; !succeeded {
				r.randSource.pcg = pcg
				r.Changes.rollBackTo(requests)
				if copyable {
					s.State.CopyFrom(&state)
				}
			}
			return succeeded
		})
	})
	return cmp.Or(err, failure)
}

// setupEffects is what a system's Setup did to the game's state. A load replaces all state, and would erase the effects
// of a system that a newer version of the game has added. LoadPlan.keepSetupEffects uses this record to prevent that.
type setupEffects struct {
	changedWorld     bool            // it spawned entities, made structural changes or posted events
	resources, state singleton.Edits // its edits to the game's resources, and to its scene's State
}

// setupAndRecordEffects calls the system's Setup, and fills in sys.effects.
func (sys *System) setupAndRecordEffects() error {
	if sys.addedInPlay { // a load never treats such a system as part of a newer version
		return sys.setup(sys)
	}
	r := sys.Runtime()
	// A Setup that changes any of these counts has changed the world.
	counts := func() [3]int {
		return [3]int{r.World.Entities().Len(), r.World.Commands().PendingMoves(), r.Bus.Posted().Len()}
	}
	before, resourceEdits, stateEdits := counts(), r.World.Resources().TrackEdits(), sys.scene.State.TrackEdits()
	defer func() { sys.effects = setupEffects{counts() != before, resourceEdits(), stateEdits()} }()
	if defs := &r.Definitions; defs.period == duringStartup {
		defs.staleInitialValues = append(defs.staleInitialValues, sys)
	}
	return sys.setup(sys)
}
