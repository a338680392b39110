package entity_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

// applyAndStep runs f at once, or in a handler of the next tick, and then steps that tick.
func applyAndStep(t *testing.T, g *game.Game, inHandler bool, f func()) {
	if inHandler {
		eventbus.Subscribe(g.EventBus(), func(system.Computation) { f() }, eventbus.Once())
	} else {
		f()
	}
	must.OK(t, g.Step(1))
}

type payload struct {
	Bytes *[64]byte `entity:"shared"`
}

func newPayload(b byte) (payload, weak.Pointer[[64]byte]) {
	p := &[64]byte{b}
	return payload{p}, weak.Make(p)
}

func TestPointersSurviveCollectionThroughMoves(t *testing.T) {
	for _, inHandler := range []bool{false, true} {
		g := game.New()
		w := g.World()
		ids, held := make([]entity.ID, 3000), make([]weak.Pointer[[64]byte], 3000)
		for _, move := range []func(i int) error{
			func(i int) (err error) { ids[i], err = g.AddEntity(Inventory{[]int{i}}); return err },
			func(i int) error { p, ref := newPayload(byte(i)); held[i] = ref; return entity.Set(w, ids[i], p) },
			func(i int) error { return entity.Set(w, ids[i], Health{i}) },
			func(i int) error { return w.SetParent(ids[i], must.Get(g.AddEntity())) },
			func(i int) error { return entity.Remove[Health](w, ids[i]) },
		} {
			applyAndStep(t, g, inHandler, func() {
				for i := range ids {
					must.OK(t, move(i))
				}
				runtime.GC()
			})
			runtime.GC()
		}
		for i, id := range ids {
			p := entity.Get[payload](w, id).Bytes
			if p != held[i].Value() || p[0] != byte(i) || entity.Get[Inventory](w, id).Items[0] != i {
				t.Fatalf("in a handler %v: entity %d lost what it pointed to", inHandler, i)
			}
		}
	}
}

func TestWhatAComponentPointedToIsReleased(t *testing.T) {
	remove := func(g *game.Game, id entity.ID) error { return g.RemoveEntity(id) }
	for name, drop := range map[string]func(*game.Game, entity.ID) error{
		"entity removed":    remove,
		"component removed": func(g *game.Game, id entity.ID) error { return entity.Remove[payload](g.World(), id) },
		"replaced":          func(g *game.Game, id entity.ID) error { return entity.Set(g.World(), id, payload{}) },
		"moved and removed": func(g *game.Game, id entity.ID) error {
			return errors.Join(entity.Set(g.World(), id, Frozen{}), remove(g, id))
		},
	} {
		for _, inHandler := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, in a handler %v", name, inHandler), func(t *testing.T) {
				g := game.New()
				var ids []entity.ID
				var held []weak.Pointer[[64]byte]
				applyAndStep(t, g, inHandler, func() {
					for range 50 {
						spawned, a := newPayload(1)
						added, b := newPayload(2)
						ids, held = append(ids, must.Get(g.AddEntity(spawned)), must.Get(g.AddEntity())), append(held, a, b)
						must.OK(t, entity.Set(g.World(), ids[len(ids)-1], added))
					}
				})
				applyAndStep(t, g, inHandler, func() {
					for _, id := range ids {
						must.OK(t, drop(g, id))
					}
				})
				runtime.GC()
				kept := slices.DeleteFunc(held, func(p weak.Pointer[[64]byte]) bool { return p.Value() == nil })
				gametest.Equal(t, g, "values still held", 0, len(kept))
				runtime.KeepAlive(g)
			})
		}
	}
}
