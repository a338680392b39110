package ability

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Name is the name of the system.
const Name = "ability"

// ErrInvalid means that a number of ticks or charges is out of range, or that an ability's name is empty or taken.
var ErrInvalid = errors.New("invalid ability or timer")

// System returns the system that counts ticks for a scene's abilities, timers, alarms and lifetimes.
// It runs as each tick begins, and cannot be added in a phase.
func System() system.System { return system.New(Name, setup) }

// sceneTicker advances one scene's clocks as each tick begins, and hands each countdown that has ended to the
// code for its purpose. All that it holds is derived from the game's [timerState], so a snapshot needs none of it.
type sceneTicker struct {
	store      timerStore
	c          *system.Context
	charges    chargeRules
	components *componentTimers
	events     *eventRegistry

	index         *clockIndex
	clocks        []int32 // the clocks whose sets include this scene; read it through ownClocks
	clocksVersion uint64  // the ClocksVersion for which clocks is right
}

func setup(c *system.Context) error {
	c.RefusePhase()
	w := c.World()
	t := &sceneTicker{store: timerStoreOf(w), c: c, charges: chargeRulesOf(c), events: entity.Transient[eventRegistry](w), index: entity.Transient[clockIndex](w)}
	if t.index.byScene == nil { // this is the game's first ability system
		t.index.byScene = map[string][]int32{}
		// When a scene stops running, another may take over its requests. These subscriptions are
		// made once for the whole game, since a handler in each scene would make stopping n scenes quadratic.
		state := t.store.timerState
		eventbus.Subscribe(c.Bus(), func(scene.Paused) { state.Requests = nil }, eventbus.EveryRun())
		eventbus.Subscribe(c.Bus(), func(scene.Deactivated) { state.Requests = nil }, eventbus.EveryRun())
	}
	t.index.version = unbuilt        // the index has missed any restore that happened while no scene had this system
	system.State[sceneTimerOwner](c) // so that the game knows the type before it loads a save
	owners := system.NewCache[struct{ _ []timerOwner }](c)
	owners.OnEnter(func(id entity.ID) { t.setInScene(id, true) })
	owners.OnLeave(func(id entity.ID) { t.setInScene(id, false) })
	t.components = newComponentTimers(c, t.store)
	abilities := newAbilityListener(t.charges)

	// Scenes can share a clock, so each of these three steps is done in every scene before the next is done in any.
	// The phases serve only to order them: all three handle Began, before any of the tick's Computation.
	system.On(c, func(system.Began) {
		t.components.syncEdited()
		abilities.syncEdited()
	}, system.In(system.Input))
	system.On(c, t.advanceClocks, system.In(system.Update))
	system.On(c, t.finishDue, system.In(system.Move))

	system.On(c, t.store.renameScene)
	system.On(c, func(system.Restored) {
		t.clocksVersion, t.index.version = unbuilt, unbuilt
		c.Fail(t.events.migratePools(&t.store))
	})
	return nil
}

// setInScene moves an entity that has entered or left this scene to the clock for its new set of scenes.
func (t *sceneTicker) setInScene(id entity.ID, inScene bool) {
	if owner, err := t.store.ensureOwner(id); err == nil { // an earlier hook may have removed the entity
		t.store.setInScene(owner, t.c.Scene(), inScene, &t.index.scratch)
	}
}

// ownClocks returns the indexes of the clocks whose sets include this scene. They are cached, to spare each tick a map lookup.
func (t *sceneTicker) ownClocks() []int32 {
	if t.clocksVersion != t.store.ClocksVersion {
		t.index.refresh(t.store.timerState)
		t.clocks, t.clocksVersion = t.index.byScene[t.c.Scene()], t.store.ClocksVersion
	}
	return t.clocks
}

// advanceClocks counts the tick on each of the scene's clocks, unless another scene has done so.
func (t *sceneTicker) advanceClocks(e system.Began) {
	t.store.Requests = nil // a claim on a request lasts for one tick
	for _, i := range t.ownClocks() {
		if c := &t.store.Clocks[i]; c.LastTick != e.Tick {
			c.Now, c.LastTick = c.Now+1, e.Tick
		}
	}
}

// finishDue finishes the countdowns that are due on any of the scene's clocks, in the order in which they started.
// It looks at the heaps again after each one, since event handlers may start and cancel others.
func (t *sceneTicker) finishDue(system.Began) {
	for {
		var first *heapEntry
		for _, i := range t.ownClocks() {
			c := &t.store.Clocks[i]
			if len(c.Heap) > 0 && c.Heap[0].Due <= c.Now && (first == nil || c.Heap[0].Serial < first.Serial) {
				first = &c.Heap[0]
			}
		}
		if first == nil {
			return
		}
		t.finish(Timer{first.Slot, first.Serial})
	}
}

// finish reschedules or frees a countdown that is due, and then carries out its purpose if its entity is alive.
func (t *sceneTicker) finish(timer Timer) {
	d := t.store.Slots[timer.Slot] // a copy, since the slot may be freed below
	alive := t.store.world.Alive(d.Entity)
	if c := &t.store.Clocks[d.Clock]; alive && d.Every > 0 {
		t.store.heapReplace(c.Heap, int(d.HeapIndex), heapEntry{c.Now + d.Every, d.Serial, timer.Slot})
	} else {
		t.store.free(timer.Slot)
	}
	if !alive {
		return
	}
	switch to := t.store.audienceOf(t.c, d.Clock); d.Purpose {
	case forRecharge:
		t.charges.recharge(to, d.Entity, timer)
	case forLifetime:
		t.components.expire(to, d.Entity, timer)
	case forAlarm:
		t.components.ring(to, d.Entity, timer)
	default:
		typeName := t.store.poolOf(d.Purpose).Type
		if events := t.events.byName[typeName]; events != nil {
			events.publishFor(to, d)
		} else {
			checkEntity(t.c, d.Entity, fmt.Errorf("%w: no Setup has called NewTimers for %s", ErrInvalid, typeName))
		}
	}
}

// checkEntity reports whether err is nil. If it is not, the game fails with err and a description of the entity.
func checkEntity(c *system.Context, id entity.ID, err error) bool {
	if err != nil {
		c.Fail(fmt.Errorf("%s: %w", c.World().Describe(id), err))
	}
	return err == nil
}
