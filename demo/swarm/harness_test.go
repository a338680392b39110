package swarm_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
)

var assets = os.DirFS("..")

func atTitle(g *game.Game) error { return swarm.Build(g, assets) }

// startRun clicks Play.
func startRun(t testing.TB, g *game.Game) {
	t.Helper()
	gametest.Step(t, g, 1)
	gametest.Click(t, g, "Play")
}

func runOf(g *game.Game) *swarm.Run { return entity.Resource[swarm.Run](g.World()) }

func keeperOf(g *game.Game, player int) entity.ID { return runOf(g).Keepers[player-1] }

func nthPlayer(g *game.Game, player int) *swarm.Player {
	return entity.Get[swarm.Player](g.World(), keeperOf(g, player))
}

func playerOf(g *game.Game) *swarm.Player { return nthPlayer(g, 1) }

// showing checks the active simulated scenes, and which of this player's own menus is open, if any.
func showing(t testing.TB, g *game.Game, menu string, simulated ...string) {
	t.Helper()
	gametest.Active(t, g, simulated...)
	open := slices.DeleteFunc(g.Local().ActiveScenes(), func(id string) bool { return id == "status" || slices.Contains(simulated, id) })
	gametest.Equal(t, g, "the open menus", menu, strings.Join(open, " "))
}

// inArena returns the arena's entities that have a T.
func inArena[T any](t testing.TB, g *game.Game) []entity.ID {
	t.Helper()
	ids, _, err := scene.Query[T](g.Stage, "arena")
	must.OK(t, err)
	return ids
}
