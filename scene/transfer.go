package scene

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/internal/store"
)

// Transfer moves an entity and its present descendants from one scene to
// another, with their IDs and components. What was entered in from is entered in
// to, single registrations carry over by the system's name, and what from
// owned, to owns. A registration with a system that to lacks waits, unused, for
// a scene that has it.
func (s *Stage) Transfer(id entity.ID, from, to string) error {
	w := wish{verb: transfer, from: from, to: to, entity: store.ID(id)}
	if err := s.ready(); err != nil {
		return fmt.Errorf("transferring %s: %w", s.world.Describe(w.entity), err)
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
		return inScene(from, s.world.Errorf(w.entity, "%w: it cannot be transferred to the scene that it leaves", ErrState))
	}
	r.tree = s.world.AppendTree(nil, w.entity)
	if s.doomed(w.entity) {
		return inScene(from, s.world.Errorf(w.entity, "%w: it is about to be removed with its scene", entity.ErrDead))
	}
	if !s.willHold(r.out, w.entity) {
		return inScene(from, s.world.Errorf(w.entity, "%w", ErrNotRegistered))
	}
	s.plan()
	for _, id := range r.tree {
		s.foresee(id, r.out, r.in)
	}
	return s.submit(r)
}

// crossing is what the waiting transfers will do to an entity.
type crossing struct {
	last  wish                 // the latest that named it
	moves [][2]*schedule.Scene // from and to, for each that takes it along
	owner *schedule.Scene      // its new owner, if it gets one
	since int                  // the number of requests before it does
}

func (s *Stage) willHold(scene *schedule.Scene, id store.ID) bool {
	for _, move := range slices.Backward(s.queue.crossings[id].moves) {
		if scene == move[0] || scene == move[1] {
			return scene == move[1]
		}
	}
	return scene.Home.Holds(id)
}

func (s *Stage) willOwn(scene *schedule.Scene, id store.ID) bool {
	if owner := s.queue.crossings[id].owner; owner != nil {
		return owner == scene
	}
	return scene.Home.Owns(id)
}

// doomed reports whether a waiting restart or removal takes an entity with it.
func (s *Stage) doomed(id store.ID) bool {
	since := s.queue.crossings[id].since
	for _, e := range s.queue.emptied {
		if e.at >= since && s.willOwn(e.scene, id) {
			return true
		}
	}
	return false
}

// foresee notes that an entity will cross, if it is in the scene that it would leave.
func (s *Stage) foresee(id store.ID, from, to *schedule.Scene) {
	if !s.willHold(from, id) || s.doomed(id) {
		return
	}
	c := s.queue.crossings[id]
	if s.willOwn(from, id) {
		c.owner, c.since = to, len(s.queue.requests)
	}
	c.moves = append(c.moves, [2]*schedule.Scene{from, to})
	c.last = wish{} // asking for that again would no longer be a repeat
	s.queue.crossings[id] = c
}
