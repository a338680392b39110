package bench

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/testing/must"
)

func BenchmarkCreate(b *testing.B) { create.run(b) }
func BenchmarkRemove(b *testing.B) { remove.run(b) }
func BenchmarkToggle(b *testing.B) { toggle.run(b) }

func (r *rig[V]) removeAll() {
	for _, id := range r.ids {
		check(r.context.RemoveEntity(id))
	}
}

// creating returns contenders that time fill, which must replace every one of a rig's entities.
func creating(name string, fill func(r *rig[movers], shape string) func()) []contender {
	return bothWays(name, func(n int, shape string) (*rig[movers], work) {
		r := newMovers(n, shape)
		return r, work{units: n, before: r.removeAll, run: fill(r, shape)}
	})
}

type ladenMover struct {
	mover
	Baggage Baggage
}

// typed returns the one of two fills that suits a shape. A spawner makes one set of components.
func typed(shape string, plain, laden func() func()) func() {
	switch shape {
	case "plain", "churned":
		return plain()
	case "strings":
		return laden()
	}
	return nil
}

var laden = ladenMover{mover{Velocity: Velocity{1, 1}}, Baggage{"goblin", []int{1, 2, 3}}}

func oneByOne[B any](r *rig[movers], value B) func() func() {
	return func() func() {
		spawner := must.Get(factories.NewSpawner[B](r.context.Home()))
		return func() {
			for i := range r.ids {
				id, err := spawner.Spawn(value)
				check(err)
				r.ids[i] = id
			}
		}
	}
}

func inBulk[B any](r *rig[movers], value B) func() func() {
	return func() func() {
		spawner, values := must.Get(factories.NewSpawner[B](r.context.Home())), slices.Repeat([]B{value}, len(r.ids))
		return func() { r.ids = must.Get(spawner.SpawnAll(r.ids[:0], values)) }
	}
}

var create = row{usualSizes, moverShapes, slices.Concat(
	creating("spawner", func(r *rig[movers], shape string) func() {
		return typed(shape, oneByOne(r, laden.mover), oneByOne(r, laden))
	}),
	creating("bulk", func(r *rig[movers], shape string) func() {
		return typed(shape, inBulk(r, laden.mover), inBulk(r, laden))
	}),
	creating("prefab", func(r *rig[movers], shape string) func() {
		prefabs, home := make([]*factories.Prefab, 256), r.context.Home()
		for i := range prefabs {
			prefabs[i] = factories.NewPrefab(moverComponents(shape, i)...)
		}
		return func() {
			for i := range r.ids {
				id, err := prefabs[i%256].Spawn(home)
				check(err)
				r.ids[i] = id
			}
		}
	}),
	creating("spawn", func(r *rig[movers], shape string) func() {
		return typed(shape, func() func() {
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

var remove = row{usualSizes, moverShapes, bothWays("remove", func(n int, shape string) (*rig[movers], work) {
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

// toggling returns contenders that take something from every entity, and then give it back.
func toggling(name string, halves func(r *rig[movers]) (take, give func())) []contender {
	build := func(wrap func(*rig[movers], func()) func()) func(int, string) work {
		return func(n int, shape string) work {
			r := newMovers(n, shape)
			take, give := halves(r)
			take, give = wrap(r, take), wrap(r, give)
			return work{units: n, run: func() { take(); give() }}
		}
	}
	return []contender{
		{name, build(func(_ *rig[movers], f func()) func() { return f })},
		{name + "-in-handler", build((*rig[movers]).inHandler)},
	}
}

var toggle = row{usualSizes, append([]string{"eleven"}, moverShapes...), slices.Concat(
	toggling("component", func(r *rig[movers]) (take, give func()) {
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
	toggling("registration", func(r *rig[movers]) (take, give func()) {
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
