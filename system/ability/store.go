package ability

import "github.com/diorama/diorama/entity"

// timerStore starts, finds and ends countdowns. It is a cheap handle that pairs the game's [timerState] with
// the world, which says which entities are alive and holds the head of each entity's list. It publishes nothing.
type timerStore struct {
	*timerState
	world  *entity.World
	owners entity.Access[timerOwner]
}

func timerStoreOf(w *entity.World) timerStore {
	return timerStore{entity.Resource[timerState](w), w, entity.Of[timerOwner](w)}
}

// ensureOwner returns an entity's [timerOwner], which it adds if need be. It fails if the entity is dead.
func (s *timerStore) ensureOwner(id entity.ID) (*timerOwner, error) {
	if owner := s.owners.Get(id); owner != nil && owner.Entity == id {
		return owner, nil
	}
	if len(s.Clocks) == 0 && s.world.Alive(id) { // the game's first owner; a refused call must leave the state as it was
		s.Clocks, s.Slots = []clock{stoppedClock: {}}, []countdown{noSlot: {}}
	}
	if err := s.owners.Set(id, timerOwner{Entity: id}); err != nil {
		return nil, err
	}
	return s.ensureOwner(id) // outside a handler, Set has run hooks, which may have removed the entity
}

// clockOf returns the index of the clock that an entity is on.
func (s *timerStore) clockOf(id entity.ID) int32 {
	if owner, _ := s.owners.Value(id); owner.Entity == id {
		return owner.Clock
	}
	return stoppedClock
}

// start begins a countdown that ends in a number of ticks. The caller sets d's Entity, Every and Purpose.
func (s *timerStore) start(d countdown, ticks int) (Timer, error) {
	owner, err := s.ensureOwner(d.Entity)
	if err != nil {
		return Timer{}, err
	}
	slot := s.allocateSlot()
	s.LastSerial++
	d.Serial, d.Clock, d.Next = s.LastSerial, owner.Clock, owner.First
	if d.Purpose >= forEvent {
		d.EventIndex = s.poolOf(d.Purpose).allocate()
	}
	if owner.First != noSlot {
		s.Slots[owner.First].Prev = slot
	}
	s.Slots[slot], owner.First = d, slot
	c := &s.Clocks[d.Clock]
	s.heapPush(c, heapEntry{c.Now + uint64(ticks), d.Serial, slot})
	return Timer{slot, d.Serial}, nil
}

// allocateSlot returns an unused slot. Each time that the number of slots has doubled, it first frees the
// countdowns of removed entities. Subscribing to removals instead would slow down the removal of every entity.
func (s *timerStore) allocateSlot() int32 {
	if s.FirstFree == noSlot && len(s.Slots) >= s.SweepAt {
		live := 0
		for slot := int32(noSlot + 1); int(slot) < len(s.Slots); slot++ {
			if s.world.Alive(s.Slots[slot].Entity) {
				live++
			} else {
				s.free(slot)
			}
		}
		s.SweepAt = 2*live + 64 // the 64 keeps a small game from sweeping often
	}
	slot := s.FirstFree
	if slot == noSlot {
		s.Slots = append(s.Slots, countdown{})
		return int32(len(s.Slots) - 1)
	}
	s.FirstFree = s.Slots[slot].Next
	return slot
}

// free ends the countdown in a slot: it leaves its clock's heap and its entity's list, and gives up its event's index.
func (s *timerStore) free(slot int32) {
	d := &s.Slots[slot]
	s.heapRemove(&s.Clocks[d.Clock], d.HeapIndex)
	if d.Next != noSlot {
		s.Slots[d.Next].Prev = d.Prev
	}
	if d.Prev != noSlot {
		s.Slots[d.Prev].Next = d.Next
	} else if owner := s.owners.Get(d.Entity); owner != nil {
		owner.First = d.Next
	}
	if d.Purpose >= forEvent {
		pool := s.poolOf(d.Purpose)
		pool.Free = append(pool.Free, d.EventIndex)
	}
	*d, s.FirstFree = countdown{Next: s.FirstFree}, slot // push the slot on the free list
}

// freeLatest ends the latest of an entity's countdowns whose Purpose is p, if there is one.
func (s *timerStore) freeLatest(id entity.ID, p purpose) {
	owner, _ := s.owners.Value(id)
	for slot := owner.First; slot != noSlot && owner.Entity == id; slot = s.Slots[slot].Next {
		if s.Slots[slot].Purpose == p {
			s.free(slot)
			return
		}
	}
}

// find returns the countdown that t names, or nil if it has ended or its entity is dead.
func (s *timerStore) find(t Timer) *countdown {
	if t.Slot <= noSlot || int(t.Slot) >= len(s.Slots) {
		return nil
	}
	if d := &s.Slots[t.Slot]; d.Serial == t.Serial && s.world.Alive(d.Entity) {
		return d
	}
	return nil
}

// isRunning reports whether t names a countdown of this entity and purpose. Both are checked because
// the Timer in a component that was copied from another entity or game may name an unrelated countdown.
func (s *timerStore) isRunning(t Timer, id entity.ID, p purpose) bool {
	d := s.find(t)
	return d != nil && d.Entity == id && d.Purpose == p
}
