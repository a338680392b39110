package propagate_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
)

func TestAChain100000Deep(t *testing.T) {
	const depth = 100_000
	for _, end := range []string{"root", "leaf"} {
		t.Run("built from the "+end, func(t *testing.T) {
			g := game.New()
			w, ids := g.World(), make([]entity.ID, depth)
			for i := range ids {
				if ids[i] = must.Get(g.AddEntity(at(1, 0))); i > 0 && end == "root" {
					must.OK(t, w.SetParent(ids[i], ids[i-1]))
				} else if i > 0 {
					must.OK(t, w.SetParent(ids[i-1], ids[i]))
				}
			}
			if end == "leaf" {
				slices.Reverse(ids)
			}
			root, leaf := ids[0], ids[depth-1]
			checkNear(t, "the leaf", globalAfterTick(t, g, leaf).Position(), depth, 0)
			gametest.Equal(t, g, "a cycle is refused", true, errors.Is(w.SetParent(root, leaf), entity.ErrCycle))
			saved := must.Get(g.Snapshot())
			must.OK(t, entity.Set(w, root, at(1, 7)), g.AddScene(scene.New("s")), g.Enter("s", root))
			checkNear(t, "the moved leaf", globalAfterTick(t, g, leaf).Position(), depth, 7)
			must.OK(t, g.Restore(saved))
			checkNear(t, "the restored leaf", storedGlobal(g, leaf).Position(), depth, 0)

			var removed []entity.ID
			eventbus.Subscribe(g.EventBus(), func(e entity.Removed) { removed = append(removed, e.ID) })
			must.OK(t, g.RemoveEntity(root), g.Step(1))
			if slices.Reverse(removed); !slices.Equal(removed, ids) || w.Len() != 0 {
				t.Errorf("%d removals, which should be leaf first, left %d entities", len(removed), w.Len())
			}
		})
	}
}

func TestAParentOfAMillionChildren(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a few hundred megabytes")
	}
	const children = 1_000_000
	g := game.New()
	w, parent := g.World(), must.Get(g.AddEntity(at(0, 1)))
	for i := range children {
		must.Get(g.AddEntity(at(float32(i), 0), entity.ChildOf(parent)))
	}
	must.OK(t, g.Step(1), entity.Set(w, parent, at(0, 2)), g.Step(1))
	n := 0
	for child := range w.Children(parent) {
		if got := storedGlobal(g, child).Position2d(); got != (mgl32.Vec2{float32(n), 2}) {
			t.Fatalf("child %d is at %v", n, got)
		}
		n++
	}
	must.OK(t, g.RemoveEntity(parent), g.Step(1))
	gametest.Equal(t, g, "children, and entities left", []int{children, 0}, []int{n, w.Len()})
}

func TestALargeWorldOfSmallTreesAfterChurn(t *testing.T) {
	g, random := game.New(), rand.New(rand.NewPCG(1, 2))
	w := g.World()
	addTree := func() entity.ID {
		root := must.Get(g.AddEntity(at(0, 0)))
		for i := range 3 + random.IntN(4) {
			must.Get(g.AddEntity(at(0, float32(i)), entity.ChildOf(root)))
		}
		return root
	}
	roots := make([]entity.ID, 8000)
	for i := range roots {
		roots[i] = addTree()
	}
	for round := range 3 { // each leaves the order of the trees further from that of their rows
		for range len(roots) / 2 {
			i := random.IntN(len(roots))
			must.OK(t, g.RemoveEntity(roots[i]))
			roots[i] = addTree()
		}
		must.OK(t, g.Step(1))
		for i, root := range roots {
			must.OK(t, entity.Set(w, root, at(float32(i+round), 0)))
		}
		must.OK(t, g.Step(1))
		for i, root := range roots {
			for j, child := range slices.Collect(w.Children(root)) {
				if got, want := storedGlobal(g, child).Position2d(), (mgl32.Vec2{float32(i + round), float32(j)}); got != want {
					t.Fatalf("round %d: child %d of tree %d is at %v, want %v", round, j, i, got, want)
				}
			}
		}
	}
}
