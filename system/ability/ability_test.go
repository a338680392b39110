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
	tell(t, []story{{
		"a posted trigger succeeds on the very tick that the cooldown ends",
		func(r *rig) {
			hero := r.hero(dash(2))
			for range 3 {
				r.must(eventbus.Post(r.EventBus(), ability.Trigger{Entity: hero, Ability: "dash"}), r.Step(1))
			}
		},
		[]string{"1 hero used dash 0", "2 hero refused dash cooling", "3 hero ready dash 1", "3 hero used dash 0"},
	}, {
		"charges come back one at a time, and a use does not delay the next",
		func(r *rig) {
			hero := r.hero(ability.Abilities{{Name: "shot", Cooldown: 10, Charges: optional.OfInt(2)}})
			r.trigger(hero, "shot")
			r.step(4)
			r.trigger(hero, "shot")
			r.trigger(hero, "shot")
			r.step(40)
		},
		[]string{"0 hero used shot 1", "4 hero used shot 0", "4 hero refused shot cooling", "10 hero ready shot 1", "20 hero ready shot 2"},
	}, {
		"with no cooldown nothing is spent",
		func(r *rig) {
			hero := r.hero(dash(0))
			r.trigger(hero, "dash")
			r.trigger(hero, "dash")
			r.step(2)
		},
		[]string{"0 hero used dash 1", "0 hero used dash 1"},
	}, {
		"a countdown waits for its own signal, and a second one does not restart it",
		func(r *rig) {
			hero := r.hero(ability.Abilities{{Name: "jump", Cooldown: 5, WaitFor: "landed"}})
			r.trigger(hero, "jump")
			r.signal(hero, "swam")
			r.step(20)
			r.trigger(hero, "jump")
			r.signal(hero, "landed")
			r.step(3)
			r.signal(hero, "landed")
			r.step(9)
		},
		[]string{"0 hero used jump 0", "20 hero refused jump waiting", "25 hero ready jump 1"},
	}, {
		"a double jump comes back whole on landing",
		func(r *rig) {
			hero := r.hero(ability.Abilities{{Name: "jump", Charges: optional.OfInt(2), WaitFor: "landed"}})
			r.trigger(hero, "jump")
			r.trigger(hero, "jump")
			r.step(7)
			r.signal(hero, "landed")
		},
		[]string{"0 hero used jump 1", "0 hero used jump 0", "7 hero ready jump 2"},
	}, {
		"a press triggers each ability of its action, and holding or releasing does not",
		func(r *rig) {
			r.hero(input.Controller{Player: 1}, append(dash(1), ability.Ability{Name: "jump", Action: "jump"}, ability.Ability{Name: "shout", Action: "fire"}))
			r.must(eventbus.Post(r.EventBus(), input.Injected{Name: "fire", Value: 1}), r.Step(3))
			r.must(eventbus.Post(r.EventBus(), input.Injected{Name: "fire"}), r.Step(3))
		},
		[]string{"1 hero used dash 0", "1 hero used shout 1", "2 hero ready dash 1"},
	}, {
		"disabled and unknown",
		func(r *rig) {
			hero := r.hero(ability.Abilities{{Name: "fly", Disabled: true}})
			r.trigger(hero, "fly")
			r.trigger(hero, "swim")
			r.must(r.RemoveEntity(hero))
			r.note("%v", ability.Use(r.contexts["a"], hero, "fly"))
		},
		[]string{"0 hero refused fly disabled", "0 hero refused swim unknown", "0  refused fly unknown", "0 false"},
	}, {
		"it may start spent",
		func(r *rig) { r.hero(ability.Abilities{{Name: "nuke", Cooldown: 9, Spent: 1}}); r.step(20) },
		[]string{"9 hero ready nuke 1"},
	}, {
		"an edit keeps the countdown, and a new list forgets it",
		func(r *rig) {
			hero := r.hero(dash(10))
			r.trigger(hero, "dash")
			list := entity.Get[ability.Abilities](r.World(), hero)
			*list = slices.Insert(*list, 0, ability.Ability{Name: "jump"})
			list.Find("dash").Cooldown = 3
			r.step(10)
			r.trigger(hero, "dash")
			r.must(entity.Set(r.World(), hero, dash(7)))
			r.trigger(hero, "dash")
			r.step(20)
		},
		[]string{"0 hero used dash 0", "10 hero ready dash 1", "10 hero used dash 0", "10 hero used dash 0", "17 hero ready dash 1"},
	}, {
		"an ability with 0 charges cannot be used, and one that leaves them out has 1",
		func(r *rig) {
			hero := r.hero(ability.Abilities{{Name: "flap", Charges: optional.OfInt(0)}, {Name: "jump", Cooldown: 5}})
			r.trigger(hero, "flap")
			r.trigger(hero, "jump")
		},
		[]string{"0 hero refused flap disabled", "0 hero used jump 0"},
	}, {
		"the spent charges of a list that is set or edited come back without a trigger",
		func(r *rig) {
			hero := r.hero(dash(10))
			r.step(2)
			r.must(entity.Set(r.World(), hero, ability.Abilities{{Name: "dash", Cooldown: 5, Spent: 1}}))
			r.step(8)
			entity.Get[ability.Abilities](r.World(), hero).Find("dash").Spent = 1
			r.step(8)
		},
		[]string{"7 hero ready dash 1", "15 hero ready dash 1"},
	}, {
		"a copy of a cooling entity has a countdown of its own",
		func(r *rig) {
			hero := r.hero(dash(10), ability.Lifetime{Ticks: 12})
			r.trigger(hero, "dash")
			r.step(4)
			_, err := r.Spawn("a", append(r.World().Components(hero), entity.Name("twin"))...)
			r.must(err, r.Step(20))
		},
		[]string{"0 hero used dash 0", "10 hero ready dash 1", "12 hero expired", "14 twin ready dash 1", "16 twin expired"},
	}, {
		"it can be used in the handler that spawns its entity",
		func(r *rig) {
			c := r.contexts["a"]
			system.On(c, func(bell) {
				id, err := c.Spawn(entity.Name("imp"), dash(3))
				c.Fail(err)
				ability.Use(c, id, "dash")
			})
			r.started(r.timers["a"].After(0, 1, bell{}))
			r.step(9)
		},
		[]string{"1 imp used dash 0", "1 bell 0", "4 imp ready dash 1"},
	}})
}

func TestWhatRemainsOfACooldownIsKept(t *testing.T) {
	for name, interlude := range map[string]func(*rig, entity.ID){
		"through a pause": func(r *rig, _ entity.ID) { r.must(r.PushScene("menu"), r.Step(100), r.PopScene()) },
		"across a transfer to an older scene": func(r *rig, id entity.ID) {
			r.must(r.SwitchScene("a", "b"), r.Step(100), r.Transfer(id, "a", "b"))
		},
		"across a transfer to a scene that starts later": func(r *rig, id entity.ID) {
			r.must(r.Transfer(id, "a", "b"), r.Step(100), r.ActivateScene("b"))
		},
		"outside any scene": func(r *rig, id entity.ID) { r.must(r.Leave("a", id), r.Step(100), r.Enter("a", id)) },
		"through a restart": func(r *rig, _ entity.ID) {
			r.must(r.DeactivateScene("a"), r.Step(100), r.RestartScene("a"), r.ActivateScene("a"), r.RestartScene("a"))
		},
		"while the system is off": func(r *rig, _ entity.ID) {
			r.must(r.EnableSystem("a", ability.Name, false), r.Step(100), r.EnableSystem("a", ability.Name, true))
		},
		"when another scene takes a removed one's name": func(r *rig, id entity.ID) {
			r.must(r.RemoveScene("a"))
			r.addScene("a")
			r.must(r.ActivateScene("a"), r.Step(100), r.Enter("a", id))
		},
		"and counted once in two scenes": func(r *rig, id entity.ID) {
			r.must(r.Enter("b", id), r.DeactivateScene("a"), r.Step(100), r.ActivateScene("a"), r.ActivateScene("b"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			hero := r.hero(dash(60), ability.Lifetime{Ticks: 62}, ability.Alarm{Name: "up", Ticks: 59})
			r.started(r.timers["a"].After(hero, 61, bell{}))
			r.trigger(hero, "dash")
			r.step(20)
			interlude(r, hero)
			list, _ := entity.Value[ability.Abilities](r.World(), hero)
			if left := list.Find("dash").Countdown.Remaining(r.World()); left != 40 {
				t.Errorf("%d ticks remain, want 40", left)
			}
			r.step(50)
			r.expect("0 hero used dash 0", "159 hero rang up", "160 hero ready dash 1", "161 bell 0", "162 hero expired")
		})
	}
}

func TestWhoHears(t *testing.T) {
	listening := func(r *rig) entity.ID {
		for _, id := range []string{"a", "b"} {
			system.On(r.contexts[id], func(ability.Ready) { r.note("in %s", id) })
		}
		r.must(r.ActivateScene("b"))
		return r.hero(dash(1), input.Controller{Player: 1})
	}
	tell(t, []story{{
		"only the entity's scene",
		func(r *rig) { r.trigger(listening(r), "dash"); r.step(1) },
		[]string{"0 hero used dash 0", "1 in a", "1 hero ready dash 1"},
	}, {
		"both of its scenes, while one press spends one charge",
		func(r *rig) {
			r.must(r.Enter("b", listening(r)), eventbus.Post(r.EventBus(), input.Injected{Name: "fire", Value: 1}), r.Step(2))
		},
		[]string{"1 hero used dash 0", "2 in a", "2 in b", "2 hero ready dash 1"},
	}, {
		"another scene answers at once when the first stops or is left",
		func(r *rig) {
			hero := r.hero(dash(0))
			r.must(r.Enter("b", hero), r.Enter("menu", hero), r.ActivateScene("b"), r.ActivateScene("menu"))
			r.trigger(hero, "dash")
			r.must(r.Leave("a", hero))
			r.trigger(hero, "dash")
			r.must(r.DeactivateScene("b"))
			r.trigger(hero, "dash")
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
		r := newRig(t)
		_, err := r.Spawn("a", entity.Name("imp"), component)
		if err = errors.Join(err, r.Step(1)); !errors.Is(err, ability.ErrInvalid) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "imp") {
			t.Errorf("%+v gave error %v, want one with %q", component, err, want)
		}
	}
}

func TestANameThatAnEditRepeatsFailsTheGame(t *testing.T) {
	r := newRig(t)
	hero := r.hero(dash(10))
	r.step(1)
	r.must(entity.Set(r.World(), hero, append(dash(10), dash(5)...)))
	if err := r.Step(1); !errors.Is(err, ability.ErrInvalid) {
		t.Errorf("got %v, want ErrInvalid", err)
	}
}
