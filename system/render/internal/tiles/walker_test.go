package tiles

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

func TestCellsInViewAreVisitedFromBackToFront(t *testing.T) {
	for layout, want := range map[renderdata.Layout][]renderdata.Cell{
		{}:                           {1, 2, 3, 4},
		{Leftward: true}:             {2, 1, 4, 3},
		{Upward: true}:               {3, 4, 1, 2},
		{Kind: renderdata.Isometric}: {1, 3, 2, 4},
	} {
		m := &renderdata.Tilemap{CellSize: mgl32.Vec2{16, 16}, Layout: layout}
		m.SetRows(-1, -1, 2, []renderdata.Cell{1, 2, 3, 4}) // one in each of four chunks
		m.Set(500, 0, 5)                                    // out of view
		var got []renderdata.Cell
		new(walker).walk(m, spatial.Rect32{}.Grow(100), func(_, _ int32, cells []renderdata.Cell) { got = append(got, cells...) })
		got = slices.DeleteFunc(got, func(c renderdata.Cell) bool { return c == 0 })
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", layout, got, want)
		}
	}
}
