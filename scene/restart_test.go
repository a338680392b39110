package scene_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// addMineScene adds a scene that starts with three coins, and logs each Damage event.
func addMineScene(g *game.Game) error {
	return g.AddScene(scene.New("mine", scene.Populate(func(c *system.Context) (err error) {
		system.On(c, func(Damage) { logf(c.World(), "damage") })
		for range 3 {
			_, failed := c.Spawn(Coin{}, entity.Name("coin"))
			err = errors.Join(err, failed)
		}
		return err
	})))
}

func TestPopulateRunsAtTheFirstActivationAndAtEachRestart(t *testing.T) {
	collect := func(g *game.Game) error { return g.RemoveEntity(named(g, "coin")) }
	played := do(addMineScene, activate("mine"), collect, collect)
	expect := func(coins int, heard string) func(*testing.T, *game.Game) {
		return func(t *testing.T, g *game.Game) {
			gametest.Equal(t, g, "coins", coins, g.World().Len())
			eventbus.Publish(g.EventBus(), Damage{})
			checkLog(t, g, heard)
		}
	}
	gametest.Run(t, []gametest.Case{
		{Name: "not before", Setup: addMineScene, Ticks: 1, Check: expect(0, "")},
		{Name: "activated", Setup: do(addMineScene, activate("mine")), Check: expect(3, "damage")},
		{Name: "pushed", Setup: do(addMineScene, push("mine")), Check: expect(3, "damage")},
		{Name: "activated again", Setup: do(played, deactivate("mine"), activate("mine")), Check: expect(1, "damage")},
		{Name: "restarted", Setup: do(played, restart("mine"), restart("mine")), Check: expect(3, "damage")},
		{Name: "restarted in a tick", Setup: do(played, duringTick(1, restart("mine"))), Ticks: 1, Check: expect(3, "damage")},
		{Name: "restarted while inactive", Setup: do(played, deactivate("mine"), restart("mine"), activate("mine")), Check: expect(3, "damage")},
		{Name: "removed", Setup: do(played, remove("mine")), Check: expect(0, "")},
	})
}

func TestDescendantsThatASceneDoesNotOwnAreDetachedInPlace(t *testing.T) {
	at := func(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }
	check := func(t *testing.T, g *game.Game) {
		gametest.Alive(t, g, "platform", false)
		gametest.Alive(t, g, "torch", false)
		gametest.Position2d(t, g, "hero", 100, 20)
		gametest.Position2d(t, g, "hat", 96, 20)
		gametest.Equal(t, g, "parents", []entity.ID{0, named(g, "hero")},
			[]entity.ID{g.World().Parent(named(g, "hero")), g.World().Parent(named(g, "hat"))})
	}
	riding := func(owner string, scale transform.Scale2d) step {
		return do(gametest.Scene("a"), gametest.Scene("b"),
			spawn("a", "platform", "", transform.Transform2d{Position: mgl32.Vec2{100, 0}, Rotation: transform.Degrees(90), Scale: scale}),
			spawn(owner, "hero", "platform", at(10, 0)), spawn(owner, "hat", "hero", at(0, 2)), spawn("a", "torch", "hero"))
	}
	double := transform.Scaled(2, 2)
	gametest.Run(t, []gametest.Case{
		{Name: "the game's, on a restart", Setup: do(riding("", double), restart("a")), Check: check},
		{Name: "another scene's, on a removal", Setup: do(riding("b", double), duringTick(1, remove("a"))), Ticks: 2, Check: check},
		{Name: "under a scale of 0", Setup: do(riding("", transform.Scaled(0, 0)), restart("a")), Ticks: 1,
			Check: func(t *testing.T, g *game.Game) { gametest.Position2d(t, g, "hat", 100, 0) }},
	})
}

func TestARestartLeavesNoLootFromItsOwnRemovals(t *testing.T) {
	loot := func(g *game.Game) error {
		eventbus.Subscribe(g.EventBus(), func(entity.Removed) { must.Get(g.Spawn("mine", entity.Name("loot"))) }, eventbus.Once())
		return nil
	}
	gametest.Run(t, []gametest.Case{{
		Name:  "dropped by a subscriber",
		Setup: do(addMineScene, activate("mine"), loot, restart("mine")),
		Check: func(t *testing.T, g *game.Game) { gametest.Alive(t, g, "loot", false) },
	}})
}

func TestAFailedPopulateOrSetupChangesNothing(t *testing.T) {
	cause := errors.New("no map")
	for name, work := range map[string]func(*system.Context){
		"subscribed":         func(c *system.Context) { system.On(c, func(Damage) { logf(c.World(), "damage") }) },
		"wrote State":        func(c *system.Context) { system.State[Health](c).Points = 3 },
		"drew a number":      func(c *system.Context) { c.Rand().Uint64() },
		"spawned":            func(c *system.Context) { must.Get(c.Spawn(Coin{})) },
		"asked for a change": func(c *system.Context) { c.Fail(scene.StageOf(c).ActivateScene("c")) },
	} {
		fail := func(c *system.Context) error { work(c); return cause }
		for call, try := range map[string]step{
			"SwitchScene": switchTo("a", "broken"),
			"AddSystem":   func(g *game.Game) error { return g.AddSystem("a", system.New("broken", fail)) },
		} {
			t.Run(call+" "+name, func(t *testing.T) {
				g := gametest.New()
				must.OK(t, addLoggedScenes(g), g.AddScene(scene.New("broken", scene.Populate(fail))))
				before := g.Hash()
				if err := try(g); !errors.Is(err, cause) || !strings.Contains(err.Error(), `"broken"`) {
					t.Errorf("got %v", err)
				}
				eventbus.Publish(g.EventBus(), Damage{})
				gametest.Equal(t, g, "entities", 0, g.World().Len())
				if name != "spawned" { // an ID that has been handed out is never used again, and the hash covers that
					gametest.Equal(t, g, "hash", before, g.Hash())
				}
				gametest.Step(t, g, 1)
				checkLog(t, g, "a 1")
			})
		}
	}
}
