package collision

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// refresh brings the index up to date with the components that have changed.
func (s *Space) refresh() {
	s.turn, s.follower.count = intrinsic.HandlerSerial(s.c), 0
	for batch := range s.shapes.Changed() {
		for i, id := range batch.ID {
			c := &batch.Collider[i]
			slot, ok := s.slotOf(id)
			if ok && !s.members[slot].tiled && (s.members[slot].traits != traitsOf(c) || !s.details[slot].shape.equal(&c.Shape)) {
				s.reread(slot)
			}
		}
	}
	for batch := range s.tiles.Changed() {
		for _, id := range batch.ID {
			if slot, ok := s.slotOf(id); ok {
				s.reread(slot)
			}
		}
	}
	for batch := range s.colliders.Changed() {
		s.follow(batch.ID, batch.Global, false)
	}
	for batch := range s.tilemaps.Changed() {
		s.follow(batch.ID, batch.Global, true)
	}
	s.followRest()
	if len(s.unplaced) > 0 {
		s.unplaced = slices.DeleteFunc(s.unplaced, s.placeEarly)
	}
}

// reread copies a member's shape from its components.
func (s *Space) reread(slot int32) {
	m := &s.members[slot]
	collider, ok := entity.Value[Collider](s.c.World(), m.id)
	var err error
	if m.tiled {
		err = s.retile(slot, &collider)
	} else if ok {
		err = s.reshape(slot, &collider)
	}
	if err == nil {
		s.measure(slot)
		err = s.place(&s.own, m)
	}
	s.conclude(slot, err)
}

// conclude files a change to one member, which may have failed.
func (s *Space) conclude(slot int32, err error) {
	if s.file(&s.own); err != nil {
		s.refuse(slot, err)
	}
}

// refuse fails the game for a member, and leaves that absent so that a restore makes it afresh.
func (s *Space) refuse(slot int32, err error) {
	s.dropPieces(&s.members[slot])
	s.fail(s.members[slot].id, err)
}

// placeEarly puts a member that propagation has yet to reach where it will be. It reports whether there is no need.
func (s *Space) placeEarly(id entity.ID) bool {
	slot, ok := s.slotOf(id)
	global, _ := entity.Value[transform.GlobalTransform](s.c.World(), id)
	if !ok || global != (transform.GlobalTransform{}) {
		return true
	}
	s.catchUp(slot)
	return false
}

// catchUp gives a member its pose as of this moment.
func (s *Space) catchUp(slot int32) {
	id := s.members[slot].id
	global, _ := transform.Global(s.c.World(), id)
	s.conclude(slot, s.move(&s.own, &s.members[slot], &global))
}

func (s *Space) fail(id entity.ID, err error) {
	if err != nil {
		s.c.Fail(fmt.Errorf("%s: %w", s.c.World().Describe(id), err))
	}
}
