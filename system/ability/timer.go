package ability

import (
	"fmt"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/typename"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Timer names one countdown. It is a plain value, to be kept in a component or in a
// scene's state. The zero Timer names none, and so does one that has ended.
type Timer struct {
	Slot   int32
	Serial uint64
}

// Remaining returns the number of ticks until a countdown next ends, or 0 if t names none.
func (t Timer) Remaining(w *entity.World) int {
	store := timerStoreOf(w)
	if d := store.find(t); d != nil {
		return int(store.ticksLeft(d))
	}
	return 0
}

// Timers starts and cancels countdowns that end by publishing an E. It holds no state of its own.
type Timers[E any] struct {
	store    timerStore
	c        *system.Context
	typeName string // of E, as saves have it
	events   *timerEvents[E]
}

// sceneTimerOwner is scene state. It names the entity that is spawned to own the timers started with a zero owner.
type sceneTimerOwner struct{ Owner entity.ID }

// NewTimers returns a system's means of sending events of type E later. Call it
// in Setup, so that a game knows every type that its saved timers may carry.
// E must be a plain value, by the rules for components, or Setup fails.
func NewTimers[E any](c *system.Context) *Timers[E] {
	event, w := reflect.TypeFor[E](), c.World()
	t := &Timers[E]{timerStoreOf(w), c, typename.PkgPath(event) + " " + typename.Short(event), entity.Resource[timerEvents[E]](w)}
	var zero E
	if _, err := entity.Copy(zero); err != nil {
		c.Fail(fmt.Errorf("timers cannot carry %v: %w", event, err))
	} else if !entity.Transient[eventRegistry](w).add(t.typeName, t.events) {
		c.Fail(fmt.Errorf("%w: timers carry another type that is also named %v", ErrInvalid, event))
	}
	return t
}

// After publishes a deep copy of e when a number of ticks, at least 1, have passed.
//
// The timer belongs to owner: it counts while that entity's scenes run, moves with the entity to
// other scenes, and ends with no event if the entity is removed. With a zero owner it belongs to the
// system's scene, and ends when that restarts.
func (t *Timers[E]) After(owner entity.ID, ticks int, e E) (Timer, error) {
	return t.start(countdown{Entity: owner}, ticks, e)
}

// Every is like [Timers.After], but publishes e at that interval until it is cancelled.
func (t *Timers[E]) Every(owner entity.ID, ticks int, e E) (Timer, error) {
	return t.start(countdown{Entity: owner, Every: uint64(ticks)}, ticks, e)
}

// Cancel ends a timer without publishing its event. It reports false if the timer has already ended, or does not carry an E.
func (t *Timers[E]) Cancel(timer Timer) bool {
	d := t.store.find(timer)
	if d == nil || d.Purpose < forEvent || t.store.poolOf(d.Purpose).Type != t.typeName {
		return false
	}
	t.events.take(d.EventIndex)
	t.store.free(timer.Slot)
	return true
}

func (t *Timers[E]) start(d countdown, ticks int, e E) (timer Timer, err error) {
	if ticks < 1 {
		return timer, fmt.Errorf("%w: a timer needs at least 1 tick, not %d", ErrInvalid, ticks)
	}
	if e, err = entity.Copy(e); err == nil {
		d.Entity, err = t.resolveOwner(d.Entity)
	}
	if err != nil {
		return timer, fmt.Errorf("starting a timer for %T: %w", e, err)
	}
	d.Purpose = t.store.ensurePool(t.typeName)
	if timer, err = t.store.start(d, ticks); err != nil {
		return timer, err
	}
	if index := t.store.Slots[timer.Slot].EventIndex; int(index) < len(t.events.Events) {
		t.events.Events[index] = e
	} else { // the pool has handed out a new index, which is the next one
		t.events.Events, t.events.Type = append(t.events.Events, e), t.typeName
	}
	return timer, nil
}

// resolveOwner returns the entity that a new timer is to belong to, and gives that entity a [timerOwner].
// A zero id stands for the scene's [sceneTimerOwner], which is spawned on first use and again after a restart has removed it.
func (t *Timers[E]) resolveOwner(id entity.ID) (_ entity.ID, err error) {
	c := t.c
	if id == 0 {
		if id = system.State[sceneTimerOwner](c).Owner; !t.store.world.Alive(id) {
			id = 0
		}
	}
	if t.store.clockOf(id) != stoppedClock { // some scene counts the entity's ticks already
		return id, nil
	}
	if !scene.StageOf(c).HasSystem(c.Scene(), Name) {
		return 0, fmt.Errorf("%w: scene %q needs ability.System to count its ticks", scene.ErrUnknownSystem, c.Scene())
	}
	if id == 0 {
		if id, err = c.Spawn(timerOwner{}); err != nil {
			return 0, err
		}
		system.State[sceneTimerOwner](c).Owner = id
	}
	_, err = t.store.ensureOwner(id)
	return id, err
}
