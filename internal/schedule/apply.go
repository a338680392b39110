package schedule

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule/scene"
	"github.com/diorama/diorama/transform"
)

// This file carries out the scene changes and entity transfers that wait in a ChangeQueue. No handler is running when a request
// starts, but the events that it publishes run handlers, which may spawn entities, fail the game or queue more requests.
// To fail the game is to record an error in the dispatcher, which then runs no more handlers.
// To populate a scene is to run its Populate function, which spawns its entities.

func publish[E any](r *Runtime, e E) { dispatch.TopicOf[E](r.Dispatcher).Publish(e, nil) }

// applyNext applies the first request that has not been started.
// It returns an error only if a scene to be activated cannot be populated, and nothing has changed then.
func (q *ChangeQueue) applyNext() error {
	r := q.requests[q.started]
	q.started++
	switch r.Op {
	case transfer:
		r.from.Entities.Transfer(r.subtree, r.to.Entities)
		if q.runtime.World.Entities().Alive(r.entity) {
			publish(q.runtime, scene.Transferred{Entity: r.entity, From: r.From, To: r.To})
		}
	case Restart:
		q.appliedToStack = q.started // a restart changes nothing in the stack, so the stack reflects it already
		r.from.restart()
	default:
		if r.to != nil {
			if err := r.to.populate(true); err != nil {
				return err
			}
		}
		q.applyStackChange(&r)
	}
	if r.then != nil {
		r.then()
	}
	return nil
}

// applyStackChange updates the stack, and then brings each affected scene to its new status, with an event for each.
func (q *ChangeQueue) applyStackChange(r *checkedRequest) {
	stack := &q.runtime.Stack
	pops := r.to == nil && r.from == stack.lastPushed.scene // a Pop, or a Deactivate or Remove of the last pushed scene
	if pops {                                               // list the scenes to resume now, since the change merges the two top levels
		q.sceneBuffer = stack.levelBelowTop(q.sceneBuffer)
	}
	r.applyToStack(stack)
	q.appliedToStack = q.started
	if r.from != nil {
		r.from.stop()
	}
	if r.Op == Push {
		q.sceneBuffer = stack.levelBelowTop(q.sceneBuffer)
		for _, s := range q.sceneBuffer {
			s.setStatus(Paused)
			publish(q.runtime, scene.Paused{Scene: s.Name})
		}
	}
	if r.to != nil {
		r.to.start()
	}
	if r.Op == Remove {
		r.from.remove()
	}
	if pops {
		for _, s := range q.sceneBuffer {
			s.setStatus(Running)
			publish(q.runtime, scene.Resumed{Scene: s.Name})
		}
	}
	q.sceneBuffer = slices.Delete(q.sceneBuffer, 0, len(q.sceneBuffer)) // zeroes the pointers, so that they keep no removed scene alive
}

// start gives a stopped scene the status that it has in the stack. It does nothing if the scene is not in the stack.
func (s *Scene) start() {
	status := s.runtime.Stack.Status(s)
	if status != Inactive {
		s.startAs(status)
	}
}

// startAs makes a stopped scene running or paused.
func (s *Scene) startAs(status Status) {
	if err := s.order.sort(); err != nil {
		s.runtime.Dispatcher.Fail(InScene(s.Name, err))
	}
	s.setStatus(status)
	publish(s.runtime, scene.Activated{Scene: s.Name})
	if status == Paused {
		publish(s.runtime, scene.Paused{Scene: s.Name})
	}
}

// stop publishes Deactivated, which the scene's own systems still receive, and then detaches their handlers.
func (s *Scene) stop() {
	if s.status != Inactive {
		publish(s.runtime, scene.Deactivated{Scene: s.Name})
		s.setStatus(Inactive)
	}
}

// restart empties the scene and populates it again. The scene keeps its place in the stack.
func (s *Scene) restart() {
	s.stop()
	s.removeOwnedEntities()
	s.reset()
	if err := s.populate(s.runtime.Stack.Status(s) != Inactive); err != nil {
		s.runtime.Dispatcher.Fail(err)
	}
	s.start()
}

// remove takes a stopped scene out of the game, with the entities that it owns.
func (s *Scene) remove() {
	s.removeOwnedEntities()
	s.Entities.LeaveAll()
	s.removeOwnedEntities() // the OnLeave hooks may have spawned more
	s.runtime.Definitions.noteRemoval(s)
	s.runtime.Scenes.remove(s)
}

// removeOwnedEntities removes the entities that the scene owns, and any that handlers spawn in it meanwhile.
// Their children that the scene does not own become roots, and keep their world poses.
func (s *Scene) removeOwnedEntities() {
	r := s.runtime
	for round := 0; ; round++ {
		owned := s.Entities.Owned()
		if len(owned) == 0 {
			return
		}
		if round == dispatch.MaxDepth { // a failed game runs no handlers, so the loop then ends
			r.Dispatcher.Fail(InScene(s.Name, fmt.Errorf("%w: removing its entities keeps making more", dispatch.ErrEndless)))
		}
		if orphans := r.World.Hierarchy().ChildrenOutside(owned, s.Entities.Owns); len(orphans) > 0 {
			r.Propagate() // so that Detach reads each world pose without climbing the hierarchy
			if err := transform.Detach((*entity.World)(r.World), orphans...); err != nil {
				r.Dispatcher.Fail(err)
			}
		}
		r.World.RemoveAll(owned)
	}
}
