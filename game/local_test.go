package game_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

type (
	monster   struct{ Kind int }
	nameplate struct{ Kind int }
	monsters  struct {
		ID      []entity.ID
		Monster []monster
	}
	howled struct{ ID entity.ID }
)

// eachTick returns a system that calls f on every tick.
func eachTick(name string, f func(*system.Context), opts ...system.Option) system.System {
	return system.New(name, func(c *system.Context) error {
		system.On(c, func(system.Computation) { f(c) }, opts...)
		return nil
	})
}

// nameplates is a local system that gives each simulated monster a child that records its kind.
var nameplates = system.New("nameplates", func(c *system.Context) error {
	simulation := c.Simulation()
	system.NewCache[monsters](simulation).OnEnter(func(id entity.ID) {
		m, _ := entity.Value[monster](simulation.World(), id)
		c.Must(c.Spawn(entity.ChildOf(id), nameplate(m), transform.Transform2d{Position: mgl32.Vec2{0, 10}}))
	})
	return nil
})

// breeding spawns and removes monsters at random. Their kind is the value of *kind, which stands for a player's input.
func breeding(kind *int) system.System {
	return system.New("breeding", func(c *system.Context) error {
		all := system.NewCache[monsters](c)
		system.On(c, func(system.Computation) {
			for range c.Rand().IntN(3) {
				id := c.Must(c.Spawn(monster{*kind}, transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, c.Rand().Float32()}}))
				system.Emit(c, howled{id})
			}
			for id := range all.IDs() {
				if c.Rand().IntN(12) == *kind {
					c.Fail(c.RemoveEntity(id))
				}
			}
		})
		return nil
	})
}

// checkNameplates checks that each monster has one nameplate, of its own kind and above it, and that there are no others.
func checkNameplates(t *testing.T, g *game.Game) {
	t.Helper()
	w, local := g.World(), g.Local().World()
	var owners []entity.ID
	for _, id := range entity.With[nameplate](local) {
		owner := local.Anchored(id)
		plate, _ := entity.Value[nameplate](local, id)
		m, alive := entity.Value[monster](w, owner)
		at, _ := transform.Global(local, id)
		ownerAt, _ := transform.Global(w, owner)
		if !alive || m.Kind != plate.Kind || at.Position2d() != ownerAt.Position2d().Add(mgl32.Vec2{0, 10}) {
			t.Fatalf("tick %d: %v, %+v at %v, belongs to %v, %+v at %v", g.Engine().Tick(), id, plate, at, owner, m, ownerAt)
		}
		owners = append(owners, owner)
	}
	if want := entity.With[monster](w); !slices.Equal(slices.Sorted(slices.Values(owners)), slices.Sorted(slices.Values(want))) {
		t.Fatalf("tick %d: the nameplates belong to %v, and the monsters are %v", g.Engine().Tick(), owners, want)
	}
	if local.Len() != 2*len(owners) {
		t.Fatalf("tick %d: there are %d local entities for %d monsters", g.Engine().Tick(), local.Len(), len(owners))
	}
}

func TestLocalStateNeverAltersTheSimulation(t *testing.T) {
	type mood struct{ Howls, Removals int }
	busy := system.New("busy", func(c *system.Context) error {
		simulation, seen := c.Simulation(), entity.Resource[mood](c.World())
		all := system.NewCache[monsters](simulation)
		all.OnLeave(func(entity.ID) { seen.Removals++ })
		system.OnEntity(simulation, func(howled, *monster) { seen.Howls++ })
		system.On(simulation, func(entity.Removed) { c.Must(c.Spawn(entity.Name("grave"))) })
		system.On(c, func(system.Computation) {
			for range all.Changed() {
				c.Rand().Uint64()
			}
			entity.Resource[mood](simulation.World())
			system.State[mood](simulation)
		})
		return nil
	})
	build := func(opts ...scene.Option) *game.Game {
		return gametest.New(game.Scenes(scene.New("den", append(opts, scene.Systems(breeding(new(0)), motion.System()))...)))
	}
	plain, watched := build(), build(scene.Local(scene.Systems(nameplates, busy)))
	must.OK(t, watched.Apply(game.Local(game.Scenes(scene.New("menu", scene.Entity(entity.Name("title")))))))
	for range 200 {
		gametest.Step(t, plain, 1)
		if gametest.Step(t, watched, 1); plain.Hash() != watched.Hash() {
			t.Fatal(must.Get(save.Diff(plain, watched)))
		}
	}
	if seen := *entity.Resource[mood](watched.Local().World()); seen.Howls < 100 || seen.Removals < 100 {
		t.Errorf("the local system saw only %+v", seen)
	}
	var file bytes.Buffer
	must.OK(t, save.Write(&file, watched))
	must.OK(t, save.Read(&file, plain))
}

func TestALocalChildNeverEndsUpOnAnotherEntity(t *testing.T) {
	kind, random := 0, rand.New(rand.NewPCG(1, 2))
	g := gametest.New(game.Scenes(scene.New("den", scene.Systems(breeding(&kind), motion.System()), scene.Local(scene.Systems(nameplates)))))
	for range 150 {
		before := must.Get(g.Snapshot())
		gametest.Step(t, g, 1+random.IntN(5))
		checkNameplates(t, g)
		// The same IDs now go to monsters of another kind.
		kind = (kind + 1) % 5
		must.OK(t, g.Restore(before))
		gametest.Step(t, g, 1+random.IntN(5))
		checkNameplates(t, g)
	}
}

func TestALoadLeavesLocalStateAlone(t *testing.T) {
	follow := scene.Populate(func(c *system.Context) error {
		hero, _ := c.Simulation().World().Named("hero")
		_, err := c.Spawn(entity.Name("camera"), entity.ChildOf(hero), transform.Transform2d{})
		return err
	})
	g := gametest.New(game.Scenes(scene.New("den", scene.Systems(motion.System()), scene.Local(follow),
		scene.Entity(entity.Name("hero"), transform.Transform2d{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}))))
	gametest.Step(t, g, 10)
	camera := gametest.Named(t, g.Local(), "camera")
	var file bytes.Buffer
	must.OK(t, save.Write(&file, g))
	gametest.Step(t, g, 10)
	gametest.Position2d(t, g.Local(), "camera", 20, 0)
	must.OK(t, save.Read(&file, g))
	gametest.Position2d(t, g.Local(), "camera", 10, 0)
	gametest.Equal(t, g, "camera", camera, gametest.Named(t, g.Local(), "camera"))
	if g.World().Alive(camera) || camera.String() != "local 1v1" {
		t.Errorf("the ID %v is not the local world's alone", camera)
	}
}

func TestALocalHalfFollowsItsScene(t *testing.T) {
	var log []string
	note := func(what string) { log = append(log, what) }
	logging := system.New("log", func(c *system.Context) error {
		system.On(c, func(e scene.Activated) { note("activated " + e.Scene) })
		system.On(c, func(e scene.Deactivated) { note("deactivated " + e.Scene) })
		system.On(c, func(e scene.Paused) { note("paused " + e.Scene) })
		system.On(c, func(e scene.Resumed) { note("resumed " + e.Scene) })
		system.On(c, func(system.Computation) { note(fmt.Sprint("tick ", c.Ticks())) })
		return nil
	})
	den := scene.New("den", scene.Local(scene.Systems(logging), scene.Entity(nameplate{}), scene.Populate(func(*system.Context) error {
		note("populated")
		return nil
	})))
	g := gametest.New(game.Scenes(den, scene.New("pause")), game.Local(game.Setup(func(g *game.Game) error { return g.AddScene(scene.New("menu")) })))
	var early *game.Snapshot
	for _, step := range []struct {
		name     string
		do       func() error
		want     string
		entities int
	}{
		{"start", func() (err error) { early, err = g.Snapshot(); return err }, "populated, activated den, tick 1", 1},
		{"push", func() error { return g.PushScene("pause") }, "paused den", 1},
		{"pop", g.PopScene, "resumed den, tick 2", 1},
		{"push a local scene", func() error { return g.Local().PushScene("menu") }, "activated menu, tick 3", 1},
		{"restore", func() error { return g.Restore(early) }, "tick 4", 1},
		{"restart", func() error { return g.RestartScene("den") }, "deactivated den, populated, activated den, tick 1", 1},
		{"undo the restart", func() error { return g.Restore(early) }, "deactivated den, populated, activated den, tick 1", 1},
		{"deactivate", func() error { return g.DeactivateScene("den") }, "deactivated den", 1},
		{"activate", func() error { return g.ActivateScene("den") }, "activated den, tick 2", 1},
		{"remove", func() error { return g.RemoveScene("den") }, "deactivated den", 0},
		{"undo the removal", func() error { return g.Restore(early) }, "populated, activated den, tick 1", 1},
	} {
		must.OK(t, step.do())
		gametest.Step(t, g, 1)
		gametest.Equal(t, g, step.name, step.want, strings.Join(log, ", "))
		gametest.Equal(t, g, step.name+": entities", step.entities, g.Local().World().Len())
		log = nil
	}
	gametest.Active(t, g.Local(), "den", "menu")
	if den, menu := must.Get(g.Local().Level("den")), must.Get(g.Local().Level("menu")); den != 0 || menu <= den {
		t.Errorf("the half is on level %d, and the menu on %d", den, menu)
	}
}

func TestTheSimulationTicksAfterLocalInputAndBeforeTheOtherLocalPhases(t *testing.T) {
	var order []string
	noting := func(name string, phase system.Phase) system.System {
		return eachTick(name, func(*system.Context) { order = append(order, name) }, system.In(phase))
	}
	g := game.New(game.Scenes(scene.New("den", scene.Systems(noting("react", system.React), noting("input", system.Input)),
		scene.Local(scene.Systems(noting("local update", system.Update), noting("local input", system.Input))))))
	eventbus.Subscribe(g.Local().EventBus(), func(system.Render) { order = append(order, "local render") })
	eventbus.Subscribe(g.EventBus(), func(system.Render) { order = append(order, "render") })
	g.Local().Do(func() { order = append(order, "do") })
	must.OK(t, g.Frame(time.Second/50))
	gametest.Equal(t, g, "order", "do, local input, input, react, local update, render, local render", strings.Join(order, ", "))
}

func TestLocalSystemsCannotChangeTheSimulation(t *testing.T) {
	for name, change := range map[string]func(simulation *system.Context, hero entity.ID){
		"a spawn":         func(c *system.Context, _ entity.ID) { c.Must(c.Spawn(monster{})) },
		"a removal":       func(c *system.Context, hero entity.ID) { c.Fail(c.RemoveEntity(hero)) },
		"a new component": func(c *system.Context, hero entity.ID) { c.Fail(entity.Set(c.World(), hero, nameplate{})) },
		"a scene change":  func(c *system.Context, _ entity.ID) { c.Fail(scene.StageOf(c).RestartScene("den")) },
		"a random draw":   func(c *system.Context, _ entity.ID) { c.Rand().Uint64() },
		"an event":        func(c *system.Context, hero entity.ID) { system.Emit(c, howled{hero}) },
		"a write":         func(c *system.Context, hero entity.ID) { entity.Get[monster](c.World(), hero).Kind++ },
		"a resource":      func(c *system.Context, _ entity.ID) { entity.Resource[monster](c.World()).Kind++ },
	} {
		for _, when := range []string{"tick", "simulated event", "frame"} {
			if when == "simulated event" && (name == "a write" || name == "a resource") {
				continue // no hash can be taken in the middle of a tick, so only a sync test finds these
			}
			t.Run(name+" in a "+when, func(t *testing.T) {
				meddling := system.New("meddling", func(c *system.Context) error {
					simulation := c.Simulation()
					meddle := func() {
						hero, _ := simulation.World().Named("hero")
						change(simulation, hero)
					}
					switch when {
					case "tick":
						system.On(c, func(system.Computation) { meddle() })
					case "frame":
						system.On(c, func(system.Render) { meddle() })
					default:
						system.On(simulation, func(system.Computation) { meddle() })
					}
					return nil
				})
				g := gametest.New(game.Scenes(scene.New("den", scene.Entity(entity.Name("hero"), monster{}), scene.Local(scene.Systems(meddling)))))
				if err := g.Frame(time.Second / 50); !errors.Is(err, system.ErrLocal) {
					t.Errorf("the error is %v", err)
				}
			})
		}
	}
}

func TestMisusesOfALocalGameAreRefused(t *testing.T) {
	g := game.New(game.Scenes(scene.New("den", scene.Local(scene.Entity(monster{})))))
	local := g.Local()
	for want, err := range map[string]error{
		"never restored":                 local.Restore(must.Get(local.Snapshot())),
		"starts and stops only with":     local.RestartScene("den"),
		"cannot have a local half":       local.AddScene(scene.New("menu", scene.Local(scene.Entity(monster{})))),
		`"den": added already`:           local.AddScene(scene.New("den")),
		"dead entity":                    g.World().SetParent(must.Get(g.AddEntity()), entity.With[monster](local.World())[0]),
		`scene "cave": system: `:         game.New(game.Scenes(scene.New("cave", scene.Local(scene.Systems(nil))))).Err(),
		"an installed system has no sce": local.AddScene(scene.New("list", scene.Systems(nameplates))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should say %q", err, want)
		}
	}
}

func TestALocalFailureIsTheGamesUntilARestore(t *testing.T) {
	broken := true
	g := game.New(game.Local(game.Scenes(scene.New("hud", scene.Systems(eachTick("clock", func(*system.Context) {
		if broken {
			panic("no hands")
		}
	}))))))
	before := must.Get(g.Snapshot())
	if failure, ok := errors.AsType[*game.Failure](g.Step(5)); !ok || failure.System != "clock" || g.Engine().Tick() != 1 {
		t.Fatalf("the failure is %v, at tick %d", g.Err(), g.Engine().Tick())
	}
	broken = false
	must.OK(t, g.Restore(before), g.Step(5))
}

func TestATickWithLocalStateAllocatesNothing(t *testing.T) {
	must.NotAllocate(t, func() func() {
		g := game.New(game.Scenes(scene.New("den", scene.Systems(motion.System()), scene.Local(scene.Systems(nameplates)),
			scene.Entity(monster{}, transform.Transform2d{}, motion.Velocity{Angular: 1}))))
		must.OK(t, g.Step(5))
		return func() { _ = g.Frame(time.Second / 60) }
	})
}
