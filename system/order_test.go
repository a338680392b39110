package system_test

import (
	"errors"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type opts = []system.Option

// appendName returns a system that appends its name to a string on each tick. The options go to its handler.
func appendName(ran *string, name string, own ...system.Option) system.System {
	return on(name, func(*system.Context, system.Computation) { *ran += name }, own...)
}

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		name    string
		a, b, c opts
		want    string
	}{
		{name: "as added", want: "abc"},
		{name: "by phase", a: opts{system.In(system.React)}, b: opts{system.In(system.Propagate)}, c: opts{system.In(system.Move)}, want: "cba"},
		{name: "Update by default", a: opts{system.In(system.Move)}, c: opts{system.In(system.Input)}, want: "cba"},
		{name: "Before", c: opts{system.Before("b")}, want: "acb"},
		{name: "After", a: opts{system.After("b")}, want: "bac"},
		{name: "a chain", a: opts{system.After("b")}, c: opts{system.Before("b")}, want: "cba"},
		{name: "between", c: opts{system.After("a"), system.Before("b")}, want: "acb"},
		{name: "satisfied already", a: opts{system.Before("c")}, want: "abc"},
		{name: "satisfied by phases", a: opts{system.In(system.React), system.After("b")}, want: "bca"},
	} {
		for _, where := range []string{"AddSystem", "On"} {
			t.Run(c.name+" given to "+where, func(t *testing.T) {
				var ran string
				var parts []gametest.Part
				for i, o := range []opts{c.a, c.b, c.c} {
					if name := "abc"[i : i+1]; where == "On" {
						parts = append(parts, gametest.System(appendName(&ran, name, o...)))
					} else {
						parts = append(parts, gametest.System(appendName(&ran, name), o...))
					}
				}
				g := newGame(t, parts...)
				tick(t, g)
				gametest.Equal(t, g, "order", c.want, ran)
			})
		}
	}
}

func TestOrderNeverDependsOnHistory(t *testing.T) {
	for name, history := range map[string]func(g *game.Game) error{
		"none":        func(*game.Game) error { return nil },
		"reactivated": func(g *game.Game) error { return errors.Join(g.DeactivateScene("s"), g.ActivateScene("s")) },
		"restarted":   func(g *game.Game) error { return g.RestartScene("s") },
		"re-enabled": func(g *game.Game) error {
			return errors.Join(g.EnableSystem("s", "a", false), g.Step(1), g.EnableSystem("s", "a", true))
		},
		"paused": func(g *game.Game) error {
			return errors.Join(g.AddScene(scene.New("menu")), g.PushScene("menu"), g.PopScene())
		},
	} {
		t.Run(name, func(t *testing.T) {
			var ran string
			g := game.New()
			eventbus.Subscribe(g.EventBus(), func(system.Computation) { ran += "!" })
			must.OK(t, g.AddScene(scene.New("s")), g.AddScene(scene.New("later")),
				g.AddSystem("later", appendName(&ran, "c")), g.AddSystem("later", appendName(&ran, "i"), system.In(system.Input)),
				g.AddSystem("s", appendName(&ran, "a")), g.ActivateScene("later"), g.ActivateScene("s"),
				g.AddSystem("s", appendName(&ran, "b")), history(g))
			ran = ""
			tick(t, g)
			gametest.Equal(t, g, "order", "iabc!", ran)
		})
	}
}

func TestConditions(t *testing.T) {
	var g *game.Game
	late := system.If(func() bool { return g.Engine().Tick() > 3 })
	for _, c := range []struct {
		name       string
		added, own opts
		want       []uint64
	}{
		{"none", nil, nil, []uint64{1, 2, 3, 4, 5, 6}},
		{"Every", opts{system.Every(3)}, nil, []uint64{3, 6}},
		{"Every on a handler", nil, opts{system.Every(2)}, []uint64{2, 4, 6}},
		{"If", opts{late}, nil, []uint64{4, 5, 6}},
		{"both", opts{system.Every(2)}, opts{late}, []uint64{4, 6}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var ticks []uint64
			g = newGame(t, gametest.System(on("a", func(_ *system.Context, e system.Computation) { ticks = append(ticks, e.Tick) }, c.own...), c.added...))
			must.OK(t, g.Step(6))
			gametest.Equal(t, g, "ticks", c.want, ticks)
		})
	}
}

func TestEveryStopsCountingWhileItsSceneIsPaused(t *testing.T) {
	var ticks []uint64
	g := newGame(t, gametest.System(on("a", func(_ *system.Context, e system.Computation) { ticks = append(ticks, e.Tick) }), system.Every(60)))
	must.OK(t, g.AddScene(scene.New("menu")), g.Step(20), g.PushScene("menu"), g.Step(100), g.PopScene(), g.Step(40))
	gametest.Equal(t, g, "ticks", []uint64{160}, ticks)
}

func TestASystemDisabledMidTickDoesNotRun(t *testing.T) {
	var ran string
	g := newGame(t, gametest.System(on("switch", func(c *system.Context, e system.Computation) {
		c.Fail(scene.StageOf(c).EnableSystem("s", "a", e.Tick == 2))
	})), gametest.System(appendName(&ran, "a")), gametest.System(appendName(&ran, "b")))
	tick(t, g)
	gametest.Equal(t, g, "ran", "b", ran)
}
