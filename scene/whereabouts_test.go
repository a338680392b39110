package scene_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// whereabouts gives an entity's owner, its scenes, and its systems in the scenes "a" and "b".
func whereabouts(g *game.Game, id entity.ID) string {
	return fmt.Sprintf("%q %v %v %v", g.OwnerOf(id), g.ScenesOf(id), must.Get(g.SystemsOf("a", id)), must.Get(g.SystemsOf("b", id)))
}

func TestAnEntitysOwnerScenesAndSystemsFollowEachChange(t *testing.T) {
	g := gametest.New()
	for _, id := range []string{"a", "b"} {
		must.OK(t, g.AddScene(scene.New(id, scene.Systems(heal("y", 1), heal("x", 1), lifecycleLogger()))))
	}
	hero := must.Get(g.Spawn("b", Health{}))
	start := must.Get(g.Snapshot())
	for i, test := range []struct {
		change func() error
		want   string
	}{
		{func() error { return g.RegisterEntity("a", "x", hero) }, `"b" [a b] [x] [y x]`},
		{func() error { return g.DeregisterEntity("b", "y", hero) }, `"b" [a b] [x] [x]`},
		{func() error { return g.EnableSystem("a", "x", false) }, `"b" [a b] [x] [x]`},
		{func() error { return g.Leave("b", hero) }, `"b" [a] [x] []`},
		{func() error { return entity.Remove[Health](g.World(), hero) }, `"b" [a] [] []`},
		{func() error { return g.Restore(start) }, `"b" [b] [] [y x]`},
		{func() error { return g.Transfer(hero, "b", "a") }, `"a" [a] [y x] []`},
		{func() error { return g.RemoveEntity(hero) }, `"" [] [] []`},
	} {
		must.OK(t, test.change())
		gametest.Equal(t, g, fmt.Sprint("change ", i), test.want, whereabouts(g, hero))
	}
	gametest.Equal(t, g, "the game's entity", `"" [] [] []`, whereabouts(g, must.Get(g.AddEntity(Health{}))))
	gametest.Equal(t, g, "the zero ID", `"" [] [] []`, whereabouts(g, 0))
	if _, err := g.SystemsOf("c", hero); !errors.Is(err, scene.ErrUnknownScene) {
		t.Errorf("an unknown scene gives %v", err)
	}
}

func TestAnEntitysWhereaboutsCanBeReadInParallelAndRender(t *testing.T) {
	g, got := gametest.New(), make([]string, 3)
	must.OK(t, g.AddScene(scene.New("b")), gametest.Scene("a", gametest.System(heal("x", 1)), gametest.Entity("hero", Health{}))(g))
	hero := named(g, "hero")
	must.OK(t, g.Install(system.New("read", func(c *system.Context) error {
		system.On(c, func(system.Computation) { c.Parallel(2, func(i int) { got[i] = whereabouts(g, hero) }) })
		system.On(c, func(system.Render) { got[2] = whereabouts(g, hero) })
		return nil
	})))
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "answers", slices.Repeat([]string{`"a" [a] [x] []`}, 3), got)
}
