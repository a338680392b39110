package entity_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
)

// spawnTree makes r > a > b and r > c, with healths 1 to 4.
func spawnTree(g *game.Game) (r, a, b, c entity.ID) {
	r = must.Get(g.AddEntity(Health{1}))
	a = must.Get(g.AddEntity(Health{2}, entity.ChildOf(r)))
	b = must.Get(g.AddEntity(Health{3}, entity.ChildOf(a)))
	c = must.Get(g.AddEntity(Health{4}, entity.ChildOf(r)))
	return r, a, b, c
}

func TestChildrenKeepTheOrderOfAttachment(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		r, a, b, c := spawnTree(g)
		for _, step := range []struct {
			child, parent entity.ID
			want          []entity.ID
		}{
			{b, r, []entity.ID{a, c, b}},
			{c, 0, []entity.ID{a, b}},
			{c, r, []entity.ID{a, b, c}},
			{a, c, []entity.ID{b, c}},
		} {
			must.OK(t, w.SetParent(step.child, step.parent))
			gametest.Equal(t, g, "parent", step.parent, w.Parent(step.child))
			gametest.Equal(t, g, "children", step.want, slices.Collect(w.Children(r)))
		}
	})
}

func TestALoopOverChildrenMayChangeThem(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		r, a, b, c := spawnTree(g)
		must.OK(t, w.SetParent(b, r))
		var met []entity.ID
		for child := range w.Children(r) {
			met = append(met, child)
			must.Get(g.AddEntity(entity.ChildOf(r)))
			if must.OK(t, g.RemoveEntity(child)); child == a {
				must.OK(t, g.RemoveEntity(c))
			}
		}
		gametest.Equal(t, g, "met", []entity.ID{a, b}, met)
	})
}

func TestRemovingAParentSparesAnEntityThatReusedItsChildsIndex(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		r, _, _, c := spawnTree(g)
		must.OK(t, g.RemoveEntity(c))
		d := must.Get(g.AddEntity(Health{5}))
		must.OK(t, g.RemoveEntity(r))
		gametest.Equal(t, g, "c, d, entities", []int{-1, 5, 1}, []int{points(w, c), points(w, d), w.Len()})
	})
}

func TestRemovalIsAnnouncedChildrenFirstWhileComponentsCanBeRead(t *testing.T) {
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		r, _, b, _ := spawnTree(g)
		gametest.Equal(t, g, "a cycle is refused", true, errors.Is(w.SetParent(r, b), entity.ErrCycle))
		var removed []int
		eventbus.Subscribe(g.EventBus(), func(e entity.Removed) { removed = append(removed, points(w, e.ID)) })
		must.OK(t, g.RemoveEntity(r))
		gametest.Equal(t, g, "removed", []int{3, 2, 4, 1}, removed)
		gametest.Equal(t, g, "entities", 0, w.Len())
	})
}

func TestARemovalHandlerMayChangeTheTree(t *testing.T) {
	for _, c := range []struct {
		name    string
		react   func(g *game.Game, r, b, c entity.ID) error // to the removal of b
		err     error
		removed []int
		left    int
	}{
		{"removes it again", func(g *game.Game, _, b, _ entity.ID) error { return g.RemoveEntity(b) }, entity.ErrDead, []int{3, 2}, 2},
		{"removes its uncle", func(g *game.Game, _, _, c entity.ID) error { return g.RemoveEntity(c) }, nil, []int{3, 4, 2}, 1},
		{"removes the root", func(g *game.Game, r, _, _ entity.ID) error { return g.RemoveEntity(r) }, nil, []int{3, 2, 4, 1}, 0},
		{"gives it a child", func(g *game.Game, _, b, c entity.ID) error { return g.World().SetParent(c, b) }, entity.ErrDead, []int{3, 2}, 2},
		{"gives it a component", func(g *game.Game, _, b, _ entity.ID) error { return entity.Set(g.World(), b, Armour{}) }, nil, []int{3, 2}, 2},
		{"drops loot", func(g *game.Game, r, _, _ entity.ID) error { _, err := g.AddEntity(entity.ChildOf(r)); return err }, nil, []int{3, 2}, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
				r, a, b, uncle := spawnTree(g)
				var removed []int
				eventbus.Subscribe(g.EventBus(), func(e entity.Removed) {
					if removed = append(removed, points(w, e.ID)); e.ID != b {
						return
					}
					if err := c.react(g, r, b, uncle); !errors.Is(err, c.err) {
						t.Errorf("got %v, want %v", err, c.err)
					}
				})
				must.OK(t, g.RemoveEntity(a))
				gametest.Equal(t, g, "removed", c.removed, removed)
				gametest.Equal(t, g, "entities", c.left, w.Len())
			})
		})
	}
}

func TestSiblingsAreWalkedInTheOrderAttached(t *testing.T) {
	g := game.New()
	w, parent := g.World(), must.Get(g.AddEntity())
	first, second := must.Get(g.AddEntity(entity.ChildOf(parent))), must.Get(g.AddEntity(entity.ChildOf(parent)))
	got := []entity.ID{w.FirstChild(parent), w.NextSibling(first), w.NextSibling(second), w.NextSibling(parent), w.FirstChild(first), w.FirstChild(0)}
	if want := []entity.ID{first, second, 0, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
