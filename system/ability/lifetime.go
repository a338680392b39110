package ability

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Lifetime is the component that removes its entity, with its descendants, after
// a number of ticks. Setting a new one or changing Ticks starts the count again, and
// removing the component spares the entity.
type Lifetime struct {
	Ticks int          // a countdown ends as a tick begins, so 0 and 1 both end as the next tick begins
	Count startedTimer `yaml:"-"` // the system sets it
}

// Validate returns the [ErrInvalid] with which the lifetime would fail a game, or nil.
func (l Lifetime) Validate() error { return checkTicks("a Lifetime", l.Ticks) }

// Expired is published as a [Lifetime] ends, just before the entity is removed.
type Expired struct{ Entity entity.ID }

// Alarm is the component that publishes [Rang] after a number of ticks: a timer that a
// prefab or a file can give an entity. It restarts and stops as a [Lifetime] does.
type Alarm struct {
	Name   string       // passed on in Rang
	Ticks  int          // as in a Lifetime
	Repeat bool         // otherwise the component is removed as it rings
	Count  startedTimer `yaml:"-"` // the system sets it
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

// startedTimer records, inside a [Lifetime] or [Alarm], the countdown that the system started and what it was started for.
type startedTimer struct {
	Timer  Timer
	Entity entity.ID
	Ticks  int
}

// stale reports whether the component is new, was copied from another entity, or has had its Ticks edited.
func (t *startedTimer) stale(id entity.ID, ticks int) bool { return t.Entity != id || t.Ticks != ticks }

// componentTimers runs the [Lifetime] and [Alarm] components of one scene. Removing or replacing
// a component does not cancel its countdown: the countdown is found to be obsolete when it ends.
type componentTimers struct {
	store         timerStore
	c             *system.Context
	lifetimes     entity.Access[Lifetime]
	alarms        entity.Access[Alarm]
	lifetimeCache *system.Cache[lifetimeView]
	alarmCache    *system.Cache[alarmView]
}

type lifetimeView readView[Lifetime]

type alarmView readView[Alarm]

func newComponentTimers(c *system.Context, store timerStore) *componentTimers {
	t := &componentTimers{store, c, entity.Of[Lifetime](c.World()), entity.Of[Alarm](c.World()), system.NewCache[lifetimeView](c), system.NewCache[alarmView](c)}
	t.lifetimeCache.OnEnter(t.startLifetime)
	t.alarmCache.OnEnter(t.startAlarm)
	return t
}

// syncEdited restarts the countdowns of the components that were set or edited since the last tick began.
func (t *componentTimers) syncEdited() {
	for batch := range t.lifetimeCache.Changed() {
		lifetimes := batch.Value
		for i, id := range batch.ID {
			if l := &lifetimes[i]; l.Count.stale(id, l.Ticks) {
				t.startLifetime(id)
			}
		}
	}
	for batch := range t.alarmCache.Changed() {
		alarms := batch.Value
		for i, id := range batch.ID {
			if a := &alarms[i]; a.Count.stale(id, a.Ticks) {
				t.startAlarm(id)
			}
		}
	}
}

func (t *componentTimers) startLifetime(id entity.ID) {
	if l := t.lifetimes.Get(id); l != nil && checkEntity(t.c, id, l.Validate()) {
		t.ensureRunning(&l.Count, countdown{Entity: id, Purpose: forLifetime}, l.Ticks)
	}
}

// startAlarm always starts a repeating countdown, so that Repeat can be changed while it runs.
func (t *componentTimers) startAlarm(id entity.ID) {
	if a := t.alarms.Get(id); a != nil && checkEntity(t.c, id, a.Validate()) {
		t.ensureRunning(&a.Count, countdown{Entity: id, Purpose: forAlarm, Every: uint64(max(a.Ticks, 1))}, a.Ticks)
	}
}

// ensureRunning starts a component's countdown, unless the right one is running already.
func (t *componentTimers) ensureRunning(started *startedTimer, d countdown, ticks int) {
	if !started.stale(d.Entity, ticks) && t.store.isRunning(started.Timer, d.Entity, d.Purpose) {
		return
	}
	// Cancel the countdown of the component's previous value. It is found by its purpose, since a new value overwrites the Timer.
	t.store.freeLatest(d.Entity, d.Purpose)
	timer, err := t.store.start(d, max(ticks, 1))
	*started = startedTimer{timer, d.Entity, ticks}
	t.c.Fail(err)
}

// expire removes the entity whose lifetime's countdown has ended, unless that countdown is obsolete.
func (t *componentTimers) expire(to audience, id entity.ID, ended Timer) {
	if l, _ := t.lifetimes.Value(id); l.Count.Timer != ended || l.Count.stale(id, l.Ticks) {
		return
	}
	if publish(to, Expired{id}); t.store.world.Alive(id) {
		t.c.Fail(t.c.RemoveEntity(id))
	}
}

// ring publishes [Rang] for an alarm. Its countdown has been rescheduled already, so ring cancels one that is obsolete or is not to repeat.
func (t *componentTimers) ring(to audience, id entity.ID, ended Timer) {
	a, _ := t.alarms.Value(id)
	if a.Count.Timer != ended || a.Count.stale(id, a.Ticks) {
		t.store.free(ended.Slot)
		return
	}
	if !a.Repeat {
		t.store.free(ended.Slot)
		t.c.Fail(t.alarms.Remove(id))
	}
	publish(to, Rang{id, a.Name})
}
