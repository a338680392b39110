package scene_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// addLoggedScenes adds the scenes a, b and c, each with a lifecycleLogger, and activates a.
func addLoggedScenes(g *game.Game) (err error) {
	for _, id := range []string{"a", "b", "c"} {
		err = errors.Join(err, g.AddScene(scene.New(id)), g.AddSystem(id, lifecycleLogger()))
	}
	err = errors.Join(err, g.ActivateScene("a"))
	entity.Resource[Log](g.World()).Lines = nil
	return err
}

func TestSceneChangesHappenAtOnceOrWhenTheTickEnds(t *testing.T) {
	wrongState := func(s step) step { return expectError(scene.ErrState, s) }
	var cases []gametest.Case
	for _, c := range []struct {
		name            string
		steps           []step
		events          string
		running, active string // one letter for each scene
	}{
		{"activate", []step{activate("c"), activate("b")}, "c activated, b activated", "abc", "abc"},
		{"deactivate", []step{deactivate("a")}, "a deactivated", "", ""},
		{"switch", []step{switchTo("a", "b")}, "a deactivated, b activated", "b", "b"},
		{"switch on", []step{switchTo("a", "b"), switchTo("b", "c")}, "a deactivated, b activated, b deactivated, c activated", "c", "c"},
		{"switch from one that has gone", []step{switchTo("a", "b"), wrongState(switchTo("a", "c"))}, "a deactivated, b activated", "b", "b"},
		{"off and on", []step{deactivate("a"), activate("a")}, "a deactivated, a activated", "a", "a"},
		{"push", []step{activate("c"), push("b")}, "c activated, a paused, c paused, b activated", "b", "abc"},
		{"push and pop", []step{push("b"), pop}, "a paused, b activated, b deactivated, a resumed", "a", "a"},
		{"push twice, pop once", []step{push("b"), push("c"), pop}, "a paused, b activated, b paused, c activated, c deactivated, b resumed", "b", "ab"},
		{"deactivate the pushed", []step{push("b"), deactivate("b"), wrongState(pop)}, "a paused, b activated, b deactivated, a resumed", "a", "a"},
		{"deactivate the paused", []step{push("b"), deactivate("a"), pop}, "a paused, b activated, a deactivated, b deactivated", "", ""},
		{"switch the pushed", []step{push("b"), switchTo("b", "c"), pop}, "a paused, b activated, b deactivated, c activated, c deactivated, a resumed", "a", "a"},
		{"switch the paused", []step{push("b"), switchTo("a", "c")}, "a paused, b activated, a deactivated, c activated, c paused", "b", "bc"},
		{"remove the pushed", []step{push("b"), remove("b")}, "a paused, b activated, b deactivated, a resumed", "a", "a"},
		{"use a removed one", []step{remove("b"), expectError(scene.ErrUnknownScene, activate("b"))}, "", "a", "a"},
		{"restart", []step{restart("a")}, "a deactivated, a activated", "a", "a"},
		{"restart the inactive", []step{restart("b")}, "", "a", "a"},
		{"restart the paused", []step{push("b"), restart("a")}, "a paused, b activated, a deactivated, a activated, a paused", "b", "ab"},
	} {
		check := func(first, tick string) func(*testing.T, *game.Game) {
			return func(t *testing.T, g *game.Game) {
				lines := []string{first, c.events}
				for _, id := range c.running {
					lines = append(lines, string(id)+" "+tick)
				}
				checkLog(t, g, strings.Join(slices.DeleteFunc(lines, func(s string) bool { return s == "" }), ", "))
				gametest.Equal(t, g, "active", c.active, strings.Join(g.ActiveScenes(), ""))
			}
		}
		// The steps run in plain subscribers, since a push would pause the scene that duringTick adds.
		inTick := func(g *game.Game) error {
			for _, s := range c.steps {
				eventbus.Subscribe(g.EventBus(), func(system.Computation) {
					if err := s(g); err != nil || !slices.Equal(g.ActiveScenes(), []string{"a"}) {
						panic(fmt.Sprint(g.ActiveScenes(), err))
					}
				}, eventbus.Once())
			}
			return nil
		}
		cases = append(cases,
			gametest.Case{Name: c.name, Setup: do(addLoggedScenes, do(c.steps...)), Ticks: 1, Check: check("", "1")},
			gametest.Case{Name: c.name + " in a tick", Setup: do(addLoggedScenes, inTick), Ticks: 2, Check: check("a 1", "2")})
	}
	gametest.Run(t, cases)
}

func TestARepeatedRequestIsDropped(t *testing.T) {
	twice := func(name string, before, s step, want string) gametest.Case {
		return gametest.Case{Name: name, Setup: do(addLoggedScenes, before, duringTick(10, s, s)), Ticks: 9, Check: func(t *testing.T, g *game.Game) {
			entity.Resource[Log](g.World()).Lines = nil
			gametest.Step(t, g, 2)
			checkLog(t, g, want)
		}}
	}
	gametest.Run(t, []gametest.Case{
		twice("switch", do(), switchTo("a", "b"), "a 10, a deactivated, b activated, b 11"),
		twice("restart", do(), restart("a"), "a 10, a deactivated, a activated, a 11"),
		twice("push", do(), push("b"), "a 10, a paused, b activated, b 11"),
		twice("pop", do(push("b"), push("c")), pop, "c 10, c deactivated, b resumed, b 11"),
		twice("remove", do(), remove("a"), "a 10, a deactivated"),
	})
}

func TestALifecycleHandlerMayAskForAnotherChange(t *testing.T) {
	skip := system.New("skip", func(c *system.Context) error {
		system.On(c, func(scene.Activated) { c.Fail(scene.StageOf(c).SwitchScene("b", "c")) })
		return nil
	})
	splash := do(addLoggedScenes, func(g *game.Game) error { return g.AddSystem("b", skip) })
	const events = "a deactivated, b activated, b deactivated, c activated, "
	gametest.Run(t, []gametest.Case{
		{Name: "between ticks", Setup: do(splash, switchTo("a", "b")), Ticks: 1,
			Check: func(t *testing.T, g *game.Game) { checkLog(t, g, events+"c 1") }},
		{Name: "in a tick", Setup: do(splash, duringTick(1, switchTo("a", "b"))), Ticks: 2,
			Check: func(t *testing.T, g *game.Game) { checkLog(t, g, "a 1, "+events+"c 2") }},
	})
}

func TestWhatASceneHearsInEachState(t *testing.T) {
	for _, c := range []struct {
		name   string
		change step
		want   []string
	}{
		{"running", do(), []string{"Computation", "Render", "Damage", "Removed", "Activated", "Restored"}},
		{"paused", push("b"), []string{"Render", "Removed", "Activated", "Restored"}},
		{"inactive", deactivate("a"), []string{"Restored"}},
		{"disabled", func(g *game.Game) error { return g.EnableSystem("a", "listener", false) }, []string{"Restored"}},
		{"removed", remove("a"), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var heard []string
			g := gametest.New()
			must.OK(t, addLoggedScenes(g), g.AddSystem("a", system.New("listener", func(c *system.Context) error {
				for _, listen := range []func(*system.Context, *[]string){
					recordEvent[system.Computation], recordEvent[system.Render], recordEvent[Damage], recordEvent[entity.Removed], recordEvent[scene.Activated], recordEvent[system.Restored],
				} {
					listen(c, &heard)
				}
				return nil
			})), c.change(g))
			heard = nil
			gametest.Step(t, g, 1)
			eventbus.Publish(g.EventBus(), Damage{})
			must.OK(t, g.RemoveEntity(must.Get(g.AddEntity())), g.ActivateScene("c"), g.Restore(must.Get(g.Snapshot())))
			gametest.Equal(t, g, "heard", c.want, heard)
		})
	}
}

func recordEvent[E any](c *system.Context, heard *[]string) {
	system.On(c, func(E) { *heard = append(*heard, reflect.TypeFor[E]().Name()) })
}

func TestOnlyTheActiveScenesSystemTakesDamage(t *testing.T) {
	hurt := gametest.System(system.New("hurt", func(c *system.Context) error {
		system.On(c, func(d Damage) {
			id, _ := c.World().Named("hero")
			entity.Get[Health](c.World(), id).Points -= d.Points
		})
		return nil
	}))
	gametest.Run(t, []gametest.Case{{
		Name:  "one of two",
		Setup: do(gametest.Scene("a", hurt, gametest.Entity("hero", Health{100})), gametest.Scene("b", hurt), deactivate("b")),
		Check: func(t *testing.T, g *game.Game) {
			eventbus.Publish(g.EventBus(), Damage{10})
			gametest.Component(t, g, "hero", Health{90})
		},
	}})
}
