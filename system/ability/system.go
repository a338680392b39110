package ability

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// Name is the name of the system.
const Name = "ability"

// System returns the system that counts for a scene's abilities, timers, alarms and lifetimes.
// It runs as each tick begins, and cannot be added in a phase.
func System() system.System { return system.New(Name, setup) }

// runner is the system in one scene. What it keeps of its own follows from the schedule.
type runner struct {
	caster
	lifetimes entity.Access[Lifetime]
	alarms    entity.Access[Alarm]
	able      *system.Cache[able]
	mortal    *system.Cache[mortal]
	alarmed   *system.Cache[alarmed]
	clocks    []int32 // those whose scenes include this one
	layout    uint64  // the schedule's Layout when they were listed
	index     *clockIndex
	carriers  *carriers
}

type counted struct {
	_ []timed
}

func setup(c *system.Context) error {
	c.RefusePhase()
	w := c.World()
	r := &runner{caster: casterOf(c), lifetimes: entity.Of[Lifetime](w), alarms: entity.Of[Alarm](w), carriers: entity.Transient[carriers](w)}
	r.index = entity.Transient[clockIndex](w)
	r.index.reset()         // it has missed any restore that left the game without this system
	system.State[agenda](c) // so that the game knows the type before it loads one
	members := system.NewCache[counted](c)
	members.OnEnter(func(id entity.ID) { r.move(id, true) })
	members.OnLeave(func(id entity.ID) { r.move(id, false) })
	r.watchLifetimes()
	r.watchAbilities()

	// Each step is done in every scene before the next is in any, since scenes can share a clock.
	system.On(c, func(system.Began) {
		r.notice()
		r.noticeEdits()
	}, system.In(system.Input))
	system.On(c, r.advance, system.In(system.Update))
	system.On(c, func(system.Began) { r.finishDue() }, system.In(system.Move))
	system.On(c, r.renameScene)
	system.On(c, func(system.Restored) {
		r.clocks, r.layout = r.clocks[:0], 0
		r.index.reset()
		r.followRenamedEvents()
	})
	return nil
}

func (r *runner) move(id entity.ID, in bool) {
	if t, err := r.enrol(id); err == nil { // an earlier hook may have removed it
		r.join(t, r.c.Scene(), in, &r.index.scratch)
	}
}

func (r *runner) refuse(id entity.ID, err error) {
	r.c.Fail(fmt.Errorf("%s: %w", r.world.Describe(id), err))
}

// accepts reports whether a component of an entity had no fault, and fails the game if it had.
func (r *runner) accepts(id entity.ID, fault error) bool {
	if fault != nil {
		r.refuse(id, fault)
	}
	return fault == nil
}

func (r *runner) ownClocks() []int32 {
	if r.layout != r.Layout {
		r.clocks, r.layout = r.index.appendClocks(r.clocks[:0], r.schedule, r.c.Scene()), r.Layout
	}
	return r.clocks
}

// advance counts a tick on each of the scene's clocks that no other scene has counted it on.
func (r *runner) advance(e system.Began) {
	r.Asked = nil
	for _, i := range r.ownClocks() {
		if k := &r.Clocks[i]; k.Tick != e.Tick {
			k.Now, k.Tick = k.Now+1, e.Tick
		}
	}
}

// finishDue looks afresh after each countdown, since handlers may start and cancel others.
func (r *runner) finishDue() {
	for {
		var first *entry
		for _, i := range r.ownClocks() {
			k := &r.Clocks[i]
			if len(k.Queue) > 0 && k.Queue[0].Due <= k.Now && (first == nil || k.Queue[0].Serial < first.Serial) {
				first = &k.Queue[0]
			}
		}
		if first == nil {
			return
		}
		r.finish(Timer{first.Slot, first.Serial})
	}
}

func (r *runner) finish(t Timer) {
	d := r.Slots[t.Slot]
	alive := r.world.Alive(d.Entity)
	if k := &r.Clocks[d.Clock]; alive && d.Every > 0 {
		r.place(k.Queue, int(d.Place), entry{k.Now + d.Every, d.Serial, t.Slot})
	} else {
		r.end(t.Slot)
	}
	switch to := r.audience(d.Clock); {
	case !alive:
	case d.Job == recharging:
		r.recharge(to, d.Entity, t)
	case d.Job == expiring:
		r.expire(to, d.Entity, t)
	case d.Job == ringing:
		r.ring(to, d.Entity, t)
	default:
		r.carry(to, d)
	}
}

func (r *runner) carry(to audience, d countdown) {
	name := r.Cargoes[d.Job-carrying].Type
	if carrier := (*r.carriers)[name]; carrier != nil {
		carrier.deliver(to, d)
	} else {
		r.refuse(d.Entity, fmt.Errorf("%w: no Setup has called NewTimers for %s", ErrInvalid, name))
	}
}

// audience is who hears an entity's events: the scene of c, or all that run.
type audience struct {
	c   *system.Context
	all bool
}

func (s *caster) audience(clock int32) audience {
	if clock == stopped {
		return audience{c: s.c}
	}
	scenes := s.Clocks[clock].Scenes
	return audience{s.c, len(scenes) > 1 || scenes[0] != s.c.Scene()}
}

func announce[E any](to audience, e E) {
	if to.all {
		eventbus.Publish(to.c.Bus(), e)
	} else {
		system.Emit(to.c, e)
	}
}
