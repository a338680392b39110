package bench

import (
	"fmt"
	"runtime"
	"testing"
	"unsafe"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func BenchmarkPublish(b *testing.B)  { publish.run(b) }
func BenchmarkScenes(b *testing.B)   { scenes.run(b) }
func BenchmarkSnapshot(b *testing.B) { snapshot.run(b) }

type Damage struct{ Points int }

var publish = row{[]int{1000}, []string{"one"}, append([]contender{
	{"asaskevich", func(n int, _ string) work {
		bus, total := EventBus.New(), 0
		check(bus.Subscribe("damage", func(d Damage) { total += d.Points }))
		return work{units: n, run: func() {
			for i := range n {
				bus.Publish("damage", Damage{i})
			}
		}}
	}},
}, bothWays("topic", func(n int, _ string) (*rig[movers], work) {
	r, total := newRig[movers](), 0
	system.On(r.context, func(d Damage) { total += d.Points })
	topic := eventbus.Of[Damage](r.EventBus())
	return r, work{units: n, run: func() {
		for i := range n {
			topic.Publish(Damage{i})
		}
	}}
})...)}

// sceneRig adds to n movers a scene "other", and in the shape "crowded" 1,000 more with ten entities each.
func sceneRig(n int, shape string) *rig[movers] {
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

// scenes has a switch or a tick as its unit.
var scenes = row{usualSizes, []string{"alone", "crowded"}, []contender{
	{"switch", func(n int, shape string) work {
		r := sceneRig(n, shape)
		return work{units: 2, run: func() {
			check(r.SwitchScene("main", "other"))
			check(r.SwitchScene("other", "main"))
		}}
	}},
	{"tick", func(n int, shape string) work {
		r := sceneRig(n, shape)
		check(r.SwitchScene("main", "other"))
		return work{units: 1, run: r.step}
	}},
}}

// snapshotRig returns movers, or in the shapes of a hierarchy, nodes.
func snapshotRig(n int, shape string) *game.Game {
	if shape == "tens" || shape == "flat" {
		return newTrees[planar](n, shape, pose2d).Game
	}
	return newMovers(n, shape).Game
}

var snapshot = row{treeSizes, append([]string{"tens", "flat"}, moverShapes...), []contender{
	{"copy", func(n int, _ string) work { // the bytes of the plain shape's two components
		from, to := make([]mover, n), make([]mover, n)
		for i := range from {
			from[i].Velocity.X = 1
		}
		return work{units: n, run: func() { copy(to, from) }}
	}},
	{"snapshot", func(n int, shape string) work {
		g, s := snapshotRig(n, shape), new(game.Snapshot)
		return work{units: n, run: func() { check(g.SnapshotInto(s)) }}
	}},
	{"restore", func(n int, shape string) work {
		g := snapshotRig(n, shape)
		s := must.Get(g.Snapshot())
		return work{units: n, run: func() { check(g.Restore(s)) }}
	}},
	{"hash", func(n int, shape string) work {
		g := snapshotRig(n, shape)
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
		{"trees", node, func(n int) *game.Game { return coveredTrees(n, 0) }},
		{"trees-under-a-cache", node, func(n int) *game.Game { return coveredTrees(n, 3) }},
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

// coveredTrees returns trees of ten after so many ticks in which a cache handed them all out.
func coveredTrees(n, ticks int) *game.Game {
	r := newTrees[planar](n, "tens", pose2d)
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
