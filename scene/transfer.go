package scene

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
)

// Transfer moves an entity and its present descendants from one scene to
// another, with their IDs and components. What was entered in from is entered in
// to, single registrations carry over by the system's name, and what from
// owned, to owns. A registration with a system that to lacks waits, unused, for
// a scene that has it.
func (s *Stage) Transfer(id entity.ID, from, to string) error {
	w := wish{verb: transfer, from: from, to: to, entity: id}
	if err := s.ready(); err != nil {
		return fmt.Errorf("transferring %s: %w", s.world.Names().Describe(w.entity), err)
	}
	r, err := s.resolve(w)
	if err != nil {
		return err
	}
	if err := s.world.Editable(w.entity); err != nil {
		return inScene(from, err)
	}
	if s.queue.repeats(w) {
		return nil
	}
	if from == to {
		return inScene(from, s.world.Names().Errorf(w.entity, "%w: it cannot be transferred to the scene that it leaves", ErrState))
	}
	r.tree = s.world.Hierarchy().AppendTree(nil, w.entity)
	if s.doomed(w.entity) {
		return inScene(from, s.world.Names().Errorf(w.entity, "%w: it is about to be removed with its scene", entity.ErrDead))
	}
	if !s.willHold(r.out, w.entity) {
		return inScene(from, s.world.Names().Errorf(w.entity, "%w", ErrNotRegistered))
	}
	for _, id := range r.tree {
		s.foresee(id, r.out, r.in)
	}
	return s.submit(r)
}

// crossing is what the waiting transfers will do to an entity.
type crossing struct {
	last  wish      // the latest that named it
	owner *ecs.Home // its new owner, if it gets one
	since int       // the number of requests before it does
}

type sceneEntity struct {
	scene *schedule.Scene
	id    entity.ID
}

// presence is what the waiting transfers will do to an entity's place in one scene.
type presence uint8

const (
	unchanged presence = iota
	leaving
	arriving
)

func (s *Stage) willHold(scene *schedule.Scene, id entity.ID) bool {
	if p := s.queue.presence.get(sceneEntity{scene, id}); p != unchanged {
		return p == arriving
	}
	return scene.Home.Contains(id)
}

// futureOwner returns the home that will own an entity after the waiting transfers, or nil for the game.
func (s *Stage) futureOwner(id entity.ID) *ecs.Home {
	if owner := s.queue.crossings.get(id).owner; owner != nil {
		return owner
	}
	return s.world.Scenes().Owner(id)
}

// doomed reports whether a waiting restart or removal takes an entity with it.
func (s *Stage) doomed(id entity.ID) bool {
	return s.queue.emptied.get(s.futureOwner(id)).end > s.queue.crossings.get(id).since
}

// foresee notes that an entity will cross, if it is in the scene that it would leave.
func (s *Stage) foresee(id entity.ID, from, to *schedule.Scene) {
	if !s.willHold(from, id) || s.doomed(id) {
		return
	}
	q := &s.queue
	c := q.crossings.get(id)
	if s.futureOwner(id) == from.Home {
		c.owner, c.since = to.Home, len(q.requests)
	}
	c.last = wish{} // asking for that again would no longer be a repeat
	q.crossings.set(id, c)
	q.presence.set(sceneEntity{from, id}, leaving)
	q.presence.set(sceneEntity{to, id}, arriving)
}
