package game_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type (
	Health    struct{ Points int }
	Armour    struct{ Points int }
	Inventory struct{ Items []int }
	Target    struct{ ID entity.ID }
	Damage    struct{ Points int }
	living    struct{ Health []Health }
)

// on returns a system that handles one event.
func on[E any](name string, handle func(*system.Context, E)) system.System {
	return system.New(name, func(c *system.Context) error {
		system.On(c, func(e E) { handle(c, e) })
		return nil
	})
}

// heal adds a point to its entities on each tick.
func heal(name string) system.System {
	return system.Each(name, func(_ system.Computation, l living) {
		for i := range l.Health {
			l.Health[i].Points++
		}
	})
}

// newDesertGame returns a game with the active scene "desert", and a context in that scene.
func newDesertGame(t *testing.T, parts ...gametest.Part) (g *game.Game, c *system.Context) {
	t.Helper()
	g = game.New(game.Seed(1))
	captureContext := gametest.System(system.New("keep", func(given *system.Context) error { c = given; return nil }))
	must.OK(t, gametest.Scene("desert", append(parts, captureContext)...)(g))
	return g, c
}

// failsWith checks an error's sentinel, and the words in its first line.
func failsWith(t *testing.T, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	for _, word := range words {
		if !strings.Contains(line, word) {
			t.Errorf("the message lacks %q: %s", word, line)
		}
	}
}

// addRandomChurn spawns hierarchies of three entities in the scene "desert". It adds the system "churn", which on each tick
// rotates them all and, at random, spawns children, adds components, detaches an entity and removes one.
// It returns a log of the order in which that system visits entities.
func addRandomChurn(t *testing.T, g *game.Game, trees int) *[]entity.ID {
	type movers struct {
		IDs       []entity.ID
		Transform []transform.Transform2d
	}
	var visited []entity.ID
	spawnChild := func(parent entity.ID) entity.ID {
		return must.Get(g.Spawn("desert", transform.Transform2d{Position: mgl32.Vec2{1, 2}}, entity.ChildOf(parent), Inventory{[]int{1}}))
	}
	for range trees {
		spawnChild(spawnChild(spawnChild(0)))
	}
	must.OK(t, g.AddSystem("desert", system.New("churn", func(c *system.Context) error {
		cache := system.NewCache[movers](c)
		system.On(c, func(system.Computation) {
			cache.Parallel(func(m movers) {
				for i := range m.Transform {
					m.Transform[i].Rotate(0.01)
				}
			})
			ids := slices.Collect(cache.IDs())
			visited = append(visited, ids...)
			pick := func() entity.ID { return ids[c.Rand().IntN(len(ids))] }
			spawnChild(spawnChild(pick()))
			c.Fail(errors.Join(entity.Set(c.World(), pick(), Health{}), entity.Set(c.World(), pick(), Armour{}),
				c.World().SetParent(pick(), 0), c.RemoveEntity(pick())))
		})
		return nil
	})))
	return &visited
}

// postFromHandler has a handler post an event, which is then part of the game's state.
func postFromHandler[E any](g *game.Game, e E) (err error) {
	type trigger struct{}
	eventbus.Subscribe(g.EventBus(), func(trigger) { err = eventbus.Post(g.EventBus(), e) }, eventbus.Once())
	eventbus.Publish(g.EventBus(), trigger{})
	return err
}
