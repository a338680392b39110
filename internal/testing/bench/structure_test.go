package bench

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

func BenchmarkCreate(b *testing.B) { create.run(b) }
func BenchmarkRemove(b *testing.B) { remove.run(b) }
func BenchmarkToggle(b *testing.B) { toggle.run(b) }

func (r *fixture[V]) removeAll() {
	for _, id := range r.ids {
		check(r.context.RemoveEntity(id))
	}
}

// createVariants returns variants that remove all of a fixture's entities, and then time fill, which must
// spawn them again.
func createVariants(name string, fill func(r *fixture[movers], shape string) func()) []variant {
	return outsideAndInsideHandler(name, func(n int, shape string) (*fixture[movers], work) {
		r := newMovers(n, shape)
		return r, work{units: n, before: r.removeAll, run: fill(r, shape)}
	})
}

type moverWithBaggage struct {
	mover
	Baggage Baggage
}

// fillForShape returns the fill function that suits a shape, or nil if its entities have several sets of
// components, since a spawner makes only one.
func fillForShape(shape string, plain, withBaggage func() func()) func() {
	switch shape {
	case "plain", "churned":
		return plain()
	case "strings":
		return withBaggage()
	}
	return nil
}

var sampleMover = moverWithBaggage{mover{Velocity: Velocity{1, 1}}, Baggage{"goblin", []int{1, 2, 3}}}

func oneByOne[B entity.AnyBundle](r *fixture[movers], value B) func() func() {
	return func() func() {
		return func() {
			for i := range r.ids {
				id, err := entity.Spawn(r.context.Home(), value)
				check(err)
				r.ids[i] = id
			}
		}
	}
}

func fromSystem[B entity.AnyBundle](r *fixture[movers], value B) func() func() {
	return func() func() {
		return func() {
			for i := range r.ids {
				r.ids[i] = system.Spawn(r.context, value)
			}
		}
	}
}

func inBulk[B any](r *fixture[movers], value B) func() func() {
	return func() func() {
		spawner, values := must.Get(factories.NewSpawner[B](r.context.Home())), slices.Repeat([]B{value}, len(r.ids))
		return func() { r.ids = must.Get(spawner.SpawnAll(r.ids[:0], values)) }
	}
}

var create = suite{usualSizes, moverShapes, slices.Concat(
	createVariants("bundle", func(r *fixture[movers], shape string) func() {
		return fillForShape(shape, oneByOne(r, sampleMover.mover), oneByOne(r, sampleMover))
	}),
	createVariants("system", func(r *fixture[movers], shape string) func() {
		return fillForShape(shape, fromSystem(r, sampleMover.mover), fromSystem(r, sampleMover))
	}),
	createVariants("bulk", func(r *fixture[movers], shape string) func() {
		return fillForShape(shape, inBulk(r, sampleMover.mover), inBulk(r, sampleMover))
	}),
	createVariants("prefab", func(r *fixture[movers], shape string) func() {
		prefabs, home := make([]*factories.Prefab, 256), r.context.Home()
		for i := range prefabs {
			prefabs[i] = factories.NewPrefab(moverComponents(shape, i)...)
		}
		return func() {
			for i := range r.ids {
				id, err := prefabs[i%256].Spawn(home, Position{X: float64(i)})
				check(err)
				r.ids[i] = id
			}
		}
	}),
	createVariants("list", func(r *fixture[movers], shape string) func() {
		return fillForShape(shape, func() func() {
			return func() {
				for i := range r.ids {
					id, err := r.context.Spawn(Position{X: float64(i)}, Velocity{X: float64(i)})
					check(err)
					r.ids[i] = id
				}
			}
		}, func() func() { return nil })
	}),
)}

var remove = suite{usualSizes, moverShapes, outsideAndInsideHandler("remove", func(n int, shape string) (*fixture[movers], work) {
	r := newMovers(n, shape)
	lists := make([][]any, 256)
	for i := range lists {
		lists[i] = moverComponents(shape, i)
	}
	return r, work{units: n, run: r.removeAll, before: func() {
		for i, id := range r.ids {
			if !r.World().Alive(id) {
				r.ids[i] = must.Get(r.context.Spawn(lists[i%256]...))
			}
		}
		if shape == "churned" {
			shuffled(r.ids)
		}
	}}
})}

// toggleVariants returns variants that take something from every entity, and then give it back.
func toggleVariants(name string, makeSteps func(r *fixture[movers]) (take, give func())) []variant {
	build := func(wrap func(*fixture[movers], func()) func()) func(int, string) work {
		return func(n int, shape string) work {
			r := newMovers(n, shape)
			take, give := makeSteps(r)
			take, give = wrap(r, take), wrap(r, give)
			return work{units: n, run: func() { take(); give() }}
		}
	}
	return []variant{
		{name, build(func(_ *fixture[movers], f func()) func() { return f })},
		{name + "-in-handler", build((*fixture[movers]).inHandler)},
	}
}

var toggle = suite{usualSizes, append([]string{"eleven"}, moverShapes...), slices.Concat(
	toggleVariants("component", func(r *fixture[movers]) (take, give func()) {
		velocities := entity.Of[Velocity](r.World())
		return func() {
				for _, id := range r.ids {
					check(velocities.Remove(id))
				}
			}, func() {
				for _, id := range r.ids {
					check(velocities.Set(id, Velocity{1, 1}))
				}
			}
	}),
	toggleVariants("registration", func(r *fixture[movers]) (take, give func()) {
		return func() {
				for _, id := range r.ids {
					check(r.DeregisterEntity("main", "move", id))
				}
			}, func() {
				for _, id := range r.ids {
					check(r.RegisterEntity("main", "move", id))
				}
			}
	}),
)}
