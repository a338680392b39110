package schedule

import (
	"cmp"

	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// runSetup calls setup, which is a new system's Setup or a scene's Populate (the function that spawns its entities).
// It then gives the handlers that setup subscribed their place among the scene's handlers, and attaches them.
// With checkOrder, it fails if the scene's Before and After options name an unknown system or contradict each other.
//
// If setup or that check fails, the system is closed and unlist is called to take it out of its scene.
// See runWithRollback for what else is undone.
func (sys *System) runSetup(checkOrder bool, setup func(*System) error, unlist func()) error {
	s := sys.scene
	return s.runWithRollback(&sys.owner, func() error {
		sys.inSetup = true
		if err := cmp.Or(setup(sys), sys.setupErr); err != nil {
			return err
		}
		sys.inSetup = false
		return s.order.insert(sys, checkOrder)
	}, func(succeeded bool) {
		if sys.inSetup = false; succeeded {
			sys.recordSubscriptions(&sys.madeInSetup)
			if o := sys.observer; o != nil {
				o.recordSubscriptions(&o.madeInSetup)
			}
			sys.syncHandlers()
			return
		}
		sys.close()
		unlist()
		s.order.state = orderUnchecked
	})
}

// runWithRollback runs f under the rules of an event handler: structural changes to the world wait until f returns,
// and a panic becomes the game's failure, which names owner unless that is nil. It returns f's error, or else that failure.
//
// The rollback is partial. If f returns an error, its spawns, random draws, requests for scene changes and writes
// to the scene's State are undone. Its changes to older entities and to resources are not. Nor are its writes
// to a State that cannot be deep-copied, such as one that holds a function. If f panics, nothing is undone.
//
// finish is always called, with false after an error or a panic. It runs before the
// deferred changes are applied, so no hook or scene change sees a half-added scene or system.
func (s *Scene) runWithRollback(owner *dispatch.Owner, f func() error, finish func(succeeded bool)) (err error) {
	r := s.runtime
	if r.IsLocal() {
		defer r.Link.Unprotect(r.Link.Protect())
	}
	pcg, requests := r.randSource.pcg, r.Changes.checkpoint()
	var state singleton.Store
	copyable := s.State.Copyable() == nil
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
