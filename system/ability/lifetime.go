package ability

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Lifetime is the component that removes its entity, with its descendants, after
// so many ticks. Setting a new one or changing Ticks starts the count again, and
// removing the component spares the entity.
type Lifetime struct {
	Ticks int   // a count ends as a tick begins, so 0 and 1 both end with the next
	Count count `yaml:"-"` // the system sets it
}

// Validate returns the [ErrInvalid] with which the lifetime would fail a game, or nil.
func (l Lifetime) Validate() error { return checkTicks("a Lifetime", l.Ticks) }

// Expired is published as a [Lifetime] ends, just before the entity is removed.
type Expired struct{ Entity entity.ID }

// Alarm is the component that publishes [Rang] after so many ticks: a timer that a
// prefab or a file can give an entity. It restarts and stops as a [Lifetime] does.
type Alarm struct {
	Name   string // passed on in Rang
	Ticks  int    // as in a Lifetime
	Repeat bool   // otherwise the component is removed as it rings
	Count  count  `yaml:"-"` // the system sets it
}

// Validate returns the [ErrInvalid] with which the alarm would fail a game, or nil.
func (a Alarm) Validate() error { return checkTicks("an Alarm", a.Ticks) }

func checkTicks(component string, ticks int) error {
	if ticks < 0 {
		return fmt.Errorf("%w: %s cannot take %d ticks", ErrInvalid, component, ticks)
	}
	return nil
}

// Rang is published when an [Alarm] ends.
type Rang struct {
	Entity entity.ID
	Name   string
}

// count is the system's note of the countdown that it started for a component.
type count struct {
	Timer  Timer
	Entity entity.ID
	Ticks  int
}

func (n *count) stale(id entity.ID, ticks int) bool { return n.Entity != id || n.Ticks != ticks }

type (
	mortal struct {
		ID       []entity.ID
		Lifetime []Lifetime `cache:"read"`
	}
	alarmed struct {
		ID    []entity.ID
		Alarm []Alarm `cache:"read"`
	}
)

// notice starts the countdowns of the components that were set or edited since the last tick began.
func (r *runner) notice() {
	for batch := range r.mortal.Changed() {
		ids, lifetimes := batch.ID, batch.Lifetime
		for i, id := range ids {
			if l := &lifetimes[i]; l.Count.stale(id, l.Ticks) {
				r.startLifetime(id)
			}
		}
	}
	for batch := range r.alarmed.Changed() {
		ids, alarms := batch.ID, batch.Alarm
		for i, id := range ids {
			if a := &alarms[i]; a.Count.stale(id, a.Ticks) {
				r.startAlarm(id)
			}
		}
	}
}

func (r *runner) startLifetime(id entity.ID) {
	if l := r.lifetimes.Get(id); l != nil && r.accepts(id, l.Validate()) {
		r.keepCounting(&l.Count, countdown{Entity: id, Job: expiring}, l.Ticks)
	}
}

func (r *runner) startAlarm(id entity.ID) {
	if a := r.alarms.Get(id); a != nil && r.accepts(id, a.Validate()) {
		r.keepCounting(&a.Count, countdown{Entity: id, Job: ringing, Every: uint64(max(a.Ticks, 1))}, a.Ticks)
	}
}

// keepCounting starts a component's countdown, unless the right one runs already.
func (r *runner) keepCounting(n *count, d countdown, ticks int) {
	if !n.stale(d.Entity, ticks) && r.runs(n.Timer, d.Entity, d.Job) {
		return
	}
	r.endJob(d.Entity, d.Job)
	timer, err := r.start(d, max(ticks, 1))
	*n = count{timer, d.Entity, ticks}
	r.c.Fail(err)
}

// endJob ends the countdown that an earlier value of a component had, which a new value does not name.
func (r *runner) endJob(id entity.ID, j job) {
	t, _ := r.timed.Value(id)
	for slot := t.First; slot != none && t.Entity == id; slot = r.Slots[slot].Next {
		if r.Slots[slot].Job == j {
			r.end(slot)
			return
		}
	}
}

func (r *runner) expire(to audience, id entity.ID, t Timer) {
	if l, _ := r.lifetimes.Value(id); l.Count.Timer != t || l.Count.stale(id, l.Ticks) {
		return
	}
	if announce(to, Expired{id}); r.world.Alive(id) {
		r.c.Fail(r.c.RemoveEntity(id))
	}
}

// ring ends or repeats an alarm. All their countdowns repeat, so that Repeat can be changed meanwhile.
func (r *runner) ring(to audience, id entity.ID, t Timer) {
	a, _ := r.alarms.Value(id)
	if a.Count.Timer != t || a.Count.stale(id, a.Ticks) {
		r.end(t.Slot)
		return
	}
	if !a.Repeat {
		r.end(t.Slot)
		r.c.Fail(r.alarms.Remove(id))
	}
	announce(to, Rang{id, a.Name})
}

func (r *runner) watchLifetimes() {
	r.mortal, r.alarmed = system.NewCache[mortal](r.c), system.NewCache[alarmed](r.c)
	r.mortal.OnEnter(r.startLifetime)
	r.alarmed.OnEnter(r.startAlarm)
}
