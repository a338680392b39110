package ability

import (
	"fmt"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/typename"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Timers starts and cancels countdowns that end by publishing an E. It holds no state of its own.
type Timers[E any] struct {
	keeper  keeper
	c       *system.Context
	name    string
	carried *carried[E]
}

// carried is the resource that holds the events of one type's timers.
type carried[E any] struct {
	Events []E
	// Type is the cargo's Type. A load that renames E leaves both as they were, which is how the two find each other.
	Type string `entity:"unhashed"`
}

// agenda is the scene's state: the entity that stands for the scene, as the owner of its timers.
type agenda struct{ Owner entity.ID }

// NewTimers returns a system's means of sending events of type E later. Call it
// in Setup, so that a game knows every type that its saved timers may carry.
// E must be a plain value, by the rules for components, or Setup fails.
func NewTimers[E any](c *system.Context) *Timers[E] {
	event, w := reflect.TypeFor[E](), c.World()
	t := &Timers[E]{keeperOf(w), c, typename.PkgPath(event) + " " + typename.Short(event), entity.Resource[carried[E]](w)}
	var zero E
	if _, err := entity.Copy(zero); err != nil {
		c.Fail(fmt.Errorf("timers cannot carry %v: %w", event, err))
		return t
	}
	all := entity.Transient[carriers](w)
	if *all == nil {
		*all = carriers{}
	}
	if known := (*all)[t.name]; known != nil && known != carrier(t.carried) {
		c.Fail(fmt.Errorf("%w: timers carry another type that is also named %v", ErrInvalid, event))
		return t
	}
	(*all)[t.name] = t.carried
	return t
}

// After publishes a deep copy of e so many ticks from now, at least 1.
//
// The timer belongs to owner: it counts in that entity's scenes, goes with it to
// others, and ends unheard if it is removed. With a zero owner it belongs to the
// system's scene, and ends when that restarts.
func (t *Timers[E]) After(owner entity.ID, ticks int, e E) (Timer, error) {
	return t.start(countdown{Entity: owner}, ticks, e)
}

// Every is like [Timers.After], but publishes e at that interval until it is cancelled.
func (t *Timers[E]) Every(owner entity.ID, ticks int, e E) (Timer, error) {
	return t.start(countdown{Entity: owner, Every: uint64(ticks)}, ticks, e)
}

func (t *Timers[E]) start(d countdown, ticks int, e E) (timer Timer, err error) {
	if ticks < 1 {
		return timer, fmt.Errorf("%w: a timer needs at least 1 tick, not %d", ErrInvalid, ticks)
	}
	if e, err = entity.Copy(e); err == nil {
		d.Entity, err = t.owner(d.Entity)
	}
	if err != nil {
		return timer, fmt.Errorf("starting a timer for %T: %w", e, err)
	}
	d.Job = t.keeper.jobFor(t.name)
	if timer, err = t.keeper.start(d, ticks); err != nil {
		return timer, err
	}
	if item := t.keeper.Slots[timer.Slot].Item; int(item) < len(t.carried.Events) {
		t.carried.Events[item] = e
	} else {
		t.carried.Events, t.carried.Type = append(t.carried.Events, e), t.name
	}
	return timer, nil
}

// owner returns the entity that a timer is to belong to, enrolled.
func (t *Timers[E]) owner(id entity.ID) (_ entity.ID, err error) {
	k, c := &t.keeper, t.c
	if id == 0 {
		id = system.State[agenda](c).Owner
		if !k.world.Alive(id) {
			id = 0
		}
	}
	if own, _ := k.timed.Value(id); own.Entity == id && own.Clock != stopped {
		return id, nil
	}
	if !scene.StageOf(c).HasSystem(c.Scene(), Name) {
		return 0, fmt.Errorf("%w: scene %q needs ability.System to count its ticks", scene.ErrUnknownSystem, c.Scene())
	}
	if id == 0 {
		if id, err = c.Spawn(timed{}); err != nil {
			return 0, err
		}
		system.State[agenda](c).Owner = id
	}
	_, err = k.enrol(id)
	return id, err
}

// Cancel ends a timer that carries an E, unheard, and reports whether there was one to end.
func (t *Timers[E]) Cancel(timer Timer) bool {
	d := t.keeper.find(timer)
	if d == nil || d.Job < carrying || t.keeper.Cargoes[d.Job-carrying].Type != t.name {
		return false
	}
	t.carried.take(d.Item)
	t.keeper.end(timer.Slot)
	return true
}

func (p *carried[E]) holds(c *cargo) (yes, surely bool) {
	if p.Type != "" {
		return p.Type == c.Type, true
	}
	return len(p.Events) == int(c.Items), false
}

func (p *carried[E]) setType(name string) { p.Type = name }

func (p *carried[E]) take(item int32) (e E) {
	e, p.Events[item] = p.Events[item], e
	return e
}

func (p *carried[E]) deliver(to audience, d countdown) {
	if d.Every == 0 {
		announce(to, p.take(d.Item))
		return
	}
	e, err := entity.Copy(p.Events[d.Item])
	if to.c.Fail(err); err == nil {
		announce(to, e)
	}
}

// carrier publishes one type of event for the system, which knows the type only by name.
type carrier interface {
	deliver(audience, countdown)
	// holds reports whether it holds a cargo's events. Format 1 did not say, and then the answer is only whether it could.
	holds(*cargo) (yes, surely bool)
	setType(string)
}

// carriers serve all of a game's scenes, so a timer can go to one whose systems never start its kind.
type carriers map[string]carrier
