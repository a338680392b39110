package scene_test

import (
	"errors"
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
	"github.com/diorama/diorama/transform"
)

func TestHooksAddedAfterSetupEndWithARestartOrARestore(t *testing.T) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a")), g.AddSystem("a", system.New("greet", func(c *system.Context) error {
		cache := system.NewCache[living](c)
		system.On(c, func(scene.Activated) { cache.OnEnter(func(entity.ID) { logf(c.World(), "hello") }) })
		return nil
	})))
	before := must.Get(g.Snapshot())
	for _, again := range []step{
		activate("a"), restart("a"), restart("a"),
		do(func(g *game.Game) error { return g.Restore(before) }, activate("a")),
	} {
		must.OK(t, again(g))
		must.Get(g.Spawn("a", Health{}))
		checkLog(t, g, "hello")
	}
}

func TestAHookTriggeredBySetupIsAnOrdinaryHandler(t *testing.T) {
	g, cause := gametest.New(), errors.New("too weak")
	must.OK(t, g.AddScene(scene.New("a")), g.ActivateScene("a"))
	must.Get(g.Spawn("a", Health{}))
	err := g.AddSystem("a", system.New("vet", func(c *system.Context) error {
		system.On(c, func(Damage) { logf(c.World(), "heard") })
		system.NewCache[living](c).OnEnter(func(entity.ID) {
			system.Emit(c, Damage{})
			c.Fail(cause)
		})
		return nil
	}))
	if !errors.Is(err, cause) || !errors.Is(g.Step(1), cause) {
		t.Errorf("AddSystem returned %v, and the game has %v", err, g.Err())
	}
	checkLog(t, g, "heard")
}

func TestAFailureDuringARestartDoesNotDoubleTheScene(t *testing.T) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a", scene.Populate(func(c *system.Context) error {
		_, err := c.Spawn(Coin{})
		return err
	}))), g.ActivateScene("a"))
	eventbus.Subscribe(g.EventBus(), func(scene.Deactivated) { panic("broken") })
	if err := g.RestartScene("a"); !errors.Is(err, game.ErrPanic) {
		t.Errorf("got %v", err)
	}
	gametest.Equal(t, g, "coins", 1, g.World().Len())
}

func TestAPopulateThatCannotBeOrderedRefusesTheActivation(t *testing.T) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a", scene.Populate(func(c *system.Context) error {
		system.On(c, func(Damage) {}, system.After("nobody"))
		return nil
	}))), expectError(scene.ErrUnknownSystem, activate("a"))(g), g.Step(1))
	gametest.Active(t, g)
}

func TestARegistrationIsCheckedAgainstTheCurrentSystemOfThatName(t *testing.T) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a")))
	id, before := must.Get(g.AddEntity(Health{})), must.Get(g.Snapshot())
	must.OK(t, g.AddSystem("a", heal("x", 1)), g.RegisterEntity("a", "x", id), g.Restore(before),
		g.AddSystem("a", system.Each("x", func(system.Computation, struct{ Coin []Coin }) {})))
	if err := g.RegisterEntity("a", "x", id); !errors.Is(err, scene.ErrUnfit) {
		t.Errorf("got %v", err)
	}
}

func TestThousandsOfRemovedScenesComeBackWithARestore(t *testing.T) {
	g := gametest.New()
	const scenes = 2000
	for i := range scenes {
		id := fmt.Sprint(i)
		must.OK(t, g.AddScene(scene.New(id)), g.AddSystem(id, heal("heal", i)))
		must.Get(g.Spawn(id, entity.Name(id), Health{}))
	}
	full, hash := must.Get(g.Snapshot()), g.Hash()
	for i := range scenes {
		must.OK(t, g.RemoveScene(fmt.Sprint(i)))
	}
	must.OK(t, g.Restore(full))
	gametest.Equal(t, g, "hash", hash, g.Hash())
	must.OK(t, g.ActivateScene("7"), g.Step(2))
	gametest.Component(t, g, "7", Health{14})
}

func TestRestartingADeepChainLeavesEveryUnownedChildInPlace(t *testing.T) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a")))
	const depth = 20_000
	var link entity.ID
	for i := range depth {
		link = must.Get(g.Spawn("a", entity.ChildOf(link), transform.Transform2d{Position: [2]float32{1, 0}}))
		must.Get(g.AddEntity(entity.ChildOf(link), entity.Name(fmt.Sprint(i+1)), transform.Transform2d{}))
	}
	must.OK(t, g.RestartScene("a"))
	gametest.Equal(t, g, "unowned children", depth, g.World().Len())
	gametest.Position2d(t, g, "1", 1, 0)
	gametest.Position2d(t, g, "20000", depth, 0)
}

func TestEntitiesThatOutliveARemovedSceneLeaveItsCaches(t *testing.T) {
	type guest struct{}
	var left []entity.ID
	var spawnedByHook entity.ID
	watcher := system.New("porter", func(c *system.Context) error {
		system.NewCache[struct{ Guest []guest }](c).OnLeave(func(id entity.ID) {
			var err error
			left = append(left, id)
			spawnedByHook, err = c.Spawn()
			c.Fail(err)
		})
		return nil
	})
	g := game.New()
	id, err := g.AddEntity(guest{})
	err = errors.Join(err, g.AddScene(scene.New("inn")), g.AddSystem("inn", watcher), g.Enter("inn", id))
	if !g.HasSystem("inn", "porter") || g.HasSystem("inn", "cook") {
		t.Error("HasSystem should find the porter alone")
	}
	if err := errors.Join(err, g.RemoveScene("inn")); err != nil {
		t.Fatal(err)
	}
	if w := g.World(); !slices.Equal(left, []entity.ID{id}) || !w.Alive(id) || w.Alive(spawnedByHook) || g.HasSystem("inn", "porter") {
		t.Errorf("%v left; the guest lives: %v; what the hook spawned lives: %v", left, w.Alive(id), w.Alive(spawnedByHook))
	}
}
