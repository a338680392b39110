package game_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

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

func TestAFailureEndsTheTickAndLastsUntilARestore(t *testing.T) {
	cause := errors.New("out of sand")
	for _, c := range []struct {
		name string
		fail func(*system.Context)
		want error
	}{
		{"Fail", func(c *system.Context) { c.Fail(cause); c.Fail(errors.New("second")) }, cause},
		{"a panic", func(*system.Context) { panic("out of sand") }, game.ErrPanic},
		{"a panic with an error", func(*system.Context) { panic(cause) }, cause},
	} {
		for verb, run := range map[string]func(*game.Game) error{
			"Step":  func(g *game.Game) error { return g.Step(5) },
			"Frame": func(g *game.Game) error { return g.Frame(time.Second) },
			"Start": func(g *game.Game) error { return g.Start(context.Background()) },
		} {
			t.Run(c.name+" in "+verb, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					g, _ := newDesertGame(t, gametest.Entity("hero", Health{}), gametest.System(heal("first")),
						gametest.System(on("attack", func(c *system.Context, e system.Computation) {
							if e.Tick == 2 {
								must.Get(c.Spawn(entity.Name("arrow"), transform.Transform2d{Position: mgl32.Vec2{3, 4}}))
								eventbus.Publish(c.Bus(), Damage{})
							}
						})),
						gametest.System(on("hurt", func(ctx *system.Context, _ Damage) { c.fail(ctx) })), gametest.System(heal("last")))
					saved := must.Get(g.Snapshot())
					err := run(g)
					failsWith(t, err, c.want, `"desert"`, `"hurt"`, "Damage", "out of sand")
					if f, is := errors.AsType[*game.Failure](err); !is || f.System != "hurt" || !strings.Contains(f.Stack, "failure_test.go") {
						t.Errorf("no system or stack in %v", err)
					}
					gametest.Equal(t, g, "later errors", []error{err, err, err}, []error{run(g), g.Step(0), g.Err()})
					gametest.Equal(t, g, "tick", 2, g.Engine().Tick())
					gametest.Component(t, g, "hero", Health{3})
					gametest.Position2d(t, g, "arrow", 3, 4)

					afterFailure := must.Get(g.Snapshot())
					must.OK(t, g.Restore(saved), g.Step(1))
					gametest.Component(t, g, "hero", Health{2})
					must.OK(t, g.Restore(afterFailure), g.Step(1))
					gametest.Component(t, g, "hero", Health{5})
				})
			})
		}
	}
}

func TestAPanicAnywhereBecomesTheGamesError(t *testing.T) {
	for _, c := range []struct {
		name     string
		addPanic func(g *game.Game, c *system.Context)
		system   string
	}{
		{"Render", func(_ *game.Game, c *system.Context) { system.On(c, func(system.Render) { panic("oops") }) }, "keep"},
		{"If", func(_ *game.Game, c *system.Context) {
			system.On(c, func(system.Computation) {}, system.If(func() bool { panic("oops") }))
		}, "keep"},
		{"OnEnter", func(_ *game.Game, c *system.Context) {
			system.NewCache[living](c).OnEnter(func(entity.ID) { panic("oops") })
		}, "keep"},
		{"OnLeave", func(_ *game.Game, c *system.Context) {
			system.NewCache[living](c).OnLeave(func(entity.ID) { panic("oops") })
		}, "keep"},
		{"Removed", func(_ *game.Game, c *system.Context) { system.On(c, func(entity.Removed) { panic("oops") }) }, "keep"},
		{"Deactivated", func(_ *game.Game, c *system.Context) { system.On(c, func(scene.Deactivated) { panic("oops") }) }, "keep"},
		{"a subscriber", func(g *game.Game, _ *system.Context) {
			eventbus.Subscribe(g.EventBus(), func(system.Computation) { panic("oops") })
		}, ""},
		{"Do", func(g *game.Game, _ *system.Context) { g.Do(func() { panic("oops") }) }, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, ctx := newDesertGame(t, gametest.System(on("play", func(c *system.Context, e system.Computation) {
				if must.Get(c.Spawn(Health{})); e.Tick == 2 {
					c.Fail(errors.Join(c.RemoveEntity(must.Get(c.Spawn())), scene.StageOf(c).RestartScene("desert")))
				}
			})))
			saved, before := must.Get(g.Snapshot()), g.Hash()
			c.addPanic(g, ctx)
			err := errors.Join(g.Frame(0), g.Step(2))
			failsWith(t, err, game.ErrPanic, "oops")
			f, _ := errors.AsType[*game.Failure](err)
			gametest.Equal(t, g, "system", c.system, f.System)
			must.OK(t, g.Restore(saved))
			gametest.Equal(t, g, "hash", before, g.Hash())
		})
	}
}

func TestAnEndlessChainEndsInAnError(t *testing.T) {
	for _, c := range []struct {
		name  string
		start func(g *game.Game, c *system.Context)
		word  string
	}{
		{"events", func(g *game.Game, c *system.Context) {
			system.On(c, func(Damage) { system.Emit(c, Armour{}) })
			system.On(c, func(Armour) { system.Emit(c, Damage{}) })
			must.OK(t, eventbus.Post(g.EventBus(), Damage{}))
		}, "Armour"},
		{"scene changes", func(g *game.Game, c *system.Context) {
			eventbus.Subscribe(c.Bus(), func(scene.Activated) { _ = g.RestartScene("desert") })
			_ = g.RestartScene("desert")
		}, "desert"},
		{"OnEnter", func(_ *game.Game, c *system.Context) {
			system.NewCache[living](c).OnEnter(func(entity.ID) { _, _ = c.Spawn(Health{}) })
			_, _ = c.Spawn(Health{})
		}, "endless"},
		{"removals", func(_ *game.Game, c *system.Context) {
			system.On(c, func(entity.Removed) { c.Fail(c.RemoveEntity(must.Get(c.Spawn()))) })
			_ = c.RemoveEntity(must.Get(c.Spawn()))
		}, "Removed"},
		{"loot from a restart", func(g *game.Game, c *system.Context) {
			eventbus.Subscribe(c.Bus(), func(entity.Removed) { _, _ = c.Spawn() })
			must.Get(c.Spawn())
			_ = g.RestartScene("desert")
		}, "desert"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, ctx := newDesertGame(t)
			c.start(g, ctx)
			failsWith(t, g.Step(1), eventbus.ErrEndless, c.word)
		})
	}
}
