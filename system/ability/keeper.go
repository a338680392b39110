package ability

import "github.com/diorama/diorama/entity"

// keeper is a game's schedule, with the entities that it speaks of.
type keeper struct {
	*schedule
	world *entity.World
	timed entity.Access[timed]
}

func keeperOf(w *entity.World) keeper {
	return keeper{entity.Resource[schedule](w), w, entity.Of[timed](w)}
}

// enrol gives an entity the component that countdowns need, if it lacks it.
func (k *keeper) enrol(id entity.ID) (*timed, error) {
	if t := k.timed.Get(id); t != nil && t.Entity == id {
		return t, nil
	}
	if len(k.Clocks) == 0 && k.world.Alive(id) {
		k.Clocks, k.Slots = []clock{stopped: {}}, []countdown{none: {}}
	}
	if err := k.timed.Set(id, timed{Entity: id}); err != nil {
		return nil, err
	}
	return k.enrol(id) // outside a handler, hooks have run and may have removed it
}

// start begins a countdown of the entity that d names. It needs d's Entity, Every and Job.
func (k *keeper) start(d countdown, ticks int) (Timer, error) {
	t, err := k.enrol(d.Entity)
	if err != nil {
		return Timer{}, err
	}
	slot := k.takeSlot()
	k.Started++
	d.Serial, d.Clock, d.Next = k.Started, t.Clock, t.First
	if d.Job >= carrying {
		d.Item = k.Cargoes[d.Job-carrying].take()
	}
	if t.First != none {
		k.Slots[t.First].Prev = slot
	}
	k.Slots[slot], t.First = d, slot
	on := &k.Clocks[d.Clock]
	k.enqueue(on, entry{on.Now + uint64(ticks), d.Serial, slot})
	return Timer{slot, d.Serial}, nil
}

// takeSlot reclaims the slots of removed entities whenever the slots have doubled.
// Listening for removals instead would slow down those of every other entity.
func (k *keeper) takeSlot() int32 {
	if k.Free == none && len(k.Slots) >= k.SweepAt {
		used := 0
		for slot := int32(none + 1); int(slot) < len(k.Slots); slot++ {
			if k.world.Alive(k.Slots[slot].Entity) {
				used++
			} else {
				k.end(slot)
			}
		}
		k.SweepAt = 2*used + 64
	}
	slot := k.Free
	if slot == none {
		k.Slots = append(k.Slots, countdown{})
		return int32(len(k.Slots) - 1)
	}
	k.Free = k.Slots[slot].Next
	return slot
}

// end frees a slot that is in use.
func (k *keeper) end(slot int32) {
	d := &k.Slots[slot]
	k.dequeue(&k.Clocks[d.Clock], d.Place)
	if d.Next != none {
		k.Slots[d.Next].Prev = d.Prev
	}
	if d.Prev != none {
		k.Slots[d.Prev].Next = d.Next
	} else if t := k.timed.Get(d.Entity); t != nil {
		t.First = d.Next
	}
	if d.Job >= carrying {
		c := &k.Cargoes[d.Job-carrying]
		c.Free = append(c.Free, d.Item)
	}
	*d, k.Free = countdown{Next: k.Free}, slot
}

// find returns the countdown that t names, or nil.
func (k *keeper) find(t Timer) *countdown {
	if t.Slot <= none || int(t.Slot) >= len(k.Slots) {
		return nil
	}
	if d := &k.Slots[t.Slot]; d.Serial == t.Serial && k.world.Alive(d.Entity) {
		return d
	}
	return nil
}

// runs reports whether t names a countdown that does that job for that entity.
// The Timer in a component that was copied from another entity or game may name any other.
func (k *keeper) runs(t Timer, id entity.ID, j job) bool {
	d := k.find(t)
	return d != nil && d.Entity == id && d.Job == j
}

// drop ends an ability's countdown, if it has one.
func (k *keeper) drop(t *Timer, id entity.ID) {
	if k.runs(*t, id, recharging) {
		k.end(t.Slot)
	}
	*t = Timer{}
}

// Remaining returns the number of ticks until a countdown next ends, or 0 if t names none.
func (t Timer) Remaining(w *entity.World) int {
	k := keeperOf(w)
	if d := k.find(t); d != nil {
		return int(k.remaining(d))
	}
	return 0
}
