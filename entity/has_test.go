package entity_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

func TestHasSeesEachChangeAtOnce(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		id := must.Get(g.AddEntity(Health{1}))
		check := func(when string, want bool) {
			t.Helper()
			gametest.Equal(t, g, when, [2]bool{want, want}, [2]bool{entity.Has[Frozen](w, id), entity.Of[Frozen](w).Has(id)})
		}
		check("at first", false)
		must.OK(t, entity.Set(w, id, Frozen{}))
		check("after Set", true)
		must.OK(t, entity.Remove[Frozen](w, id))
		check("after Remove", false)
		must.OK(t, entity.Set(w, id, Frozen{}), g.RemoveEntity(id))
		check("once dead", false)
		gametest.Equal(t, g, "the zero ID", false, entity.Has[Health](w, 0))
		gametest.Equal(t, g, "no component", false, entity.Has[*Health](w, must.Get(g.AddEntity(Health{1}))))
	})
}

func TestHasIsNoWriteAndIsAllowedInParallelAndRender(t *testing.T) {
	g, changed := gametest.New(), 0
	must.OK(t, gametest.Scene("s", gametest.Entity("a", Health{1}), gametest.System(system.New("ask", func(c *system.Context) error {
		cache := system.NewCache[struct {
			Health []Health `cache:"read"`
		}](c)
		ask := func(int) {
			if id, _ := c.World().Named("a"); !entity.Has[Health](c.World(), id) || entity.Has[Armour](c.World(), id) {
				t.Error("wrong answer")
			}
		}
		system.On(c, func(system.Render) { ask(0) })
		system.On(c, func(system.Computation) {
			for range cache.Changed() {
				changed++
			}
			c.Parallel(4, ask)
		})
		return nil
	})))(g))
	gametest.Step(t, g, 2)
	before := changed
	gametest.Step(t, g, 3)
	gametest.Equal(t, g, "changed batches", before, changed)
}
