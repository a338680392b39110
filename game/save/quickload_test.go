package save_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

// healing adds a point to each of its entities on every tick.
func healing(name string) system.System {
	return system.Each(name, func(_ system.Computation, b struct{ Health []Health }) {
		for i := range b.Health {
			b.Health[i].Points++
		}
	})
}

func level(id string) *scene.Scene {
	return scene.New(id, scene.Systems(healing("heal"), motion.System(), collision.System(), render.System()), scene.Entity(entity.Name(id+" guard"), Health{}))
}

// A load must take back what play has done to the scenes and systems, as a restore does.
func TestAQuickloadUndoesChangesToScenesAndSystems(t *testing.T) {
	for name, play := range map[string]func(g *game.Game) error{
		"the scene is removed":               func(g *game.Game) error { return errors.Join(g.SwitchScene("one", "two"), g.RemoveScene("one")) },
		"a scene that play added is removed": func(g *game.Game) error { return g.RemoveScene("side") },
		"a scene is added":                   func(g *game.Game) error { return errors.Join(g.AddScene(level("three")), g.ActivateScene("three")) },
		"a system is added":                  func(g *game.Game) error { return g.AddSystem("one", healing("potion")) },
		"the scene is replaced by one with more systems": func(g *game.Game) error {
			return errors.Join(g.RemoveScene("one"), g.AddScene(level("one")), g.AddSystem("one", healing("boss")), g.ActivateScene("one"))
		},
		"the scene is replaced by one with fewer systems and other entities": func(g *game.Game) error {
			return errors.Join(g.RemoveScene("one"), g.AddScene(scene.New("one", scene.Systems(motion.System()), scene.Entity(Marker{}))), g.ActivateScene("one"))
		},
		"the scene is replaced": func(g *game.Game) error {
			return errors.Join(g.RemoveScene("one"), g.AddScene(scene.New("one", scene.Systems(healing("other")))), g.ActivateScene("one"))
		},
	} {
		for _, opts := range [][]save.Option{nil, {save.Updated()}} {
			t.Run(fmt.Sprint(name, " with ", len(opts), " options"), func(t *testing.T) {
				start := func() *game.Game {
					g := game.New(game.Seed(1))
					must.OK(t, g.AddScene(level("one")), g.AddScene(level("two")), g.ActivateScene("one"), g.Step(2),
						g.AddScene(level("side")), g.ActivateScene("side"), g.Step(1))
					return g
				}
				g, before, after := start(), start(), start()
				first := saved(t, g)
				must.OK(t, play(g), g.Step(3), play(after), after.Step(3))
				second := saved(t, g)
				must.OK(t, load(first, g, opts...))
				sameFuture(t, before, g, 3)
				must.OK(t, before.RestartScene("one"), g.RestartScene("one"))
				sameFuture(t, before, g, 3)
				must.OK(t, load(second, g, opts...))
				sameFuture(t, after, g, 3)
			})
		}
	}
}

func TestAnEarlierRunsSaveHasASceneThatThisRunHasRemoved(t *testing.T) {
	start := func() *game.Game {
		g := game.New()
		must.OK(t, g.AddScene(level("one")), g.AddScene(level("two")), g.ActivateScene("one"))
		return g
	}
	yesterday, today := start(), start()
	must.OK(t, yesterday.Step(5), today.Step(1), today.SwitchScene("one", "two"), today.RemoveScene("one"))
	add(t, yesterday, Marker{})
	wantRefusal(t, saved(t, yesterday), today, nil, save.ErrMismatch, "Marker")
	must.OK(t, today.AddTypes(Marker{}), load(saved(t, yesterday), today))
	sameFuture(t, yesterday, today, 3)
	must.OK(t, yesterday.RestartScene("one"), today.RestartScene("one"))
	sameFuture(t, yesterday, today, 3)
}

func TestASceneThatIsAddedOnDemandKeepsTheSystemsOfAnUpdate(t *testing.T) {
	old, g := game.New(), game.New()
	must.OK(t, old.AddScene(scene.New("one", scene.Entity(entity.Name("guard"), Health{}))), old.ActivateScene("one"))
	must.OK(t, g.Step(1), save.Write(io.Discard, g), g.AddScene(scene.New("one")), g.AddSystem("one", healing("heal")))
	must.OK(t, load(saved(t, old), g, save.Updated()), g.Step(2))
	gametest.Component(t, g, "guard", Health{Points: 2})
}

func TestAnEarlierRunsSaveRemovesASystemThatPlayAdded(t *testing.T) {
	yesterday, today := game.New(), game.New()
	for _, g := range []*game.Game{yesterday, today} {
		must.OK(t, g.AddScene(level("one")), g.ActivateScene("one"), g.Step(1))
	}
	must.OK(t, today.AddSystem("one", healing("potion")), load(saved(t, yesterday), today, save.Updated()))
	sameFuture(t, yesterday, today, 3)
}
