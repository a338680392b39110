package bench

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

func BenchmarkPropagate2d(b *testing.B) { propagate2d.run(b) }
func BenchmarkPropagate3d(b *testing.B) { propagate3d.run(b) }
func BenchmarkSparse(b *testing.B)      { sparse.run(b) }

var treeSizes = []int{16, 1000, 16_000, 100_000, 1_000_000}

func nudge2d(p poses2d) {
	for i := range p.Pose {
		p.Pose[i].Position[0]++
	}
}

func nudge3d(p poses3d) {
	for i := range p.Pose {
		p.Pose[i].Position[0]++
	}
}

func (r *fixture[V]) step() { check(r.Step(1)) }

// allChanged returns variants that change every node and run a tick. In the first the writes come before the
// timed tick, and in the second a system makes them inside it.
func allChanged[V any](pose any, nudge func(V)) []variant {
	return []variant{
		{"step", func(n int, shape string) work {
			r := newTrees[V](n, shape, pose)
			return work{units: n, run: r.step, before: func() {
				for batch := range r.cache.Batches() {
					nudge(batch)
				}
			}}
		}},
		{"write-and-step", func(n int, shape string) work {
			r := newTrees[V](n, shape, pose)
			check(r.AddSystem("main", system.Each("nudge", func(_ system.Computation, batch V) { nudge(batch) })))
			return work{units: n, run: r.step}
		}},
	}
}

var propagate2d = suite{treeSizes, treeShapes, append([]variant{
	{"mathgl-write-and-walk", func(n int, shape string) work {
		nodes, roots := newWalk(n, shape)
		return work{units: n, run: func() {
			for _, node := range nodes {
				node.position[0]++
			}
			for _, root := range roots {
				root.update(mgl32.Ident4())
			}
		}}
	}},
}, allChanged(pose2d, nudge2d)...)}

var propagate3d = suite{treeSizes, treeShapes, allChanged(pose3d, nudge3d)}

// someTrees returns the nodes of one in a hundred trees of ten, drawn afresh at each call.
func someTrees(r *fixture[poses2d], nodes []entity.ID) []entity.ID {
	for nodes = nodes[:0]; len(nodes) < len(r.ids)/100; {
		root := r.rand.IntN(len(r.ids)/10) * 10
		nodes = append(nodes, r.ids[root:root+10]...)
	}
	return nodes
}

// sparse times ticks in which little changes. Its units are all the nodes, so that each variant compares with
// "all".
var sparse = suite{treeSizes[1:], []string{"tens", "tables", "churned"}, []variant{
	{"all", allChanged(pose2d, nudge2d)[0].make},
	{"nothing", func(n int, shape string) work {
		r := newTrees[poses2d](n, shape, pose2d)
		return work{units: n, run: r.step}
	}},
	{"get", func(n int, shape string) work {
		r := newTrees[poses2d](n, shape, pose2d)
		var nodes []entity.ID
		return work{units: n, run: r.step, before: func() {
			nodes = someTrees(r, nodes)
			for _, id := range nodes {
				entity.Get[transform.Transform2d](r.World(), id).Position[0]++
			}
		}}
	}},
	{"cache", func(n int, shape string) work {
		r := newTrees[poses2d](n, shape, pose2d)
		poses := map[entity.ID]*transform.Transform2d{}
		check(r.AddSystem("main", system.New("find", func(c *system.Context) error {
			all := system.NewCache[struct {
				ID   []entity.ID
				Pose []transform.Transform2d
			}](c)
			for batch := range all.Batches() { // no row moves in this benchmark, so the addresses hold
				for i, id := range batch.ID {
					poses[id] = &batch.Pose[i]
				}
			}
			return nil
		})))
		var nodes []entity.ID
		return work{units: n, run: r.step, before: func() {
			for range r.cache.Batches() { // hands every pose out for writing
				continue
			}
			nodes = someTrees(r, nodes)
			for _, id := range nodes {
				poses[id].Position[0]++
			}
		}}
	}},
	{"roots", func(n int, shape string) work {
		r := newTrees[poses2d](n, shape, pose2d)
		poses := entity.Of[transform.Transform2d](r.World())
		return work{units: n, run: r.step, before: func() {
			for i := 0; i < n; i += 10 {
				poses.Get(r.ids[i]).Position[0]++
			}
		}}
	}},
	{"churn", churn},
}}

// churn times a tick in which a system spawns, removes and reparents a leaf for each thousand nodes.
func churn(n int, shape string) work {
	r := newTrees[poses2d](n, shape, pose2d)
	type child struct {
		entity.Bundle
		Parent entity.ChildOf
		Pose   transform.Transform2d
	}
	spawner := must.Get(factories.NewSpawner[child](r.context.Home()))
	type pick struct{ gone, moved, parent int }
	picks := make([]pick, n/1000)
	leaf := func() int { return r.rand.IntN(n/10)*10 + [...]int{2, 3, 5, 6, 8, 9}[r.rand.IntN(6)] }
	system.On(r.context, func(system.Computation) {
		for _, p := range picks {
			check(r.context.RemoveEntity(r.ids[p.gone]))
			r.ids[p.gone] = must.Get(spawner.Spawn(child{Parent: entity.ChildOf(r.ids[parentOf(shape, p.gone)]), Pose: pose2d}))
			check(r.World().SetParent(r.ids[p.moved], r.ids[p.parent]))
		}
	})
	return work{units: n, run: r.step, before: func() {
		for i := range picks {
			picks[i] = pick{leaf(), leaf(), parentOf(shape, leaf())}
		}
	}}
}
