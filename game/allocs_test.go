package game_test

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func TestSteadyWorkAllocatesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // or a worker that the warm-up woke may start during the count
	type (
		bullet struct {
			factories.Spatial2dBundle
			Health Health
			Parent entity.ChildOf
		}
		movers struct{ Transform []transform.Transform2d }
	)
	g, c := newDesertGame(t, gametest.System(heal("heal")), gametest.System(system.Each("spin", func(e system.Computation, m movers) {
		for i := range m.Transform {
			m.Transform[i].Rotate(e.Delta)
		}
	})))
	w, cache, bullets := g.World(), system.NewCache[living](c), must.Get(factories.NewSpawner[bullet](c.Home()))
	var root, leaf entity.ID
	for range 500 {
		root = must.Get(bullets.Spawn(bullet{}))
		leaf = must.Get(bullets.Spawn(bullet{Parent: entity.ChildOf(root)}))
	}
	var inTick func() error
	system.On(c, func(system.Computation) { c.Fail(inTick()) })
	system.On(c, func(Damage) {})
	wound := func(l living) { l.Health[0].Points-- }
	nothing := func() error { return nil }

	for _, work := range []struct {
		name string
		do   func() error
	}{
		{"nothing", nothing},
		{"Get and Value", func() error {
			h, _ := entity.Value[Health](w, root)
			entity.Get[Health](w, leaf).Points = h.Points
			return nil
		}},
		{"Set and Remove", func() error {
			return errors.Join(entity.Set(w, leaf, Health{}), entity.Set(w, leaf, Armour{}), entity.Remove[Armour](w, leaf))
		}},
		{"spawn and remove", func() error { return g.RemoveEntity(must.Get(bullets.Spawn(bullet{}))) }},
		{"spawn and remove a child", func() error { return g.RemoveEntity(must.Get(bullets.Spawn(bullet{Parent: entity.ChildOf(root)}))) }},
		{"replace a child", func() error {
			old := leaf
			leaf = must.Get(bullets.Spawn(bullet{Parent: entity.ChildOf(root)}))
			return g.RemoveEntity(old)
		}},
		{"SetParent", func() error { return errors.Join(w.SetParent(leaf, 0), w.SetParent(leaf, root)) }},
		{"registration", func() error {
			return errors.Join(g.DeregisterEntity("desert", "heal", leaf), g.RegisterEntity("desert", "heal", leaf))
		}},
		{"Global and Children", func() error {
			for child := range w.Children(root) {
				transform.Global(w, child)
			}
			return nil
		}},
		{"loops", func() error {
			for b := range cache.Changed() {
				wound(b)
			}
			for id := range cache.IDs() {
				cache.Has(id)
			}
			cache.Parallel(wound)
			return nil
		}},
		{"events", func() error { eventbus.Publish(c.Bus(), Damage{}); system.Emit(c, Damage{}); return nil }},
	} {
		for place, do := range map[string][2]func() error{"between ticks": {work.do, nothing}, "in a tick": {nothing, work.do}} {
			inTick = do[1]
			frames := func() {
				for range 20 {
					must.OK(t, do[0](), g.Frame(time.Second/60))
				}
			}
			frames()
			if n := testing.AllocsPerRun(5, frames); n != 0 {
				t.Errorf("%s, %s: %v allocations in 20 frames", work.name, place, n)
			}
		}
	}
}
