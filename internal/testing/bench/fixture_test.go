package bench

import (
	"math/rand/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Baggage  struct {
		Label string
		Items []int
	}
	// Extra is a family of 16-byte components.
	Extra[T any] struct{ X, Y float64 }

	mover struct {
		entity.Bundle
		Position Position
		Velocity Velocity
	}
	movers struct {
		Position []Position
		Velocity []Velocity `cache:"read"`
	}
)

var extras = []any{
	Extra[[0]int]{}, Extra[[1]int]{}, Extra[[2]int]{}, Extra[[3]int]{}, Extra[[4]int]{},
	Extra[[5]int]{}, Extra[[6]int]{}, Extra[[7]int]{}, Extra[[8]int]{},
}

// Shapes of a world of movers: one set of components; 32 or 256 sets; with a
// string and a slice; and one set after every entity has been replaced at random three times.
var moverShapes = []string{"plain", "sets32", "sets256", "strings", "churned"}

// extraBits says which of the extras the i-th entity of a shape has.
func extraBits(shape string, i int) int {
	switch shape {
	case "sets32":
		return i % 32
	case "sets256":
		return i % 256
	case "eleven":
		return 1<<9 - 1
	}
	return 0
}

func moverComponents(shape string, i int) []any {
	components := []any{Position{}, Velocity{1, 1}}
	if shape == "strings" {
		components = append(components, Baggage{"goblin", []int{1, 2, 3}})
	}
	for bit, extra := range extras {
		if extraBits(shape, i)>>bit&1 == 1 {
			components = append(components, extra)
		}
	}
	return components
}

// fixture is a game with one running scene, "main", whose system "move" has a cache of V.
type fixture[V any] struct {
	*game.Game
	context *system.Context
	cache   *system.Cache[V]
	ids     []entity.ID
	rand    *rand.Rand
}

// call is an event that makes the fixture's system run a function.
type call func()

func newFixture[V any]() *fixture[V] {
	r := &fixture[V]{Game: game.New(game.Seed(1)), rand: rand.New(rand.NewPCG(1, 2))}
	check(r.AddScene(scene.New("main")))
	check(r.AddSystem("main", system.New("move", func(c *system.Context) error {
		r.context, r.cache = c, system.NewCache[V](c)
		system.On(c, func(f call) { f() })
		return nil
	})))
	check(r.ActivateScene("main"))
	return r
}

func newMovers(n int, shape string) *fixture[movers] {
	r := newFixture[movers]()
	for i := range n {
		r.ids = append(r.ids, must.Get(r.context.Spawn(moverComponents(shape, i)...)))
	}
	if shape == "churned" {
		for range 3 * n {
			i := r.rand.IntN(n)
			check(r.RemoveEntity(r.ids[i]))
			r.ids[i] = must.Get(r.context.Spawn(moverComponents(shape, i)...))
		}
	}
	return r
}

// inHandler returns a function that runs f as a system's handler. The changes that f defers are applied before
// it returns.
func (r *fixture[V]) inHandler(f func()) func() {
	topic := eventbus.Of[call](r.EventBus())
	return func() { topic.Publish(f) }
}

// outsideAndInsideHandler returns two variants of some work: one outside any handler, and one inside a
// handler.
func outsideAndInsideHandler[V any](name string, build func(n int, shape string) (*fixture[V], work)) []variant {
	return []variant{
		{name, func(n int, shape string) work {
			_, w := build(n, shape)
			return w
		}},
		{name + "-in-handler", func(n int, shape string) work {
			r, w := build(n, shape)
			if w.run != nil {
				w.run = r.inHandler(w.run)
			}
			return w
		}},
	}
}
