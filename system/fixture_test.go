package system_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

type (
	Health struct{ Points int }
	Armour struct{ Points int }
	Frozen struct{}
	Damage struct{ Points int }

	living struct {
		IDs    []entity.ID
		Health []Health
	}
	readHealth struct {
		IDs    []entity.ID
		Health []Health `cache:"read"`
	}
)

// newGame returns a game with the active scene "s".
func newGame(t *testing.T, parts ...gametest.Part) *game.Game {
	t.Helper()
	g := game.New(game.Seed(1))
	must.OK(t, gametest.Scene("s", parts...)(g))
	return g
}

// on returns a system that handles one event.
func on[E any](name string, handle func(*system.Context, E), opts ...system.Option) system.System {
	return system.New(name, func(c *system.Context) error {
		system.On(c, func(e E) { handle(c, e) }, opts...)
		return nil
	})
}

// newCache adds a system with one cache to the scene "s".
func newCache[V any](t *testing.T, g *game.Game, name string) (cache *system.Cache[V], c *system.Context) {
	t.Helper()
	must.OK(t, g.AddSystem("s", system.New(name, func(given *system.Context) error {
		cache, c = system.NewCache[V](given), given
		return nil
	})))
	return cache, c
}

// spawnHealths spawns entities with healths 0 to n-1 in the scene "s".
func spawnHealths(g *game.Game, n int, more ...any) (ids []entity.ID) {
	for i := range n {
		ids = append(ids, must.Get(g.Spawn("s", append([]any{Health{i}}, more...)...)))
	}
	return ids
}

// tick runs one tick, in which each function runs as a Computation handler of its own.
func tick(t *testing.T, g *game.Game, handlers ...func()) {
	t.Helper()
	for _, f := range handlers {
		eventbus.Subscribe(g.EventBus(), func(system.Computation) { f() }, eventbus.Once())
	}
	must.OK(t, g.Step(1))
}
