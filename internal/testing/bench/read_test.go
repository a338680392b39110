package bench

import (
	"math/rand/v2"
	"testing"

	"github.com/diorama/diorama/entity"
)

func BenchmarkIterate(b *testing.B)  { iterate.run(b) }
func BenchmarkParallel(b *testing.B) { parallel.run(b) }
func BenchmarkValue(b *testing.B)    { value.run(b) }

// move is the loop that the variants of BenchmarkIterate run.
func move(positions []Position, velocities []Velocity) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X
		positions[i].Y += velocities[i].Y
	}
}

var iterate = suite{usualSizes, moverShapes, []variant{
	{"slices", func(n int, _ string) work {
		positions, velocities := make([]Position, n), make([]Velocity, n)
		for i := range velocities {
			velocities[i] = Velocity{1, 1}
		}
		return work{units: n, run: func() { move(positions, velocities) }}
	}},
	{"cache", func(n int, shape string) work {
		cache := newMovers(n, shape).cache
		return work{units: n, run: func() {
			for m := range cache.Batches() {
				move(m.Position, m.Velocity)
			}
		}}
	}},
	{"cache-without-locals", func(n int, shape string) work {
		cache := newMovers(n, shape).cache
		return work{units: n, run: func() {
			for m := range cache.Batches() {
				for i := range m.Position {
					m.Position[i].X += m.Velocity[i].X
					m.Position[i].Y += m.Velocity[i].Y
				}
			}
		}}
	}},
}}

// orbit is work in which arithmetic dominates.
func orbit(m movers) {
	for i, v := range m.Velocity {
		p := m.Position[i]
		for range 16 {
			p.X, p.Y = p.X*0.6-p.Y*0.8+v.X, p.X*0.8+p.Y*0.6+v.Y
		}
		m.Position[i] = p
	}
}

var parallel = suite{usualSizes, moverShapes, []variant{
	{"batches", func(n int, shape string) work {
		cache := newMovers(n, shape).cache
		return work{units: n, run: func() {
			for m := range cache.Batches() {
				orbit(m)
			}
		}}
	}},
	{"parallel", func(n int, shape string) work {
		cache := newMovers(n, shape).cache
		return work{units: n, run: func() { cache.Parallel(orbit) }}
	}},
}}

func shuffled[T any](items []T) []T {
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

var value = suite{usualSizes, moverShapes, []variant{
	{"map", func(n int, _ string) work {
		positions, ids := map[int]Position{}, make([]int, n)
		for i := range ids {
			ids[i], positions[i] = i, Position{}
		}
		shuffled(ids)
		return work{units: n, run: func() {
			sum := 0.0
			for _, id := range ids {
				sum += positions[id].X
			}
			sink = sum
		}}
	}},
	{"value", func(n int, shape string) work {
		r := newMovers(n, shape)
		ids, w := shuffled(r.ids), r.World()
		return work{units: n, run: func() {
			sum := 0.0
			for _, id := range ids {
				p, _ := entity.Value[Position](w, id)
				sum += p.X
			}
			sink = sum
		}}
	}},
	{"has", func(n int, shape string) work {
		r := newMovers(n, shape)
		ids, w := shuffled(r.ids), r.World()
		return work{units: n, run: func() {
			count := 0
			for _, id := range ids {
				if entity.Has[Position](w, id) {
					count++
				}
			}
			sink = float64(count)
		}}
	}},
	{"get", func(n int, shape string) work {
		r := newMovers(n, shape)
		ids, w := shuffled(r.ids), r.World()
		return work{units: n, run: func() {
			for _, id := range ids {
				entity.Get[Position](w, id).X++
			}
		}}
	}},
}}
