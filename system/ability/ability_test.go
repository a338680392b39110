package ability_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
)

func dash(cooldown int) ability.Abilities {
	return ability.Abilities{{Name: "dash", Action: "fire", Cooldown: cooldown}}
}

func TestAbilities(t *testing.T) {
	runScenarios(t, []scenario{{
		"a posted trigger succeeds on the very tick that the cooldown ends",
		func(f *fixture) {
			hero := f.hero(dash(2))
			for range 3 {
				f.must(eventbus.Post(f.EventBus(), ability.Trigger{Entity: hero, Ability: "dash"}), f.Step(1))
			}
		},
		[]string{"1 hero used dash 0", "2 hero refused dash cooling", "3 hero ready dash 1", "3 hero used dash 0"},
	}, {
		"charges come back one at a time, and a use does not delay the next",
		func(f *fixture) {
			hero := f.hero(ability.Abilities{{Name: "shot", Cooldown: 10, Charges: optional.OfInt(2)}})
			f.trigger(hero, "shot")
			f.step(4)
			f.trigger(hero, "shot")
			f.trigger(hero, "shot")
			f.step(40)
		},
		[]string{"0 hero used shot 1", "4 hero used shot 0", "4 hero refused shot cooling", "10 hero ready shot 1", "20 hero ready shot 2"},
	}, {
		"with no cooldown nothing is spent",
		func(f *fixture) {
			hero := f.hero(dash(0))
			f.trigger(hero, "dash")
			f.trigger(hero, "dash")
			f.step(2)
		},
		[]string{"0 hero used dash 1", "0 hero used dash 1"},
	}, {
		"a countdown waits for its own signal, and a second one does not restart it",
		func(f *fixture) {
			hero := f.hero(ability.Abilities{{Name: "jump", Cooldown: 5, WaitFor: "landed"}})
			f.trigger(hero, "jump")
			f.signal(hero, "swam")
			f.step(20)
			f.trigger(hero, "jump")
			f.signal(hero, "landed")
			f.step(3)
			f.signal(hero, "landed")
			f.step(9)
		},
		[]string{"0 hero used jump 0", "20 hero refused jump waiting", "25 hero ready jump 1"},
	}, {
		"a double jump comes back whole on landing",
		func(f *fixture) {
			hero := f.hero(ability.Abilities{{Name: "jump", Charges: optional.OfInt(2), WaitFor: "landed"}})
			f.trigger(hero, "jump")
			f.trigger(hero, "jump")
			f.step(7)
			f.signal(hero, "landed")
		},
		[]string{"0 hero used jump 1", "0 hero used jump 0", "7 hero ready jump 2"},
	}, {
		"a press triggers each ability of its action, and holding or releasing does not",
		func(f *fixture) {
			f.hero(input.Controller{Player: 1}, append(dash(1), ability.Ability{Name: "jump", Action: "jump"}, ability.Ability{Name: "shout", Action: "fire"}))
			f.must(eventbus.Post(f.EventBus(), input.Injected{Name: "fire", Value: 1}), f.Step(3))
			f.must(eventbus.Post(f.EventBus(), input.Injected{Name: "fire"}), f.Step(3))
		},
		[]string{"1 hero used dash 0", "1 hero used shout 1", "2 hero ready dash 1"},
	}, {
		"disabled and unknown",
		func(f *fixture) {
			hero := f.hero(ability.Abilities{{Name: "fly", Disabled: true}})
			f.trigger(hero, "fly")
			f.trigger(hero, "swim")
			f.must(f.RemoveEntity(hero))
			f.logf("%v", ability.Use(f.contexts["a"], hero, "fly"))
		},
		[]string{"0 hero refused fly disabled", "0 hero refused swim unknown", "0  refused fly unknown", "0 false"},
	}, {
		"it may start spent",
		func(f *fixture) { f.hero(ability.Abilities{{Name: "nuke", Cooldown: 9, Spent: 1}}); f.step(20) },
		[]string{"9 hero ready nuke 1"},
	}, {
		"an edit keeps the countdown, and a new list forgets it",
		func(f *fixture) {
			hero := f.hero(dash(10))
			f.trigger(hero, "dash")
			list := entity.Get[ability.Abilities](f.World(), hero)
			*list = slices.Insert(*list, 0, ability.Ability{Name: "jump"})
			list.Find("dash").Cooldown = 3
			f.step(10)
			f.trigger(hero, "dash")
			f.must(entity.Set(f.World(), hero, dash(7)))
			f.trigger(hero, "dash")
			f.step(20)
		},
		[]string{"0 hero used dash 0", "10 hero ready dash 1", "10 hero used dash 0", "10 hero used dash 0", "17 hero ready dash 1"},
	}, {
		"an ability with 0 charges cannot be used, and one that leaves them out has 1",
		func(f *fixture) {
			hero := f.hero(ability.Abilities{{Name: "flap", Charges: optional.OfInt(0)}, {Name: "jump", Cooldown: 5}})
			f.trigger(hero, "flap")
			f.trigger(hero, "jump")
		},
		[]string{"0 hero refused flap disabled", "0 hero used jump 0"},
	}, {
		"the spent charges of a list that is set or edited come back without a trigger",
		func(f *fixture) {
			hero := f.hero(dash(10))
			f.step(2)
			f.must(entity.Set(f.World(), hero, ability.Abilities{{Name: "dash", Cooldown: 5, Spent: 1}}))
			f.step(8)
			entity.Get[ability.Abilities](f.World(), hero).Find("dash").Spent = 1
			f.step(8)
		},
		[]string{"7 hero ready dash 1", "15 hero ready dash 1"},
	}, {
		"a copy of a cooling entity has a countdown of its own",
		func(f *fixture) {
			hero := f.hero(dash(10), ability.Lifetime{Ticks: 12})
			f.trigger(hero, "dash")
			f.step(4)
			_, err := f.Spawn("a", append(f.World().Components(hero), entity.Name("twin"))...)
			f.must(err, f.Step(20))
		},
		[]string{"0 hero used dash 0", "10 hero ready dash 1", "12 hero expired", "14 twin ready dash 1", "16 twin expired"},
	}, {
		"it can be used in the handler that spawns its entity",
		func(f *fixture) {
			c := f.contexts["a"]
			system.On(c, func(bell) {
				id, err := c.Spawn(entity.Name("imp"), dash(3))
				c.Fail(err)
				ability.Use(c, id, "dash")
			})
			f.started(f.timers["a"].After(0, 1, bell{}))
			f.step(9)
		},
		[]string{"1 imp used dash 0", "1 bell 0", "4 imp ready dash 1"},
	}})
}

func TestWhatRemainsOfACooldownIsKept(t *testing.T) {
	for name, interruption := range map[string]func(*fixture, entity.ID){
		"through a pause": func(f *fixture, _ entity.ID) { f.must(f.PushScene("menu"), f.Step(100), f.PopScene()) },
		"across a transfer to an older scene": func(f *fixture, id entity.ID) {
			f.must(f.SwitchScene("a", "b"), f.Step(100), f.Transfer(id, "a", "b"))
		},
		"across a transfer to a scene that starts later": func(f *fixture, id entity.ID) {
			f.must(f.Transfer(id, "a", "b"), f.Step(100), f.ActivateScene("b"))
		},
		"outside any scene": func(f *fixture, id entity.ID) { f.must(f.Leave("a", id), f.Step(100), f.Enter("a", id)) },
		"through a restart": func(f *fixture, _ entity.ID) {
			f.must(f.DeactivateScene("a"), f.Step(100), f.RestartScene("a"), f.ActivateScene("a"), f.RestartScene("a"))
		},
		"while the system is off": func(f *fixture, _ entity.ID) {
			f.must(f.EnableSystem("a", ability.Name, false), f.Step(100), f.EnableSystem("a", ability.Name, true))
		},
		"when another scene takes a removed one's name": func(f *fixture, id entity.ID) {
			f.must(f.RemoveScene("a"))
			f.addScene("a")
			f.must(f.ActivateScene("a"), f.Step(100), f.Enter("a", id))
		},
		"and counted once in two scenes": func(f *fixture, id entity.ID) {
			f.must(f.Enter("b", id), f.DeactivateScene("a"), f.Step(100), f.ActivateScene("a"), f.ActivateScene("b"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			hero := f.hero(dash(60), ability.Lifetime{Ticks: 62}, ability.Alarm{Name: "up", Ticks: 59})
			f.started(f.timers["a"].After(hero, 61, bell{}))
			f.trigger(hero, "dash")
			f.step(20)
			interruption(f, hero)
			list, _ := entity.Value[ability.Abilities](f.World(), hero)
			if left := list.Find("dash").Countdown.Remaining(f.World()); left != 40 {
				t.Errorf("%d ticks remain, want 40", left)
			}
			f.step(50)
			f.expect("0 hero used dash 0", "159 hero rang up", "160 hero ready dash 1", "161 bell 0", "162 hero expired")
		})
	}
}

func TestWhichScenesReceiveAnEntitysEvents(t *testing.T) {
	listening := func(f *fixture) entity.ID {
		for _, id := range []string{"a", "b"} {
			system.On(f.contexts[id], func(ability.Ready) { f.logf("in %s", id) })
		}
		f.must(f.ActivateScene("b"))
		return f.hero(dash(1), input.Controller{Player: 1})
	}
	runScenarios(t, []scenario{{
		"only the entity's scene",
		func(f *fixture) { f.trigger(listening(f), "dash"); f.step(1) },
		[]string{"0 hero used dash 0", "1 in a", "1 hero ready dash 1"},
	}, {
		"both of its scenes, while one press spends one charge",
		func(f *fixture) {
			f.must(f.Enter("b", listening(f)), eventbus.Post(f.EventBus(), input.Injected{Name: "fire", Value: 1}), f.Step(2))
		},
		[]string{"1 hero used dash 0", "2 in a", "2 in b", "2 hero ready dash 1"},
	}, {
		"another scene answers at once when the first stops or is left",
		func(f *fixture) {
			hero := f.hero(dash(0))
			f.must(f.Enter("b", hero), f.Enter("menu", hero), f.ActivateScene("b"), f.ActivateScene("menu"))
			f.trigger(hero, "dash")
			f.must(f.Leave("a", hero))
			f.trigger(hero, "dash")
			f.must(f.DeactivateScene("b"))
			f.trigger(hero, "dash")
		},
		slices.Repeat([]string{"0 hero used dash 1"}, 3),
	}})
}

func TestBadComponentsFailTheGameByName(t *testing.T) {
	for want, component := range map[string]any{
		"no name":    ability.Abilities{{}},
		`named "x"`:  ability.Abilities{{Name: "x"}, {Name: "x"}},
		"control":    ability.Abilities{{Name: "x", Action: "MouseLeft"}},
		"negative":   ability.Abilities{{Name: "x", Cooldown: -1}},
		"take -1 ti": ability.Lifetime{Ticks: -1},
		"take -2 ti": ability.Alarm{Ticks: -2},
	} {
		f := newFixture(t)
		_, err := f.Spawn("a", entity.Name("imp"), component)
		if err = errors.Join(err, f.Step(1)); !errors.Is(err, ability.ErrInvalid) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "imp") {
			t.Errorf("%+v gave error %v, want one with %q", component, err, want)
		}
	}
}

func TestANameThatAnEditRepeatsFailsTheGame(t *testing.T) {
	f := newFixture(t)
	hero := f.hero(dash(10))
	f.step(1)
	f.must(entity.Set(f.World(), hero, append(dash(10), dash(5)...)))
	if err := f.Step(1); !errors.Is(err, ability.ErrInvalid) {
		t.Errorf("got %v, want ErrInvalid", err)
	}
}
