package ability_test

import (
	"errors"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
)

func TestTimers(t *testing.T) {
	tell(t, []story{{
		"those of one tick end in the order in which they started",
		func(r *rig) {
			r.started(r.timers["a"].Every(0, 2, bell{1}))
			r.started(r.timers["a"].After(r.hero(), 4, bell{2}))
			r.step(3)
			r.started(r.timers["a"].After(0, 1, bell{3}))
			r.step(1)
		},
		[]string{"2 bell 1", "4 bell 1", "4 bell 2", "4 bell 3"},
	}, {
		"a handler cancels its own timer and one that is due after it",
		func(r *rig) {
			timers := r.timers["a"]
			first, second := r.started(timers.Every(0, 2, bell{1})), r.started(timers.After(0, 2, bell{2}))
			system.On(r.contexts["a"], func(bell) { r.note("%v %v %v", timers.Cancel(first), timers.Cancel(second), timers.Cancel(second)) })
			r.step(9)
		},
		[]string{"2 true true false", "2 bell 1"},
	}, {
		"an old Timer does not name the next in its place, nor does the zero one",
		func(r *rig) {
			timers := r.timers["a"]
			old := r.started(timers.After(0, 1, bell{1}))
			r.step(1)
			r.note("%v", timers.Cancel(ability.Timer{Slot: old.Slot}))
			r.started(timers.After(0, 1, bell{2}))
			r.note("%v %v %v", timers.Cancel(old), timers.Cancel(ability.Timer{}), old.Remaining(r.World()))
			r.step(1)
		},
		[]string{"1 bell 1", "1 false", "1 false false 0", "2 bell 2"},
	}, {
		"a restart ends the scene's timers, and new ones work",
		func(r *rig) {
			r.started(r.timers["a"].Every(0, 2, bell{1}))
			r.must(r.Step(3), r.RestartScene("a"))
			r.started(r.timers["a"].After(0, 2, bell{2}))
			r.step(9)
		},
		[]string{"2 bell 1", "5 bell 2"},
	}, {
		"an event is copied on the way in and on each way out",
		func(r *rig) {
			eventbus.Subscribe(r.EventBus(), func(e []int) { r.note("%v", e); e[0]++ })
			notes := []int{1}
			r.started(ability.NewTimers[[]int](r.contexts["a"]).Every(0, 1, notes))
			notes[0] = 7
			r.step(2)
		},
		[]string{"1 [1]", "2 [1]"},
	}, {
		"it goes to a scene that starts none of its type",
		func(r *rig) {
			eventbus.Subscribe(r.EventBus(), func(e int8) { r.note("%v", e) })
			hero := r.hero()
			r.started(ability.NewTimers[int8](r.contexts["a"]).After(hero, 2, 5))
			r.must(r.Transfer(hero, "a", "b"), r.RemoveScene("a"), r.ActivateScene("b"), r.Step(3))
		},
		[]string{"2 5"},
	}})
}

func TestLifetimesAndAlarms(t *testing.T) {
	edited := func(edit func(*entity.World, entity.ID) error) func(*rig) {
		return func(r *rig) {
			hero := r.hero(ability.Lifetime{Ticks: 5})
			r.must(r.Step(4), edit(r.World(), hero), r.Step(20))
			r.note("alive %v", r.World().Alive(hero))
		}
	}
	tell(t, []story{
		{"left alone", edited(func(*entity.World, entity.ID) error { return nil }), []string{"5 hero expired", "24 alive false"}},
		{"removed", edited(entity.Remove[ability.Lifetime]), []string{"24 alive true"}},
		{
			"set again",
			edited(func(w *entity.World, id entity.ID) error { return entity.Set(w, id, ability.Lifetime{Ticks: 5}) }),
			[]string{"9 hero expired", "24 alive false"},
		}, {
			"edited",
			edited(func(w *entity.World, id entity.ID) error { entity.Get[ability.Lifetime](w, id).Ticks = 8; return nil }),
			[]string{"12 hero expired", "24 alive false"},
		},
		{"zero", func(r *rig) { r.hero(ability.Lifetime{}); r.step(3) }, []string{"1 hero expired"}},
		{
			"an alarm repeats until told not to, and then goes",
			func(r *rig) {
				hero := r.hero(ability.Alarm{Name: "up", Ticks: 3, Repeat: true})
				r.step(7)
				entity.Get[ability.Alarm](r.World(), hero).Repeat = false
				r.step(20)
				r.note("%v", entity.Get[ability.Alarm](r.World(), hero))
			},
			[]string{"3 hero rang up", "6 hero rang up", "9 hero rang up", "27 <nil>"},
		},
	})
}

func TestARefusedTimerChangesNothing(t *testing.T) {
	r := newRig(t)
	dead := r.hero()
	var orphaned *ability.Timers[bell]
	r.must(r.RemoveEntity(dead), r.AddScene(scene.New("bare")), r.AddSystem("bare", system.New("rules", func(c *system.Context) error {
		orphaned = ability.NewTimers[bell](c)
		return nil
	})))
	before := r.Hash()
	for _, c := range []struct {
		timers *ability.Timers[bell]
		owner  entity.ID
		ticks  int
		want   error
	}{
		{r.timers["a"], 0, 0, ability.ErrInvalid},
		{r.timers["a"], 0, -1, ability.ErrInvalid},
		{r.timers["a"], dead, 1, entity.ErrDead},
		{orphaned, 0, 1, scene.ErrUnknownSystem},
	} {
		if _, err := c.timers.Every(c.owner, c.ticks, bell{}); !errors.Is(err, c.want) || r.Hash() != before {
			t.Errorf("got error %v, want %v; the state changed: %v", err, c.want, r.Hash() != before)
		}
	}
}

func TestSetupRefusesEventsThatAFileCouldNotHold(t *testing.T) {
	outer := func(c *system.Context) { type twin int; ability.NewTimers[twin](c) }
	for want, setup := range map[error]func(*system.Context){
		entity.ErrComponent: func(c *system.Context) { ability.NewTimers[struct{ Then func() }](c) },
		ability.ErrInvalid:  func(c *system.Context) { type twin string; outer(c); ability.NewTimers[twin](c) },
	} {
		r := newRig(t)
		err := r.AddSystem("a", system.New("bad", func(c *system.Context) error { setup(c); return nil }))
		if !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
}

func TestChurnDoesNotGrowTheSchedule(t *testing.T) {
	const long = 1 << 30
	r := newRig(t)
	kept := r.hero(ability.Lifetime{Ticks: long})
	highest := int32(0)
	for range 5000 {
		id, err := r.Spawn("a", ability.Lifetime{Ticks: long})
		r.must(err, entity.Set(r.World(), kept, ability.Lifetime{Ticks: long}), r.Step(1))
		highest = max(highest, r.started(r.timers["a"].Every(id, long, bell{})).Slot)
		r.must(r.RemoveEntity(id))
	}
	if highest > 200 {
		t.Errorf("three countdowns at a time took %d slots", highest)
	}
}

func TestABusyTickAllocatesNothing(t *testing.T) {
	b := newBench(t)
	hero := b.spawn(1, func(int) any { return dash(1) })[0]
	_, err := b.timers.Every(hero, 1, bell{})
	tick := func() { ability.Use(b.c, hero, "dash"); b.step(1) }
	if tick(); err != nil {
		t.Fatal(err)
	}
	if allocations := testing.AllocsPerRun(50, tick); allocations != 0 || b.heard != 2*52 {
		t.Errorf("%v allocations a tick, for %d events", allocations, b.heard)
	}
}
