package scene_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type (
	Health struct{ Points int }
	Coin   struct{}
	Damage struct{ Points int }
	living struct{ Health []Health }

	// Log is a resource, to which systems append what they receive.
	Log struct{ Lines []string }

	// A step is one action on a game. Table-driven tests combine steps with do and duringTick.
	step = func(*game.Game) error
)

func logf(w *entity.World, format string, args ...any) {
	l := entity.Resource[Log](w)
	l.Lines = append(l.Lines, fmt.Sprintf(format, args...))
}

// checkLog compares the lines of the Log, joined by commas, with want. It then empties the Log.
func checkLog(t *testing.T, g *game.Game, want string) {
	t.Helper()
	l := entity.Resource[Log](g.World())
	gametest.Equal(t, g, "log", want, strings.Join(l.Lines, ", "))
	l.Lines = nil
}

// lifecycleLogger returns a system that logs its scene's ticks and that scene's own lifecycle events.
func lifecycleLogger() system.System {
	return system.New("diary", func(c *system.Context) error {
		own := func(id, what string) {
			if id == c.Scene() {
				logf(c.World(), "%s %s", id, what)
			}
		}
		system.On(c, func(e system.Computation) { logf(c.World(), "%s %d", c.Scene(), e.Tick) })
		system.On(c, func(e scene.Activated) { own(e.Scene, "activated") })
		system.On(c, func(e scene.Deactivated) { own(e.Scene, "deactivated") })
		system.On(c, func(e scene.Paused) { own(e.Scene, "paused") })
		system.On(c, func(e scene.Resumed) { own(e.Scene, "resumed") })
		return nil
	})
}

// heal returns a system that adds points to its entities on each tick.
func heal(name string, points int) system.System {
	return system.Each(name, func(_ system.Computation, l living) {
		for i := range l.Health {
			l.Health[i].Points += points
		}
	})
}

// do returns a step that runs all of steps, and joins their errors.
func do(steps ...step) step {
	return func(g *game.Game) (err error) {
		for _, s := range steps {
			err = errors.Join(err, s(g))
		}
		return err
	}
}

// duringTick returns a step that arranges for each of steps to run as a handler of its own, at the start of a given tick.
func duringTick(tick uint64, steps ...step) step {
	return func(g *game.Game) error {
		return gametest.Scene("director", gametest.System(system.New("direct", func(c *system.Context) error {
			for _, s := range steps {
				system.On(c, func(e system.Computation) {
					if e.Tick == tick {
						c.Fail(s(g))
					}
				})
			}
			return nil
		}), system.In(system.Input)))(g)
	}
}

// expectError returns a step that succeeds only if s fails with the error want.
func expectError(want error, s step) step {
	return func(g *game.Game) error {
		if err := s(g); !errors.Is(err, want) {
			return errors.Join(fmt.Errorf("expected %w", want), err)
		}
		return nil
	}
}

func activate(id string) step   { return func(g *game.Game) error { return g.ActivateScene(id) } }
func deactivate(id string) step { return func(g *game.Game) error { return g.DeactivateScene(id) } }
func push(id string) step       { return func(g *game.Game) error { return g.PushScene(id) } }
func restart(id string) step    { return func(g *game.Game) error { return g.RestartScene(id) } }
func remove(id string) step     { return func(g *game.Game) error { return g.RemoveScene(id) } }
func pop(g *game.Game) error    { return g.PopScene() }

func switchTo(from, to string) step {
	return func(g *game.Game) error { return g.SwitchScene(from, to) }
}

func named(g *game.Game, name string) entity.ID {
	id, _ := g.World().Named(name)
	return id
}
