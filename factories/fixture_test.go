package factories_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type (
	Health    struct{ Points int }
	Inventory struct{ Items []int }
	Pointing  struct{ Victim *Health }
)

func at(x, y float32) transform.Transform2d { return transform.Transform2d{Position: mgl32.Vec2{x, y}} }

// newHealingScene returns a game with a scene that heals its entities by a point a tick, and that scene's home.
func newHealingScene(t *testing.T) (*game.Game, *entity.Home) {
	g := gametest.New()
	must.OK(t, gametest.Scene("cave", gametest.System(system.Each("heal", func(_ system.Computation, b struct{ Health []Health }) {
		for i := range b.Health {
			b.Health[i].Points++
		}
	})))(g))
	return g, must.Get(g.Home("cave"))
}

// describeTree spells out an entity's name, health and descendants.
func describeTree(w *entity.World, id entity.ID) string {
	h, _ := entity.Value[Health](w, id)
	text := fmt.Sprint(w.Name(id), h.Points)
	for child := range w.Children(id) {
		text += "(" + describeTree(w, child) + ")"
	}
	return text
}
