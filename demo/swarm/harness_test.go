package swarm_test

import (
	"os"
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

func playerOf(g *game.Game) *swarm.Player {
	return entity.Get[swarm.Player](g.World(), runOf(g).Player)
}

// inArena returns the arena's entities that have a T.
func inArena[T any](t testing.TB, g *game.Game) []entity.ID {
	t.Helper()
	ids, _, err := scene.Query[T](g.Stage, "arena")
	must.OK(t, err)
	return ids
}
