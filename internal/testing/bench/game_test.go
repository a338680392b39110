package bench

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func BenchmarkPublish(b *testing.B)  { publish.run(b) }
func BenchmarkAimed(b *testing.B)    { aimed.run(b) }
func BenchmarkScenes(b *testing.B)   { scenes.run(b) }
func BenchmarkSnapshot(b *testing.B) { snapshot.run(b) }

type Damage struct{ Points int }

// publishVariants returns variants in which send delivers n events to one subscriber.
func publishVariants(name string, send func(r *fixture[movers], n int)) []variant {
	return outsideAndInsideHandler(name, func(n int, _ string) (*fixture[movers], work) {
		r, total := newFixture[movers](), 0
		system.On(r.context, func(d Damage) { total += d.Points })
		return r, work{units: n, run: func() { send(r, n) }}
	})
}

var publish = suite{[]int{1000}, []string{"one"}, slices.Concat(
	[]variant{{"asaskevich", func(n int, _ string) work {
		bus, total := EventBus.New(), 0
		check(bus.Subscribe("damage", func(d Damage) { total += d.Points }))
		return work{units: n, run: func() {
			for i := range n {
				bus.Publish("damage", Damage{i})
			}
		}}
	}}},
	publishVariants("publish", func(r *fixture[movers], n int) {
		for i := range n {
			eventbus.Publish(r.context.Bus(), Damage{i})
		}
	}),
	publishVariants("emit", func(r *fixture[movers], n int) {
		for i := range n {
			system.Emit(r.context, Damage{i})
		}
	}),
)}

// Push is an event that is aimed at an entity.
type Push struct{ Target, By entity.ID }

// aimedVariants returns variants that aim one event at each of n movers. Thirty handlers match none of them.
func aimedVariants(name string, subscribe func(*system.Context)) []variant {
	return outsideAndInsideHandler(name, func(n int, shape string) (*fixture[movers], work) {
		r := newMovers(n, shape)
		subscribe(r.context)
		for range 30 {
			system.OnEntity(r.context, func(Push, *Baggage) { panic("no mover has baggage") })
		}
		return r, work{units: n, run: func() {
			for _, id := range r.ids {
				system.Emit(r.context, Push{id, r.ids[0]})
			}
		}}
	})
}

var aimed = suite{usualSizes, []string{"plain", "sets256"}, slices.Concat(
	aimedVariants("component", func(c *system.Context) { system.OnEntity(c, func(_ Push, p *Position) { p.X++ }) }),
	aimedVariants("struct", func(c *system.Context) {
		system.OnEntity(c, func(_ Push, m struct {
			P *Position
			V *Velocity `cache:"read"`
		}) {
			m.P.X += m.V.X
		})
	}),
	aimedVariants("pair", func(c *system.Context) { system.OnPair(c, func(_ Push, p *Position, v *Velocity) { p.X += v.X }) }),
	aimedVariants("bubbling", func(c *system.Context) { system.OnBubbling(c, func(_ Push, p *Position) bool { p.X++; return false }) }),
)}

// sceneFixture adds to n movers a scene "other", and in the shape "crowded" 1,000 more with ten entities each.
func sceneFixture(n int, shape string) *fixture[movers] {
	r := newMovers(n, "plain")
	ids := []string{"other"}
	for i := 0; shape == "crowded" && i < 1000; i++ {
		ids = append(ids, fmt.Sprint(i))
	}
	for _, id := range ids {
		check(r.AddScene(scene.New(id)))
		check(r.AddSystem(id, system.Each("move", func(_ system.Computation, m movers) { move(m.Position, m.Velocity) })))
		for range 10 {
			must.Get(r.Spawn(id, Position{}, Velocity{}, pose2d))
		}
	}
	return r
}

// scenes times one switch between scenes, or one tick.
var scenes = suite{usualSizes, []string{"alone", "crowded"}, []variant{
	{"switch", func(n int, shape string) work {
		r := sceneFixture(n, shape)
		return work{units: 2, run: func() {
			check(r.SwitchScene("main", "other"))
			check(r.SwitchScene("other", "main"))
		}}
	}},
	{"tick", func(n int, shape string) work {
		r := sceneFixture(n, shape)
		check(r.SwitchScene("main", "other"))
		return work{units: 1, run: r.step}
	}},
}}

// snapshotGame returns a game of movers or, for the shapes "tens" and "flat", of transforms.
func snapshotGame(n int, shape string) *game.Game {
	if shape == "tens" || shape == "flat" {
		return newTrees[poses2d](n, shape, pose2d).Game
	}
	return newMovers(n, shape).Game
}

var snapshot = suite{treeSizes, append([]string{"tens", "flat"}, moverShapes...), []variant{
	{"copy", func(n int, _ string) work { // the bytes of the plain shape's two components
		from, to := make([]mover, n), make([]mover, n)
		for i := range from {
			from[i].Velocity.X = 1
		}
		return work{units: n, run: func() { copy(to, from) }}
	}},
	{"snapshot", func(n int, shape string) work {
		g, s := snapshotGame(n, shape), new(game.Snapshot)
		return work{units: n, run: func() { check(g.SnapshotInto(s)) }}
	}},
	{"restore", func(n int, shape string) work {
		g := snapshotGame(n, shape)
		s := must.Get(g.Snapshot())
		return work{units: n, run: func() { check(g.Restore(s)) }}
	}},
	{"hash", func(n int, shape string) work {
		g := snapshotGame(n, shape)
		return work{units: n, run: func() { sink = float64(g.Hash()) }}
	}},
}}

// BenchmarkMemory reports the heap that an entity takes beyond its components.
func BenchmarkMemory(b *testing.B) {
	const node = unsafe.Sizeof(pose2d) + unsafe.Sizeof(transform.GlobalTransform{})
	for _, c := range []struct {
		name       string
		components uintptr
		build      func(n int) *game.Game
	}{
		{"movers", unsafe.Sizeof(mover{}), func(n int) *game.Game {
			r := newMovers(n, "plain")
			r.ids = nil
			return r.Game
		}},
		{"trees", node, func(n int) *game.Game { return treesUnderCache(n, 0) }},
		{"trees-under-a-cache", node, func(n int) *game.Game { return treesUnderCache(n, 3) }},
	} {
		for _, n := range treeSizes[2:] {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				var bytes float64
				for b.Loop() {
					before := liveHeap()
					g := c.build(n)
					bytes = (liveHeap()-before)/float64(n) - float64(c.components)
					runtime.KeepAlive(g)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(bytes, "B/entity")
			})
		}
	}
}

// treesUnderCache returns trees of ten after a number of ticks, in each of which a cache handed out all their
// poses.
func treesUnderCache(n, ticks int) *game.Game {
	r := newTrees[poses2d](n, "tens", pose2d)
	for range ticks {
		for range r.cache.Batches() {
			continue
		}
		r.step()
	}
	r.ids = nil
	return r.Game
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
