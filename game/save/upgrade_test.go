package save_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/mirror"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestUpgradeStepsRunInOrderFromTheSavedVersion(t *testing.T) {
	var ran []string
	release := func(versions ...int) *game.Game {
		g := game.New()
		for _, v := range versions {
			must.OK(t, g.AddUpgrade(v, func(*game.Game) error {
				ran = append(ran, fmt.Sprint(v))
				return nil
			}))
		}
		eventbus.Subscribe(g.EventBus(), func(system.Restored) { ran = append(ran, "restored") })
		return g
	}
	for want, from := range map[string]*game.Game{"1 2 5 restored": release(), "5 restored": release(1, 2), "restored": release(5)} {
		ran = nil
		g := release(5, 1, 2)
		if must.OK(t, load(saved(t, from), g)); strings.Join(ran, " ") != want {
			t.Errorf("from version %d: %v, want %s", from.Version(), ran, want)
		}
		ran = nil
		if must.OK(t, load(saved(t, g), g)); len(ran) != 1 {
			t.Errorf("an upgraded game was upgraded again: %v", ran)
		}
	}
	wantRefusal(t, saved(t, release(6)), release(5), nil, save.ErrNewer, "version 6", "version 5")

	step := func(*game.Game) error { return nil }
	for _, err := range []error{release().AddUpgrade(0, step), release().AddUpgrade(1, nil), release(1).AddUpgrade(1, step)} {
		wantError(t, err, game.ErrArgument)
	}
}

func TestAFailedUpgradeLeavesTheGameAsItWas(t *testing.T) {
	old, _ := gameWith(t, entity.Name("hero"), Health{Points: 1})
	for name, step := range map[string]func(*game.Game) error{
		"error": func(g *game.Game) error {
			return errors.Join(g.RemoveEntity(gametest.Named(t, g, "hero")), eventbus.Post(g.EventBus(), Shout{}), errBroken)
		},
		"panic": func(*game.Game) error { panic(errBroken) },
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := gameWith(t, entity.Name("hero"), Health{Points: 2})
			must.OK(t, g.AddUpgrade(1, step))
			eventbus.Subscribe(g.EventBus(), func(Shout) { t.Error("an event of the failed step has arrived") })
			wantRefusal(t, saved(t, old), g, nil, errBroken, "version 1")
			must.OK(t, g.Step(1))
		})
	}
}

func TestHooksHearWhatAnUpgradeAdds(t *testing.T) {
	release := func() *game.Game {
		g := game.New()
		must.OK(t, g.AddScene(scene.New("cave", scene.Systems(ability.System()), scene.Entity(entity.Name("torch"), Health{}))), g.ActivateScene("cave"))
		return g
	}
	g := release()
	must.OK(t, g.AddUpgrade(1, func(g *game.Game) error {
		return entity.Set(g.World(), entity.With[Health](g.World())[0], ability.Lifetime{Ticks: 3})
	}), load(saved(t, release()), g), g.Step(2))
	gametest.Alive(t, g, "torch", true)
	must.OK(t, g.Step(2))
	gametest.Alive(t, g, "torch", false)
}

func caveGame(t *testing.T, systems ...system.System) *game.Game {
	g := game.New()
	must.OK(t, g.AddScene(scene.New("cave", scene.Systems(systems...), scene.Entity(entity.Name("hero"), Health{},
		transform.Transform2d{}, collision.Collider{Shape: collision.Box(1, 1)}, collision.Body{}, motion.Velocity{Linear: mgl32.Vec2{60, 0}}))),
		g.ActivateScene("cave"))
	return g
}

func TestABodyKeepsItsSpeedWhenAnUpdateMovesCollisionBetweenScenes(t *testing.T) {
	with, without := []system.System{motion.System(), collision.System()}, []system.System{motion.System()}
	for _, change := range [][2][]system.System{{without, with}, {with, without}} {
		old, g := caveGame(t, change[0]...), caveGame(t, change[1]...)
		must.OK(t, old.AddScene(scene.New("tomb", scene.Systems(change[1]...))), g.AddScene(scene.New("tomb", scene.Systems(change[0]...))))
		must.OK(t, old.Step(30), load(saved(t, old), g, save.Updated()), g.Step(30))
		gametest.Position2d(t, g, "hero", 60, 0)
	}
}

func TestASetupsFirstValuesSurviveASaveThatNeverHadThem(t *testing.T) {
	type (
		lives struct{ N int }
		wind  struct{ Force int }
	)
	setting := func(name string, setsLives, setsWind bool) system.System {
		return system.New(name, func(c *system.Context) error {
			if setsLives {
				entity.Resource[lives](c.World()).N = 3
			}
			if setsWind {
				system.State[wind](c).Force = 5
			}
			return nil
		})
	}
	old := caveGame(t, setting("rules", true, false))
	entity.Resource[lives](old.World()).N = 0
	for name, g := range map[string]*game.Game{
		"a new system":     caveGame(t, setting("rules", false, false), setting("weather", true, true)),
		"a changed system": caveGame(t, setting("rules", true, true)),
	} {
		must.OK(t, load(saved(t, old), g, save.Updated()))
		force, err := scene.State[wind](g.Stage, "cave")
		must.OK(t, err)
		gametest.Equal(t, g, name+": the new state", wind{5}, *force)
		gametest.Equal(t, g, name+": the resource that play had zeroed", lives{}, *entity.Resource[lives](g.World()))
	}
}

func TestWhatANewSetUpMakesNeedsAnUpgrade(t *testing.T) {
	for says, update := range map[string]func(*game.Game) error{
		`system "hud"`: func(g *game.Game) error {
			return g.AddSystem("cave", system.New("hud", func(c *system.Context) error {
				_, err := c.Spawn(entity.Name("label"))
				system.On(c, func(system.Restored) {})
				return err
			}))
		},
		`system "autosave"`: func(g *game.Game) error {
			return g.AddSystem("cave", system.New("autosave", func(c *system.Context) error {
				_, err := ability.NewTimers[Echo](c).Every(gametest.Named(t, g, "hero"), 600, Echo{})
				return err
			}))
		},
		`system "blessing"`: func(g *game.Game) error {
			return g.AddSystem("cave", system.New("blessing", func(c *system.Context) error {
				return entity.Set(c.World(), gametest.Named(t, g, "hero"), Marker{})
			}))
		},
		`system "herald"`: func(g *game.Game) error {
			return g.AddSystem("cave", system.New("herald", func(c *system.Context) error { return eventbus.Post(c.Bus(), Shout{}) }))
		},
		`scene "bonus"`: func(g *game.Game) error {
			return errors.Join(g.AddScene(scene.New("bonus")), g.Enter("bonus", gametest.Named(t, g, "hero")))
		},
	} {
		old, g := caveGame(t, ability.System()), caveGame(t, ability.System())
		for _, g := range []*game.Game{old, g} {
			must.OK(t, entity.Set(g.World(), gametest.Named(t, g, "hero"), ability.Lifetime{Ticks: 99}))
		}
		file := saved(t, old)
		must.OK(t, update(g), g.Step(1))
		wantRefusal(t, file, g, []save.Option{save.Updated()}, save.ErrMismatch, says, "AddUpgrade(1")
		must.OK(t, g.AddUpgrade(1, func(*game.Game) error { return nil }), load(file, g, save.Updated()))
	}
}

func TestAMigrationSeesAResourceThatWasZero(t *testing.T) {
	type before struct{ Gold int }
	old, g := game.New(), game.New()
	{
		type purse before
		entity.Resource[purse](old.World())
	}
	type purse struct{ Gold, Room int }
	must.OK(t, load(saved(t, old), g, save.Migrate(here+"purse", func(p before) (purse, error) { return purse{p.Gold, 99}, nil })))
	gametest.Equal(t, g, "purse", purse{Room: 99}, *entity.Resource[purse](g.World()))
}

func TestANewTypeUnderARenamedNameIsNotReadAsTheOldOne(t *testing.T) {
	type vigour Health
	g, _ := gameWith(t, Health{1, 2})
	wantRefusal(t, saved(t, g), g, []save.Option{save.Rename[vigour](here + "Health")}, save.ErrMismatch, "another name")
}

// Reverb and Roar are later names of Echo and Shout.
type (
	Reverb Echo
	Roar   Shout
)

// carriedEcho is the resource that holds the events of the timers that carry an Echo.
const carriedEcho = "github.com/diorama/diorama/system/ability.carried[" + here + "Echo]"

func TestTimersFollowARenamedOrDroppedEvent(t *testing.T) {
	old := gameWithTimer[Echo](t, new(int))
	must.OK(t, old.Step(2))
	heard := 0
	renamed, dropped := gameWithTimer[Reverb](t, &heard), caveGame(t, ability.System(), idleSystem("timing"))
	must.OK(t, load(saved(t, old), renamed, save.Rename[Reverb](here+"Echo")), renamed.Step(5))
	gametest.Equal(t, renamed, "events heard", 1, heard)

	wantRefusal(t, saved(t, old), dropped, nil, save.ErrMismatch, carriedEcho, "save.Drop")
	must.OK(t, load(saved(t, old), dropped, save.Drop(carriedEcho)), dropped.Step(5))
}

// gameWithTimer returns a game that starts one timer on its first tick, and counts its events.
func gameWithTimer[E any](t *testing.T, heard *int) *game.Game {
	return caveGame(t, ability.System(), system.New("timing", func(c *system.Context) error {
		timers := ability.NewTimers[E](c)
		system.On(c, func(E) { *heard++ })
		system.On(c, func(e system.Computation) {
			if e.Tick == 1 {
				_, err := timers.After(0, 4, *new(E))
				c.Fail(err)
			}
		})
		return nil
	}))
}

func TestAFadeFollowsRenamedScenes(t *testing.T) {
	release := func(from, to string) *game.Game {
		g := game.New()
		must.OK(t, g.AddScene(scene.New(from, scene.Systems(render.System()))), g.AddScene(scene.New(to)), g.ActivateScene(from))
		*entity.Resource[render.Fade](g.World()) = render.Fade{From: from, To: to, Seconds: 0.1}
		return g
	}
	g := release("dune", "crypt")
	must.OK(t, load(saved(t, release("desert", "tomb")), g, save.RenameScene("desert", "dune"), save.RenameScene("tomb", "crypt")), g.Step(10))
	gametest.Active(t, g, "crypt")
}

func TestTimersAreNotMixedUpWhenSeveralEventsChange(t *testing.T) {
	var heard []string
	shouting := func(listen func(*system.Context)) *game.Game {
		return caveGame(t, ability.System(), system.New("timing", func(c *system.Context) error {
			listen(c)
			return nil
		}))
	}
	old := shouting(func(c *system.Context) {
		echoes, shouts := ability.NewTimers[Echo](c), ability.NewTimers[Shout](c)
		system.On(c, func(system.Computation) {
			_, first := echoes.After(0, 2, Echo{})
			_, second := shouts.After(0, 4, Shout{})
			c.Fail(errors.Join(first, second))
		})
	})
	g := shouting(func(c *system.Context) {
		ability.NewTimers[Roar](c)
		system.On(c, func(Roar) { heard = append(heard, fmt.Sprint("roar at ", c.Ticks())) })
	})
	must.OK(t, old.Step(1), load(saved(t, old), g, save.Rename[Roar](here+"Shout"), save.Drop(carriedEcho)), g.Step(6))
	gametest.Equal(t, g, "events", []string{"roar at 5"}, heard)
}

func TestTwoNewSystemsBothKeepWhatTheyAddToANewResource(t *testing.T) {
	type registry struct{ Names []string }
	registering := func(name string) system.System {
		return system.New(name, func(c *system.Context) error {
			r := entity.Resource[registry](c.World())
			r.Names = append(r.Names, name)
			return nil
		})
	}
	g := caveGame(t, registering("a"), registering("b"))
	must.OK(t, load(saved(t, caveGame(t)), g, save.Updated()))
	gametest.Equal(t, g, "names", []string{"a", "b"}, entity.Resource[registry](g.World()).Names)
}

func TestAMirrorThatAnUpdateAddsHasOneObjectForEachEntity(t *testing.T) {
	objects := 0
	g := caveGame(t, system.New("physics", func(c *system.Context) error {
		mirror.New(c, mirror.Bridge[Health, transform.Transform2d, int]{
			Create: func(entity.ID, Health, transform.Transform2d) (int, error) {
				objects++
				return objects, nil
			},
			Destroy: func(int) { objects-- },
			Push:    func(int, transform.Transform2d) {},
		})
		return nil
	}))
	must.OK(t, load(saved(t, caveGame(t)), g, save.Updated()), g.Step(1))
	gametest.Equal(t, g, "objects", 1, objects)
}

func TestAZeroResourceThatItsMigrationRejectsStaysZero(t *testing.T) {
	type (
		before struct{ Gold, Coins int }
		after  struct{ Worth int }
	)
	old, g := game.New(), game.New()
	entity.Resource[before](old.World())
	must.OK(t, load(saved(t, old), g, save.Migrate(here+"before", func(p before) (after, error) { return after{p.Gold / p.Coins}, nil })))
	gametest.Equal(t, g, "resource", after{}, *entity.Resource[after](g.World()))
}

func TestALevelIsInsertedUnderAnOldLevelsID(t *testing.T) {
	old, g := gameWithScenes(t, []string{"2", "desert"}, []string{"3", "tomb"}), gameWithScenes(t, []string{"2", "oasis"}, []string{"3", "desert"}, []string{"4", "tomb"})
	shift := []save.Option{save.Updated(), save.RenameScene("2", "3"), save.RenameScene("3", "4")}
	must.OK(t, old.ActivateScene("2"), load(saved(t, old), g, shift...))
	gametest.Active(t, g, "3")
	must.OK(t, load(saved(t, g), g, shift...))
	gametest.Active(t, g, "3")
}
