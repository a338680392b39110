package propagate

import (
	"math"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// sweep is the set of trees that the kernel computes whole in this pass.
type sweep struct {
	chosen []uint32 // the trees whose state has walked set
	due    [][]kernel.Node
	job    sweepJob
	// When so many written rows lately made most nodes due, as moving roots do,
	// as many again sweep everything unasked, for so many more passes.
	plenty, trust int
}

const (
	whole = math.MaxUint32
	// smallTree is the size up to which sweeping a tree is quicker than walking part of it.
	smallTree = 32
	// partRows is about how many nodes one core takes at a time.
	partRows = 2048
)

// Trees brings the entities in hierarchies up to date.
func (f *Forest) Trees() {
	w := f.world
	pages := w.Changes().DirtyPages(true)
	if len(pages) == 0 || !w.Changes().CanClearDirty() {
		return
	}
	w.Changes().RecordArrivals(pages)
	f.narrow(pages)

	f.steps, f.mending = 0, true
	for _, p := range pages {
		for row := range p.Dirty().Structure.Below(p.Len()) {
			f.mend(entity.IndexOf(p.ID(row)))
		}
	}
	f.mending = false
	f.tidy()

	written := 0
	for _, p := range pages {
		written += p.Dirty().Pose.Count(p.Len())
	}
	computed := f.nodes
	switch {
	case written > f.size()/2: // choosing would cost more than it could save
		f.sweepAll()
	case f.trust > 0 && written >= f.plenty:
		f.trust--
		f.sweepAll()
	default:
		if computed = f.sweepWritten(pages); f.mostly(computed) && 64*written > computed {
			f.plenty, f.trust = written-written/8, 32
		}
	}
	f.judge(computed)
	w.Changes().ClearDirty(true)
}

// size is what a sweep of everything costs, in nodes.
func (f *Forest) size() int { return f.nodes + len(f.spare) }

func (f *Forest) mostly(nodes int) bool { return nodes > f.size()-f.size()/4 }

func (f *Forest) sweepAll() {
	f.computeQueue()
	f.computeAll(f.trees, f.nodes)
	f.world.Storage().EachPage(f.kinds.Global, func(p *ecs.Page) {
		if p.Linked() {
			f.world.Changes().StampPage(f.kinds.Global, p.Number())
		}
	})
}

// sweepWritten computes what lies under the written rows, and returns how many nodes it swept.
func (f *Forest) sweepWritten(pages []*ecs.Page) (nodes int) {
	for _, p := range pages {
		for row := range p.Dirty().Pose.Below(p.Len()) {
			index := entity.IndexOf(p.ID(row))
			if s := f.spot(index); s.tree != 0 && f.states[s.tree].walked != whole {
				nodes += f.choose(index, s)
			}
		}
	}
	if f.mostly(nodes) { // whole pages are much quicker to stamp than their rows
		f.sweepAll()
	} else {
		f.computeQueue()
		f.computeAll(f.due, nodes)
		f.stamp(f.due)
	}
	for _, tree := range f.chosen {
		f.states[tree].walked = 0
	}
	clear(f.due)
	f.chosen, f.due = f.chosen[:0], f.due[:0]
	return nodes
}

// choose deals with a written entity: it walks a small part of a large tree, and
// otherwise makes the tree due. It returns the number of nodes that it made due.
func (f *Forest) choose(index uint32, s spot) int {
	state := &f.states[s.tree]
	if state.walked == 0 {
		f.chosen = append(f.chosen, s.tree)
	}
	if s.at > 0 && state.nodes > smallTree {
		before := f.steps
		a, _ := f.inherited(index)
		if f.walk(index, a, int(state.nodes/16)-int(state.walked)) {
			state.walked += uint32(f.steps - before)
			return 0
		}
	}
	state.walked = whole
	f.due = append(f.due, f.trees[s.tree])
	return int(state.nodes)
}

func (f *Forest) stamp(trees [][]kernel.Node) {
	if !f.kinds.Global.Observed() {
		return
	}
	for _, nodes := range trees {
		for _, n := range nodes {
			if n.At != 0 {
				f.world.Changes().StampRow(f.kinds.Global, n.At)
			}
		}
	}
}

// computeAll shares out whole trees, so no core reads what another writes.
func (f *Forest) computeAll(trees [][]kernel.Node, nodes int) {
	if nodes < parallelRows {
		f.compute(trees)
		return
	}
	f.job = sweepJob{f, trees, min(len(trees), nodes/partRows)}
	f.pool.Run(f.job.parts, &f.job)
	f.job.trees = nil
}

type sweepJob struct {
	forest *Forest
	trees  [][]kernel.Node
	parts  int
}

func (j *sweepJob) Do(i int) {
	cut := func(i int) int64 { return int64(i) * int64(len(j.trees)) / int64(j.parts) }
	f, trees := j.forest, j.trees[cut(i):cut(i+1)]
	if f.nodes < fetchedFrom || !scattered(trees) {
		f.compute(trees)
		return
	}
	kernel.Fetch(f.pages, trees, 2*fetchedTrees)
	for ; len(trees) > 2*fetchedTrees; trees = trees[fetchedTrees:] {
		kernel.Fetch(f.pages, trees[2*fetchedTrees:], fetchedTrees)
		f.compute(trees[:fetchedTrees])
	}
	f.compute(trees)
}

const (
	// fetchedFrom is the number of nodes from which they may not stay in the processor's caches.
	fetchedFrom = 32 << 10
	// fetchedTrees is how many trees are fetched at a time, twice that many ahead of the kernel.
	fetchedTrees = 8
)

// scattered judges from the first few trees whether their order is far from that of storage, as churn makes it.
func scattered(trees [][]kernel.Node) bool {
	jumps, at := 0, uint32(0)
	for _, nodes := range trees[:min(len(trees), 16)] {
		if len(nodes) > 0 {
			if nodes[0].At-at > 4*smallTree {
				jumps++
			}
			at = nodes[0].At
		}
	}
	return jumps > 4
}

// compute runs the kernel, and steps in for the entities that ignore part of their parent.
func (f *Forest) compute(trees [][]kernel.Node) {
	for from := 0; len(trees) > 0; {
		tree, at := kernel.Trees(f.pages, trees, from)
		if tree == len(trees) {
			return
		}
		n, k := trees[tree][at], &f.kinds
		*f.global(n.At).Matrix() = matrixUnder(f.global(n.Parent).Matrix(), k.Plane.At(n.At), k.Space.At(n.At), k.Ignore.At(n.At))
		trees, from = trees[tree:], at+1
	}
}
