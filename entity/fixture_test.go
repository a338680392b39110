package entity_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system"
)

type (
	Health    struct{ Points int }
	Armour    struct{ Points int }
	Frozen    struct{}
	Inventory struct{ Items []int }
)

// inAndOutOfHandler runs a test outside any handler, and inside one, where structural changes wait.
func inAndOutOfHandler(t *testing.T, test func(t *testing.T, g *game.Game, w *entity.World)) {
	t.Run("between ticks", func(t *testing.T) {
		g := gametest.New()
		test(t, g, g.World())
		gametest.Step(t, g, 1)
	})
	t.Run("in a handler", func(t *testing.T) {
		g := gametest.New()
		eventbus.Subscribe(g.EventBus(), func(system.Computation) { test(t, g, g.World()) }, eventbus.Once())
		gametest.Step(t, g, 2)
	})
}

// points returns an entity's health, or -1.
func points(w *entity.World, id entity.ID) int {
	if h, has := entity.Value[Health](w, id); has {
		return h.Points
	}
	return -1
}
