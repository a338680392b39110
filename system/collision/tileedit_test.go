package collision_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/render"
)

// solidMapGame returns a game with a square map of solid cells, and a function that runs a tick in which cell (x, y) is toggled.
func solidMapGame(tb testing.TB, side int) (g *game.Game, toggle func(x, y int32)) {
	m, row := tiles(), slices.Repeat([]render.Cell{1}, side)
	for y := range int32(side) {
		m.SetRows(0, y, side, row)
	}
	g = game.New()
	must.OK(tb, gametest.Scene("mine", gametest.System(collision.System()),
		gametest.Entity("map", at(0, 0), m), gametest.Entity("miner", at(50, 8), solid(collision.Box(16, 16))))(g), g.Step(2))
	id, _ := g.World().Named("map")
	return g, func(x, y int32) {
		m := entity.Get[render.Tilemap](g.World(), id)
		m.Set(x, y, m.At(x, y)^1)
		if err := g.Step(1); err != nil {
			tb.Fatal(err)
		}
	}
}

// A pass over every chunk would refuse the malformed one, which is far from the edit and from any search.
func TestEditingOneTileDoesNotVisitEveryChunk(t *testing.T) {
	g, toggle := solidMapGame(t, 1024)
	m := entity.Get[render.Tilemap](g.World(), gametest.Named(t, g, "map"))
	m.Chunks[500].Cells = nil
	if allocations := testing.AllocsPerRun(10, func() { toggle(5, 5) }); allocations != 0 {
		t.Errorf("an edit allocates %v times", allocations)
	}
}

func BenchmarkEditOneTile(b *testing.B) {
	for _, side := range []int{512, 4096} {
		g, toggle := solidMapGame(b, side)
		var snapshot game.Snapshot
		for _, c := range []struct {
			name string
			do   func()
		}{
			{"cell", func() { toggle(5, 5) }},
			{"chunk", func() { toggle(-1, int32(side/2)) }},
			{"snapshot", func() { toggle(5, 5); must.OK(b, g.SnapshotInto(&snapshot)) }},
		} {
			b.Run(fmt.Sprint(c.name, "/", side), func(b *testing.B) {
				for b.Loop() {
					c.do()
				}
			})
		}
	}
}
