package system_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func TestDiffRestoreYieldsOnlyWhatTheRestoreAltered(t *testing.T) {
	type stock struct{ Counts []int }
	type stocks struct {
		ID    []entity.ID
		Stock []stock `cache:"read"`
	}
	const entities = 16
	for _, test := range []struct {
		name           string
		meanwhile      func(g *game.Game, c *system.Context, start *game.Snapshot)
		asks, isDiffed bool
	}{
		{name: "a cache that asks", asks: true, isDiffed: true},
		{name: "a cache that does not ask"},
		{name: "after a failure", asks: true, meanwhile: func(_ *game.Game, c *system.Context, _ *game.Snapshot) { c.Fail(errors.New("broken")) }},
		{name: "after the scene was removed", asks: true, meanwhile: func(g *game.Game, _ *system.Context, _ *game.Snapshot) {
			must.OK(t, g.RemoveScene("shop"))
		}},
		{name: "after a restore that was missed", asks: true, meanwhile: func(g *game.Game, _ *system.Context, start *game.Snapshot) {
			must.OK(t, g.Restore(start))
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var context *system.Context
			var cache *system.Cache[stocks]
			var left []entity.ID
			asks, diffed := false, false
			g := game.New()
			must.OK(t, g.AddScene(scene.New("shop", scene.Systems(system.New("index", func(c *system.Context) error {
				context, cache = c, system.NewCache[stocks](c)
				system.On(c, func(system.Restored) {
					diffed = asks && cache.DiffRestore(func(id entity.ID) { left = append(left, id) })
				})
				return nil
			})))), g.ActivateScene("shop"))
			changed := func() (ids []entity.ID) {
				for b := range cache.Changed() {
					ids = append(ids, b.ID...)
				}
				return ids
			}
			var ids []entity.ID
			for i := range entities {
				ids = append(ids, must.Get(g.Spawn("shop", transform.Transform2d{}, stock{[]int{i}})))
			}
			start := must.Get(g.Snapshot())
			entity.Get[stock](g.World(), ids[3]).Counts[0] = -1
			spawned := must.Get(g.Spawn("shop", transform.Transform2d{}, stock{}))
			must.OK(t, g.Step(2))
			changed()
			if test.meanwhile != nil {
				test.meanwhile(g, context, start)
			}
			asks = test.asks
			must.OK(t, g.Restore(start))

			wantChanged, wantLeft := ids, []entity.ID(nil)
			if test.isDiffed {
				wantChanged, wantLeft = ids[3:4], []entity.ID{spawned}
			}
			if got := changed(); diffed != test.isDiffed || !slices.Equal(got, wantChanged) || !slices.Equal(left, wantLeft) {
				t.Errorf("DiffRestore gave %v, %v changed and %v left; want %v, %v and %v", diffed, got, left, test.isDiffed, wantChanged, wantLeft)
			}
		})
	}
}
