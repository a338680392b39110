package draworder_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render/internal/draworder"
	"github.com/diorama/diorama/system/render/internal/extract"
)

func TestNodesGoByLayerThenByYAndThenByAge(t *testing.T) {
	const hero, tree entity.ID = 1, 2
	store := &extract.Store{Infos: []extract.Info{
		1: {Serial: 1, Layer: 1},
		2: {Serial: 2, YSortRoot: hero, SortGroup: 3},
		3: {Serial: 3, YSortRoot: tree, SortGroup: 4},
		4: {Serial: 4, YSortRoot: hero, SortGroup: 3}, // the hero's hat
		5: {Serial: 5},
	}}
	y := map[entity.ID]float32{tree: 10}
	sorter := draworder.NewSorter(store, nil, func(roots []entity.ID, ys []float32) {
		for _, id := range roots {
			ys[id.Index()] = y[id]
		}
	})
	check := func(want ...uint32) {
		t.Helper()
		if got := sorter.Sort(draworder.Camera{Forward: mgl32.Vec3{0, 0, -1}}); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	for slot := range uint32(5) {
		sorter.Add(slot + 1)
	}
	check(5, 3, 2, 4, 1)
	y[hero] = 20
	check(5, 2, 4, 3, 1)
	sorter.Remove(2)
	sorter.Remove(5)
	check(4, 3, 1)
}
