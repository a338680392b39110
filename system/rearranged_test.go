package system_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/transform"
)

func TestRearrangedYieldsWhatMayInheritSomethingNew(t *testing.T) {
	type family struct{ root, middle, leaf, loner entity.ID }
	pose := transform.Transform2d{}
	for name, c := range map[string]struct {
		edit        func(*game.Game, family) error
		leaf, loner bool
	}{
		"nothing":             {edit: func(*game.Game, family) error { return nil }},
		"a component's value": {edit: func(g *game.Game, f family) error { return entity.Set(g.World(), f.leaf, Health{9}) }},
		"a root's pose": {edit: func(g *game.Game, f family) error {
			return entity.Set(g.World(), f.root, transform.Transform2d{Rotation: transform.Degrees(9)})
		}},
		"an ancestor gains a component":           {leaf: true, edit: func(g *game.Game, f family) error { return entity.Set(g.World(), f.root, Frozen{}) }},
		"an ancestor with no transform loses one": {leaf: true, edit: func(g *game.Game, f family) error { return entity.Remove[Armour](g.World(), f.middle) }},
		"an ancestor is detached":                 {leaf: true, edit: func(g *game.Game, f family) error { return g.World().SetParent(f.middle, 0) }},
		"an ancestor's layer":                     {leaf: true, edit: func(g *game.Game, f family) error { return entity.Set(g.World(), f.root, transform.DrawLayer(2)) }},
		"a loner's layer":                         {loner: true, edit: func(g *game.Game, f family) error { return entity.Set(g.World(), f.loner, transform.DrawLayer(2)) }},
		"a loner gains a component":               {loner: true, edit: func(g *game.Game, f family) error { return entity.Set(g.World(), f.loner, Frozen{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t)
			cache, _ := newCache[readHealth](t, g, "reader")
			var f family
			f.root = must.Get(g.AddEntity(pose, transform.DrawLayer(1)))
			f.middle = must.Get(g.AddEntity(Armour{}, entity.ChildOf(f.root)))
			f.leaf = must.Get(g.Spawn("s", pose, Health{}, entity.ChildOf(f.middle)))
			f.loner = must.Get(g.Spawn("s", pose, Health{}, transform.DrawLayer(1)))
			var got []entity.ID
			query := func() {
				got = nil
				for b := range cache.Rearranged() {
					got = append(got, b.IDs...)
				}
			}
			if tick(t, g, query); len(got) != 2 {
				t.Fatalf("the first loop yields %v", got)
			}
			tick(t, g, query)
			must.OK(t, c.edit(g, f))
			tick(t, g, func() { changed(cache) }, query)
			if slices.Contains(got, f.leaf) != c.leaf || slices.Contains(got, f.loner) != c.loner {
				t.Errorf("it yields %v of %+v", got, f)
			}
		})
	}
}
