package tilesolids_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/collision/internal/tilesolids"
)

func TestASearchFindsTheSolidsNearASweep(t *testing.T) {
	const block, scenery, ball = 1, 2, 3
	m := renderdata.Tilemap{CellSize: mgl32.Vec2{10, 10}, Tilesets: []renderdata.Tileset{{Tiles: []renderdata.Tile{
		{ID: block - 1, Solid: true},
		{ID: ball - 1, Shapes: []renderdata.TileShape{{Points: []mgl32.Vec2{{5, 5}}, Radius: 25}}},
	}}}}
	m.Set(-1, 0, block)
	m.Set(1, 0, scenery)
	m.Set(10, 0, ball)
	m.Set(500, 0, block)
	var overhang tilesolids.Overhang
	var hull narrowphase.Hull
	overhang.Measure(&m, &hull)
	search := tilesolids.Search{Map: m, Overhang: &overhang, LocalBounds: tilesolids.Bounds(&m, &overhang), Pose: narrowphase.Identity(), Hull: &hull}
	for _, c := range []struct {
		name     string
		from, by float64
		want     []float64 // the X of each solid's centre
	}{
		{"in a block", -5, 0, []float64{-5}},
		{"in scenery", 15, 0, nil},
		{"under an overhang", 85, 0, []float64{105}},
		{"across empty chunks", 200, 1e6, []float64{5005}},
		{"backwards through all", 6000, -7000, []float64{-5, 105, 5005}},
	} {
		found := map[float64]bool{}
		search.Run(spatial.Sweep{Box: spatial.PointRect(spatial.Vec64{X: c.from, Y: -5}), By: spatial.Vec64{X: c.by}}, 1, func(bool) float64 {
			found[hull.Centre().X] = true
			return 1
		})
		if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, c.want) {
			t.Errorf("%s: found solids at %v, want %v", c.name, got, c.want)
		}
	}
}
