package scene_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// addHealingScenes adds the active scenes a, b and c, and spawns a hero with one child, the torch.
// Each system heals by another power of ten, so the digits of the health that an entity gains in a tick show
// which systems acted on it: 1 and 10 are those of a, 100 and 1000 those of b, and 10,000 that of c.
func addHealingScenes(owner string) step {
	scenes := do(
		gametest.Scene("a", gametest.System(heal("x", 1)), gametest.System(heal("y", 10))),
		gametest.Scene("b", gametest.System(heal("x", 100)), gametest.System(heal("y", 1000))),
		gametest.Scene("c", gametest.System(heal("x", 10_000))))
	return do(scenes, spawn(owner, "hero", ""), spawn(owner, "torch", "hero"))
}

// spawn makes an entity in a scene, or in the game if that is "".
func spawn(owner, name, parent string, more ...any) step {
	return func(g *game.Game) (err error) {
		components := append([]any{entity.Name(name), entity.ChildOf(named(g, parent)), Health{}}, more...)
		if owner == "" {
			_, err = g.AddEntity(components...)
		} else {
			_, err = g.Spawn(owner, components...)
		}
		return err
	}
}

func register(id, sys string) step {
	return func(g *game.Game) error { return g.RegisterEntity(id, sys, named(g, "hero")) }
}

func deregister(id, sys string) step {
	return func(g *game.Game) error { return g.DeregisterEntity(id, sys, named(g, "hero")) }
}

func enter(id string) step { return func(g *game.Game) error { return g.Enter(id, named(g, "hero")) } }
func leave(id string) step { return func(g *game.Game) error { return g.Leave(id, named(g, "hero")) } }

func transfer(from, to string) step {
	return func(g *game.Game) error { return g.Transfer(named(g, "hero"), from, to) }
}

func TestWhichSystemsActOnAnEntity(t *testing.T) {
	const gone = -1
	lose := func(g *game.Game) error { return entity.Remove[Health](g.World(), named(g, "hero")) }
	regain := func(g *game.Game) error { return entity.Set(g.World(), named(g, "hero"), Health{}) }
	newSystem := func(g *game.Game) error { return g.AddSystem("a", heal("z", 5)) }
	var cases []gametest.Case
	for _, c := range []struct {
		name, owner string
		steps       []step
		hero, torch int // points gained in a tick
	}{
		{"added to the game", "", nil, 0, 0},
		{"spawned", "a", nil, 11, 11},
		{"registered", "", []step{register("a", "y")}, 10, 0},
		{"registered twice", "", []step{register("a", "y"), expectError(scene.ErrRegistered, register("a", "y"))}, 10, 0},
		{"registered and entered", "", []step{register("a", "y"), enter("a")}, 11, 11},
		{"deregistered", "", []step{register("a", "x"), register("a", "y"), deregister("a", "y")}, 1, 0},
		{"in several scenes", "a", []step{enter("b"), register("c", "x")}, 11_111, 1111},
		{"entered twice", "", []step{enter("a"), enter("a")}, 11, 11},
		{"entered before a system came", "", []step{enter("a"), newSystem}, 16, 16},
		{"entered before it fitted", "", []step{lose, enter("a"), regain}, 11, 11},
		{"returns with its component", "", []step{register("a", "x"), lose, regain}, 1, 0},
		{"deregistered while entered", "a", []step{deregister("a", "x")}, 10, 11},
		{"stays out on a second Enter", "a", []step{deregister("a", "x"), enter("a"), lose, regain}, 10, 11},
		{"until registered", "a", []step{deregister("a", "x"), register("a", "x")}, 11, 11},
		{"until it leaves", "a", []step{deregister("a", "x"), leave("a"), enter("a")}, 11, 11},
		{"Leave ends registrations", "", []step{register("a", "x"), register("b", "x"), leave("a")}, 100, 0},
		{"Leave keeps the owner", "a", []step{leave("a"), restart("a")}, gone, gone},
		{"a later child is not entered", "", []step{removeTorch, enter("a"), spawn("", "torch", "hero")}, 11, 0},
		{"entry is transferred", "a", []step{transfer("a", "b")}, 1100, 1100},
		{"a later child is not transferred", "a", []step{removeTorch, transfer("a", "b"), spawn("a", "torch", "hero")}, 1100, 11},
		{"a registration is transferred", "", []step{register("a", "y"), transfer("a", "b")}, 1000, 0},
		{"a deregistration is transferred", "a", []step{deregister("a", "y"), transfer("a", "b")}, 100, 1100},
		{"deregistered in one scene of two", "a", []step{enter("b"), deregister("b", "x")}, 1011, 1111},
		{"a third scene is untouched", "a", []step{enter("c"), transfer("a", "b")}, 11_100, 11_100},
		{"transferred twice", "a", []step{transfer("a", "b"), transfer("b", "c")}, 10_000, 10_000},
		{"there and back", "", []step{register("a", "y"), transfer("a", "c"), transfer("c", "a")}, 10, 0},
		{"from a scene that it has left", "a", []step{transfer("a", "b"), expectError(scene.ErrNotRegistered, transfer("a", "c"))}, 1100, 1100},
		{"the old owner lets go", "a", []step{transfer("a", "b"), remove("a")}, 1100, 1100},
		{"the new owner takes over", "a", []step{transfer("a", "b"), restart("b")}, gone, gone},
		{"the game keeps its own", "", []step{enter("a"), transfer("a", "b"), restart("b")}, 1100, 1100},
		{"after its scene restarted", "a", []step{restart("a"), expectError(entity.ErrDead, transfer("a", "b"))}, gone, gone},
		{"an inactive scene keeps it", "a", []step{deactivate("a")}, 0, 0},
		{"a removed scene forgets it", "", []step{enter("a"), register("a", "x"), remove("a")}, 0, 0},
	} {
		check := func(t *testing.T, g *game.Game) {
			for name, want := range map[string]int{"hero": c.hero, "torch": c.torch} {
				if gametest.Alive(t, g, name, want != gone); want != gone {
					must.OK(t, entity.Set(g.World(), named(g, name), Health{}))
					gametest.Step(t, g, 1)
					gametest.Component(t, g, name, Health{want})
				}
			}
		}
		cases = append(cases,
			gametest.Case{Name: c.name, Setup: do(addHealingScenes(c.owner), do(c.steps...)), Check: check},
			gametest.Case{Name: c.name + " in one handler", Setup: do(addHealingScenes(c.owner), duringTick(1, do(c.steps...))), Ticks: 1, Check: check},
			gametest.Case{Name: c.name + " in one tick", Setup: do(addHealingScenes(c.owner), duringTick(1, c.steps...)), Ticks: 1, Check: check})
	}
	gametest.Run(t, cases)
}

func removeTorch(g *game.Game) error { return g.RemoveEntity(named(g, "torch")) }

func TestATransferWaitsForTheEndOfTheTick(t *testing.T) {
	watch := func(g *game.Game) error {
		eventbus.Subscribe(g.EventBus(), func(e scene.Transferred) { logf(g.World(), "%s %s %s", g.World().Name(e.Entity), e.From, e.To) })
		return nil
	}
	kill := func(g *game.Game) error { return g.RemoveEntity(named(g, "hero")) }
	gametest.Run(t, []gametest.Case{
		{Name: "asked for twice", Setup: do(addHealingScenes("a"), watch, duringTick(1, transfer("a", "b"), transfer("a", "b"))), Ticks: 2,
			Check: func(t *testing.T, g *game.Game) {
				gametest.Component(t, g, "hero", Health{1111})
				checkLog(t, g, "hero a b")
			}},
		{Name: "removed meanwhile", Setup: do(addHealingScenes("a"), watch, duringTick(1, transfer("a", "b"), kill, spawn("a", "heir", ""))), Ticks: 2,
			Check: func(t *testing.T, g *game.Game) {
				gametest.Component(t, g, "heir", Health{22})
				checkLog(t, g, "")
			}},
	})
}

func TestANewSceneInheritsNothingFromARemovedOneOfItsName(t *testing.T) {
	gametest.Run(t, []gametest.Case{{
		Name:  "entered and registered",
		Setup: do(addHealingScenes(""), enter("a"), register("a", "x"), remove("a"), gametest.Scene("a", gametest.System(heal("x", 1)))),
		Ticks: 1,
		Check: func(t *testing.T, g *game.Game) { gametest.Component(t, g, "hero", Health{}) },
	}})
}

func TestRegistrationNeedsOnlyOneOfASystemsCaches(t *testing.T) {
	var coins *system.Cache[struct{ Coin []Coin }]
	var healths *system.Cache[living]
	two := system.New("two", func(c *system.Context) error {
		coins, healths = system.NewCache[struct{ Coin []Coin }](c), system.NewCache[living](c)
		return nil
	})
	gametest.Run(t, []gametest.Case{{
		Name:  "the second",
		Setup: do(gametest.Scene("a", gametest.System(two)), spawn("", "hero", ""), register("a", "two")),
		Check: func(t *testing.T, g *game.Game) {
			gametest.Equal(t, g, "lengths", []int{0, 1}, []int{coins.Len(), healths.Len()})
			must.OK(t, entity.Set(g.World(), named(g, "hero"), Coin{}))
			gametest.Equal(t, g, "lengths", []int{1, 1}, []int{coins.Len(), healths.Len()})
		},
	}})
}

func TestInAnySceneAsksOnceAboutEachSceneThatAnEntityIsIn(t *testing.T) {
	g := gametest.New()
	for _, name := range []string{"owner", "entered", "registered", "both", "other"} {
		must.OK(t, g.AddScene(scene.New(name, scene.Systems(heal("x", 1), heal("y", 1)))))
	}
	id := must.Get(g.Spawn("owner", Health{}))
	must.OK(t, g.Leave("owner", id), g.Enter("entered", id), g.Enter("both", id),
		g.RegisterEntity("registered", "x", id), g.RegisterEntity("registered", "y", id), g.RegisterEntity("both", "x", id))
	var asked []string
	gametest.Equal(t, g, "with no match", false, g.InAnyScene(id, func(name string) bool {
		asked = append(asked, name)
		return false
	}))
	slices.Sort(asked)
	gametest.Equal(t, g, "asked about", "[both entered registered]", fmt.Sprint(asked))
	isBoth := func(name string) bool { return name == "both" }
	gametest.Equal(t, g, "with a match", true, g.InAnyScene(id, isBoth))
	must.OK(t, g.RemoveEntity(id))
	gametest.Equal(t, g, "once it is dead", false, g.InAnyScene(id, isBoth))
}
