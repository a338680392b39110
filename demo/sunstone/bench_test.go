package sunstone_test

import (
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/rollbacktest"
)

// BenchmarkHash compares Game.Hash with a snapshot, in the first level.
func BenchmarkHash(b *testing.B) {
	g := game.New(game.Seed(1))
	must.OK(b, buildWith(save.MemorySlot())(g))
	gametest.Step(b, g, 5)
	gametest.Click(b, g, "New game")
	gametest.Step(b, g, 60)
	if _, ok := g.World().Named("player"); !ok {
		b.Fatal("the game has not started")
	}
	rollbacktest.TimeHash(b, g)
}
