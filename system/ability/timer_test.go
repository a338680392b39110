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
	runScenarios(t, []scenario{{
		"those of one tick end in the order in which they started",
		func(f *fixture) {
			f.started(f.timers["a"].Every(0, 2, bell{1}))
			f.started(f.timers["a"].After(f.hero(), 4, bell{2}))
			f.step(3)
			f.started(f.timers["a"].After(0, 1, bell{3}))
			f.step(1)
		},
		[]string{"2 bell 1", "4 bell 1", "4 bell 2", "4 bell 3"},
	}, {
		"a handler cancels its own timer and one that is due after it",
		func(f *fixture) {
			timers := f.timers["a"]
			first, second := f.started(timers.Every(0, 2, bell{1})), f.started(timers.After(0, 2, bell{2}))
			system.On(f.contexts["a"], func(bell) { f.logf("%v %v %v", timers.Cancel(first), timers.Cancel(second), timers.Cancel(second)) })
			f.step(9)
		},
		[]string{"2 true true false", "2 bell 1"},
	}, {
		"an old Timer does not name the next in its place, nor does the zero one",
		func(f *fixture) {
			timers := f.timers["a"]
			old := f.started(timers.After(0, 1, bell{1}))
			f.step(1)
			f.logf("%v", timers.Cancel(ability.Timer{Slot: old.Slot}))
			f.started(timers.After(0, 1, bell{2}))
			f.logf("%v %v %v", timers.Cancel(old), timers.Cancel(ability.Timer{}), old.Remaining(f.World()))
			f.step(1)
		},
		[]string{"1 bell 1", "1 false", "1 false false 0", "2 bell 2"},
	}, {
		"a restart ends the scene's timers, and new ones work",
		func(f *fixture) {
			f.started(f.timers["a"].Every(0, 2, bell{1}))
			f.must(f.Step(3), f.RestartScene("a"))
			f.started(f.timers["a"].After(0, 2, bell{2}))
			f.step(9)
		},
		[]string{"2 bell 1", "5 bell 2"},
	}, {
		"an event is copied on the way in and on each way out",
		func(f *fixture) {
			eventbus.Subscribe(f.EventBus(), func(e []int) { f.logf("%v", e); e[0]++ })
			notes := []int{1}
			f.started(ability.NewTimers[[]int](f.contexts["a"]).Every(0, 1, notes))
			notes[0] = 7
			f.step(2)
		},
		[]string{"1 [1]", "2 [1]"},
	}, {
		"it goes to a scene that starts none of its type",
		func(f *fixture) {
			eventbus.Subscribe(f.EventBus(), func(e int8) { f.logf("%v", e) })
			hero := f.hero()
			f.started(ability.NewTimers[int8](f.contexts["a"]).After(hero, 2, 5))
			f.must(f.Transfer(hero, "a", "b"), f.RemoveScene("a"), f.ActivateScene("b"), f.Step(3))
		},
		[]string{"2 5"},
	}})
}

func TestLifetimesAndAlarms(t *testing.T) {
	edited := func(edit func(*entity.World, entity.ID) error) func(*fixture) {
		return func(f *fixture) {
			hero := f.hero(ability.Lifetime{Ticks: 5})
			f.must(f.Step(4), edit(f.World(), hero), f.Step(20))
			f.logf("alive %v", f.World().Alive(hero))
		}
	}
	runScenarios(t, []scenario{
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
		{"zero", func(f *fixture) { f.hero(ability.Lifetime{}); f.step(3) }, []string{"1 hero expired"}},
		{
			"an alarm repeats until told not to, and then goes",
			func(f *fixture) {
				hero := f.hero(ability.Alarm{Name: "up", Ticks: 3, Repeat: true})
				f.step(7)
				entity.Get[ability.Alarm](f.World(), hero).Repeat = false
				f.step(20)
				f.logf("%v", entity.Get[ability.Alarm](f.World(), hero))
			},
			[]string{"3 hero rang up", "6 hero rang up", "9 hero rang up", "27 <nil>"},
		},
	})
}

func TestARefusedTimerChangesNothing(t *testing.T) {
	f := newFixture(t)
	dead := f.hero()
	var orphaned *ability.Timers[bell]
	f.must(f.RemoveEntity(dead), f.AddScene(scene.New("bare")), f.AddSystem("bare", system.New("rules", func(c *system.Context) error {
		orphaned = ability.NewTimers[bell](c)
		return nil
	})))
	before := f.Hash()
	for _, c := range []struct {
		timers *ability.Timers[bell]
		owner  entity.ID
		ticks  int
		want   error
	}{
		{f.timers["a"], 0, 0, ability.ErrInvalid},
		{f.timers["a"], 0, -1, ability.ErrInvalid},
		{f.timers["a"], dead, 1, entity.ErrDead},
		{orphaned, 0, 1, scene.ErrUnknownSystem},
	} {
		if _, err := c.timers.Every(c.owner, c.ticks, bell{}); !errors.Is(err, c.want) || f.Hash() != before {
			t.Errorf("got error %v, want %v; the state changed: %v", err, c.want, f.Hash() != before)
		}
	}
}

func TestSetupRefusesEventsThatAFileCouldNotHold(t *testing.T) {
	outer := func(c *system.Context) { type twin int; ability.NewTimers[twin](c) }
	for want, setup := range map[error]func(*system.Context){
		entity.ErrComponent: func(c *system.Context) { ability.NewTimers[struct{ Then func() }](c) },
		ability.ErrInvalid:  func(c *system.Context) { type twin string; outer(c); ability.NewTimers[twin](c) },
	} {
		f := newFixture(t)
		err := f.AddSystem("a", system.New("bad", func(c *system.Context) error { setup(c); return nil }))
		if !errors.Is(err, want) {
			t.Errorf("got error %v, want %v", err, want)
		}
	}
}

func TestChurnDoesNotGrowTheTimerState(t *testing.T) {
	const long = 1 << 30
	f := newFixture(t)
	kept := f.hero(ability.Lifetime{Ticks: long})
	highest := int32(0)
	for range 5000 {
		id, err := f.Spawn("a", ability.Lifetime{Ticks: long})
		f.must(err, entity.Set(f.World(), kept, ability.Lifetime{Ticks: long}), f.Step(1))
		highest = max(highest, f.started(f.timers["a"].Every(id, long, bell{})).Slot)
		f.must(f.RemoveEntity(id))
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
	if allocations := testing.AllocsPerRun(50, tick); allocations != 0 || b.events != 2*52 {
		t.Errorf("%v allocations a tick, for %d events", allocations, b.events)
	}
}
