package system_test

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type (
	healthBundle struct {
		entity.Bundle
		Health Health
	}
	pointerBundle struct {
		entity.Bundle
		Health *Health
	}
)

func TestSpawnPutsTheEntityInTheSceneAndAllocatesNothing(t *testing.T) {
	g := newGame(t)
	cache, c := newCache[living](t, g, "count")
	id := system.Spawn(c, healthBundle{Health: Health{3}})
	gametest.Equal(t, g, "in the cache", true, cache.Has(id))
	gametest.Equal(t, g, "health", Health{3}, *entity.Get[Health](g.World(), id))
	gametest.Equal(t, g, "allocations", 0, testing.AllocsPerRun(100, func() { c.Fail(c.RemoveEntity(system.Spawn(c, healthBundle{}))) }))
	must.OK(t, g.RestartScene("s"))
	gametest.Equal(t, g, "alive after a restart", false, g.World().Alive(id))
}

func TestARefusedSpawnFailsTheGame(t *testing.T) {
	spawn := func(c *system.Context) { system.Spawn(c, healthBundle{}) }
	for name, test := range map[string]struct {
		spawner system.System
		want    error
	}{
		"a bad bundle": {on("spawner", func(c *system.Context, _ system.Computation) { system.Spawn(c, pointerBundle{}) }), entity.ErrComponent},
		"a bad list":   {on("spawner", func(c *system.Context, _ system.Computation) { c.Must(c.Spawn("rat")) }), entity.ErrComponent},
		"in Render":    {on("spawner", func(c *system.Context, _ system.Render) { spawn(c) }), system.ErrRendering},
		"in Parallel":  {on("spawner", func(c *system.Context, _ system.Computation) { c.Parallel(4, func(int) { spawn(c) }) }), system.ErrParallel},
	} {
		g := newGame(t, gametest.System(test.spawner))
		err := cmp.Or(g.Step(1), g.Frame(0))
		if !errors.Is(err, test.want) || !strings.Contains(err.Error(), `system "spawner"`) || g.World().Len() != 0 {
			t.Errorf("%s: got %v, and %d entities", name, err, g.World().Len())
		}
	}
}

func TestARefusedSpawnInPopulateFailsOnlyTheActivation(t *testing.T) {
	g := game.New()
	must.OK(t, g.AddScene(scene.New("s", scene.Populate(func(c *system.Context) error {
		system.Spawn(c, healthBundle{})
		gametest.Equal(t, g, "the ID", 0, system.Spawn(c, pointerBundle{}))
		c.Must(0, entity.ErrDead)
		return nil
	}))))
	if err := g.ActivateScene("s"); !errors.Is(err, entity.ErrComponent) || g.Err() != nil || g.World().Len() != 0 {
		t.Errorf("got %v, the failure %v, and %d entities", err, g.Err(), g.World().Len())
	}
}
