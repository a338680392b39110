package propagate_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

func TestLayersWrittenThroughACacheReachTheChildren(t *testing.T) {
	g := gametest.New()
	var want transform.DrawLayer
	write := true
	must.OK(t, g.AddScene(scene.New("a")), g.ActivateScene("a"), g.AddSystem("a",
		system.Each("sort", func(_ system.Computation, b struct{ Layer []transform.DrawLayer }) {
			if write {
				b.Layer[0] = want
			}
		})))
	root := must.Get(g.Spawn("a", transform.Transform2d{}, transform.DrawLayer(0)))
	child := must.Get(g.Spawn("a", entity.ChildOf(root), transform.Transform2d{}))
	for i, layer := range []transform.DrawLayer{1, 1, 2, 5, 2, 2, 0} {
		if want, write = layer, i != 3; !write { // the cache then writes back the value that it last saw
			*entity.Get[transform.DrawLayer](g.World(), root) = layer
		}
		gametest.Step(t, g, 1)
		global, _ := entity.Value[transform.GlobalTransform](g.World(), child)
		gametest.Equal(t, g, "layer", layer, global.Layer())
	}
}

func TestSpawnOrderFollowsCreationWhateverHappensLater(t *testing.T) {
	type tagged struct{ On bool }
	g := gametest.New()
	w := g.World()
	first, gone := must.Get(g.AddEntity(transform.Transform2d{})), must.Get(g.AddEntity(transform.Transform2d{}))
	third := must.Get(g.AddEntity(transform.Transform3d{}))
	before := must.Get(g.Snapshot())
	must.OK(t, g.RemoveEntity(gone), entity.Set(w, first, tagged{}), w.SetParent(first, third))
	fourth, bare := must.Get(g.AddEntity(transform.Transform2d{})), must.Get(g.AddEntity())
	spawnOrders := func(ids ...entity.ID) (numbers []uint64) {
		for _, id := range ids {
			numbers = append(numbers, intrinsic.SpawnOrder(w, id))
		}
		return numbers
	}
	gametest.Equal(t, g, "spawn order", []uint64{1, 0, 3, 4, 0}, spawnOrders(first, gone, third, fourth, bare))
	must.OK(t, g.Restore(before))
	gametest.Equal(t, g, "restored", []uint64{1, 2, 3, 4}, spawnOrders(first, gone, third, must.Get(g.AddEntity(transform.Transform2d{}))))
}
