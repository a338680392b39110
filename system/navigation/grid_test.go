package navigation_test

import (
	"errors"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/navigation"
)

func TestFillIsClippedToTheGrid(t *testing.T) {
	g := navigation.Grid{Width: 70, Height: 3, CellSize: 1}
	g.Fill(60, -5, math.MaxInt, 7, 9)
	g.Fill(5, 2, -3, 1, 9)
	g.Set(-1, 0, 9)
	for y := -1; y <= g.Height; y++ {
		for x := -1; x <= g.Width; x++ {
			want := navigation.Open
			if x < 0 || y < 0 || x == g.Width || y == g.Height {
				want = navigation.Blocked
			} else if x >= 60 && y < 2 {
				want = 9
			}
			if got := g.At(x, y); got != want {
				t.Errorf("cell %d, %d is %d, want %d", x, y, got, want)
			}
		}
	}
}

func TestCellsCountUpwardsFromTheOrigin(t *testing.T) {
	g := navigation.Grid{Width: 4, Height: 4, CellSize: 10, Origin: mgl32.Vec2{100, -50}}
	if got := g.Center(1, 2); got != (mgl32.Vec2{115, -25}) {
		t.Errorf("Center is %v", got)
	}
	if x, y := g.CellAt(mgl32.Vec2{99, -30}); x != -1 || y != 2 {
		t.Errorf("CellAt is %d, %d", x, y)
	}
}

func TestTheChecksumFollowsTheCostsAndNotTheEdits(t *testing.T) {
	a, b := drawnGrid("#.2"), drawnGrid("2.#")
	if a.Checksum == b.Checksum {
		t.Error("different grids have one checksum")
	}
	b.Fill(0, 0, 2, 1, navigation.Blocked)
	b.Set(2, 0, 2)
	b.Set(1, 0, navigation.Open)
	if a.Checksum != b.Checksum {
		t.Error("equal grids have different checksums")
	}
}

func TestAPathfinderFollowsAGridThatIsReplacedOrMoved(t *testing.T) {
	var finder navigation.Pathfinder
	moved := drawnGrid("..#.")
	moved.Origin[0] = 1
	for i, c := range []struct {
		grid *navigation.Grid
		want bool
	}{{drawnGrid("...#"), true}, {drawnGrid(".#.."), false}, {drawnGrid("...."), true}, {moved, true}} {
		if got, err := finder.LineOfSight(c.grid, mgl32.Vec2{1.5, 0.5}, mgl32.Vec2{2.5, 0.5}, 0); got != c.want || err != nil {
			t.Errorf("grid %d: got %v, %v", i, got, err)
		}
	}
}

func TestAGridComponentIsRestoredAndHashed(t *testing.T) {
	g := game.New()
	sceneErr := g.AddScene(scene.New("level"))
	id, spawnErr := g.Spawn("level", *drawnGrid("..#.."))
	shut, snapshotErr := g.Snapshot()
	if err := errors.Join(sceneErr, spawnErr, snapshotErr); err != nil {
		t.Fatal(err)
	}
	var finder navigation.Pathfinder
	grid := func() *navigation.Grid { return entity.Get[navigation.Grid](g.World(), id) }
	passes := func() bool {
		return mustFind(t, &finder, grid(), navigation.PathQuery{From: mgl32.Vec2{0.5, 0.5}, To: mgl32.Vec2{4.5, 0.5}}).Found
	}
	hash := g.Hash()
	grid().Set(2, 0, navigation.Open)
	if !passes() || g.Hash() == hash {
		t.Error("opening the door did not change both the path and the hash")
	}
	if err := g.Restore(shut); err != nil || passes() || g.Hash() != hash {
		t.Errorf("restoring did not shut the door: %v", err)
	}
}
