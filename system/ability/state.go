package ability

import (
	"slices"

	"github.com/diorama/diorama/entity"
)

// timerState is the resource that holds every countdown of a game: those of abilities, lifetimes,
// alarms and [Timers]. It is plain data linked by indexes, so snapshots, saves and the hash cover it.
//
// A countdown occupies one slot, and is in two structures at once: the doubly linked list of its
// entity, whose head is in the entity's [timerOwner], and the heap of the [clock] that the entity is on.
// [timerStore] keeps the slots, lists and heaps in agreement. The save tags give the fields' names in files.
type timerState struct {
	Slots      []countdown // slot 0 is noSlot
	FirstFree  int32       `save:"Free"` // the head of the list of unused slots, linked by Next
	SweepAt    int         // the number of slots at which those of removed entities are next reclaimed
	LastSerial uint64      `save:"Started"` // the Serial of the latest countdown
	Clocks     []clock     // clock 0 is stoppedClock
	// ClocksVersion changes whenever a clock's set of scenes does, which makes each [clockIndex] stale.
	ClocksVersion uint64      `save:"Layout"`
	EventPools    []eventPool `save:"Cargoes"` // one for each event type that a timer has carried
	// Requests lists, for entities in several scenes, the triggers and signals that a scene has claimed; see abilityListener.claim.
	// It is emptied as each tick begins, and when a scene stops running.
	Requests map[entity.ID][]request `save:"Asked"`
}

// noSlot ends a linked list of slots. No countdown ever has this slot.
const noSlot = 0

// countdown is one running timer, or an unused slot.
type countdown struct {
	Serial     uint64 // numbers countdowns in the order in which they started; 0 in an unused slot
	Entity     entity.ID
	Every      uint64  // the ticks between repeats, or 0 if it ends once
	Purpose    purpose `save:"Job"`
	EventIndex int32   `save:"Item"` // for a timer with an event, the index into timerEvents.Events
	Clock      int32   // the index into Clocks
	HeapIndex  int32   `save:"Place"` // the index of its entry in that clock's heap
	Prev, Next int32   // the neighbouring slots in the entity's list
}

// purpose says what happens when a countdown ends.
type purpose int32

const (
	forRecharge purpose = iota // an ability gets a charge back
	forLifetime                // the entity is removed
	forAlarm                   // Rang is published
	forEvent                   // forEvent+i publishes an event of the type of EventPools[i]
)

// timerOwner is the private component of every entity that has, or may get, countdowns.
type timerOwner struct {
	_      entity.Private
	Entity entity.ID // the entity that has the component; any other value marks a copy, whose other fields are ignored
	Clock  int32     // the index of the clock for the entity's scenes
	First  int32     // the head of its list: the slot of its latest countdown, or noSlot
}

// eventPool allocates indexes into the [timerEvents] of one event type. It is kept apart
// from the events, so that a countdown can be freed by code that does not know their Go type.
type eventPool struct {
	Type string  // the event type's name, as [NewTimers] forms it
	Len  int32   `save:"Items"` // the number of indexes that have ever been handed out
	Free []int32 // the indexes that can be reused
}

func (p *eventPool) allocate() int32 {
	if last := len(p.Free) - 1; last >= 0 {
		index := p.Free[last]
		p.Free = p.Free[:last]
		return index
	}
	p.Len++
	return p.Len - 1
}

// ensurePool returns the purpose of the timers that publish an event type, and adds the type's pool on first use.
func (s *timerState) ensurePool(typeName string) purpose {
	i := slices.IndexFunc(s.EventPools, func(p eventPool) bool { return p.Type == typeName })
	if i < 0 {
		i, s.EventPools = len(s.EventPools), append(s.EventPools, eventPool{Type: typeName})
	}
	return forEvent + purpose(i)
}

// poolOf returns the pool of a purpose from forEvent upwards.
func (s *timerState) poolOf(p purpose) *eventPool { return &s.EventPools[p-forEvent] }
