package propagate

import (
	"math"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// UpdateTrees recomputes the world transforms of the dirty entities in hierarchies, and of their descendants.
//
// It works on the plan, which lists the nodes of each tree with parents first. A row is pose-dirty if only its
// local pose may have changed, and structure-dirty if the plan or its draw layer needs repair. To stamp a
// GlobalTransform is to record that it was written, for caches that ask what has changed.
func (p *Propagator) UpdateTrees() {
	pages := p.beginPass(true) // the pages in hierarchies
	if pages == nil {
		return
	}
	p.differ.run(p.world.Pool(), pages) // marks the rows whose poses differ from the last pass's
	p.walker.repair(pages)
	p.plan.compact(p.world)

	// What is left is the pose-dirty rows. If they affect over half of the plan, finding their trees would
	// cost more than it could save. If their trees turn out to be over three quarters of it, recomputing
	// the rest costs less than stamping rows one by one.
	affected, fullCost := 0, p.plan.fullCost() // both in nodes
	for i := 0; i < len(pages) && affected <= fullCost/2; i++ {
		affected += p.estimateAffected(pages[i])
	}
	nodes, all := p.plan.nodeCount, affected > fullCost/2
	if !all {
		nodes = p.dirty.collect(pages, &p.plan, &p.walker)
		all = nodes > fullCost-fullCost/4
	}
	p.walker.computePending() // the nodes that the repair and the subtree walks visited
	if all {
		p.computeTrees(p.plan.trees, p.plan.nodeCount)
		p.stampLinkedPages()
	} else {
		p.computeTrees(p.dirty.trees, nodes)
		p.stampRows(p.dirty.trees)
	}
	p.dirty.reset(&p.plan)
	p.differ.adapt(nodes)              // pauses the comparing of poses, if it saved little
	p.world.Changes().ClearDirty(true) // again, in hierarchies
}

// estimateAffected guesses how many nodes lie at or below the pose-dirty rows of a page. The guess is at least the
// number of those rows. It is more if they are roots of small trees, as with many moving characters that have
// parts attached. Looking a row up may miss the processor's cache, so it adds up the small trees that the
// first few dirty rows are roots of, and scales that to all the dirty rows. A page with few is not sampled.
func (p *Propagator) estimateAffected(page *ecs.Page) int {
	const sampleSize = 8
	rows := &page.Dirty().Pose
	count := rows.Count(page.Len())
	if count <= 4*sampleSize {
		return count
	}
	sampled, nodes := 0, 0
	for row := range rows.Below(page.Len()) {
		if s := p.plan.slotOf(entity.IndexOf(page.ID(row))); s.index == 0 && p.plan.states[s.tree].nodeCount <= smallTree {
			nodes += int(p.plan.states[s.tree].nodeCount)
		}
		if sampled++; sampled == sampleSize {
			break
		}
	}
	return max(count, count*nodes/sampleSize)
}

// stampLinkedPages records a write to every GlobalTransform in a hierarchy, for Changed filters.
func (p *Propagator) stampLinkedPages() {
	p.world.Storage().EachPage(p.components.Global, func(page *ecs.Page) {
		if page.Linked() {
			p.world.Changes().StampPage(p.components.Global, page.Number())
		}
	})
}

// stampRows records a write to the GlobalTransform of each node, if any Changed filter has asked about that component.
func (p *Propagator) stampRows(trees [][]kernel.Node) {
	if !p.components.Global.Observed() {
		return
	}
	for _, nodes := range trees {
		for _, n := range nodes {
			if n.Loc != 0 { // 0 is the gap that a removed node leaves
				p.world.Changes().StampRow(p.components.Global, n.Loc)
			}
		}
	}
}

// dirtyTrees is the set of trees that the kernel must recompute whole in this pass.
type dirtyTrees struct {
	trees   [][]kernel.Node
	visited []uint32   // the trees whose treeState.walked is set, whether or not they are in trees
	rows    []dirtyRow // scratch for collect
}

type dirtyRow struct {
	index uint32 // of the entity
	slot  slot
}

const (
	// wholeTree is the treeState.walked of a tree in the set.
	wholeTree = math.MaxUint32
	// smallTree is the number of nodes up to which recomputing a whole tree is quicker than walking part of it.
	smallTree = 32
	// walkShare limits the walks in one tree to a sixteenth of its nodes. Beyond that the kernel is quicker.
	walkShare = 16
)

// collect calls walkOrAdd for each pose-dirty row whose tree is not yet in the set.
// It returns the number of nodes in the set.
func (d *dirtyTrees) collect(pages []*ecs.Page, p *plan, w *walker) (nodes int) {
	// The rows lie all over memory. Looking their slots up in a loop that has no other branch lets the cache misses overlap.
	rows := d.rows[:0]
	for _, page := range pages {
		for row := range page.Dirty().Pose.Below(page.Len()) {
			rows = append(rows, dirtyRow{index: entity.IndexOf(page.ID(row))})
		}
	}
	for i := range rows {
		rows[i].slot = p.slotOf(rows[i].index)
	}
	for _, r := range rows {
		if r.slot.tree != 0 && p.states[r.slot.tree].walked != wholeTree {
			nodes += d.walkOrAdd(r.index, r.slot, p, w)
		}
	}
	d.rows = rows
	return nodes
}

// walkOrAdd recomputes an entity's subtree by walking it, if that is a small part of a large tree.
// Otherwise it adds the whole tree to the set. It returns the number of nodes that it added.
func (d *dirtyTrees) walkOrAdd(index uint32, s slot, p *plan, w *walker) int {
	state := &p.states[s.tree]
	if state.walked == 0 {
		d.visited = append(d.visited, s.tree)
	}
	if isRoot := s.index == 0; !isRoot && state.nodeCount > smallTree {
		before := w.steps
		if w.walk(index, int(state.nodeCount/walkShare)-int(state.walked)) {
			state.walked += uint32(w.steps - before)
			return 0
		}
	}
	state.walked = wholeTree
	d.trees = append(d.trees, p.trees[s.tree])
	return int(state.nodeCount)
}

// reset empties the set for the next pass.
func (d *dirtyTrees) reset(p *plan) {
	for _, tree := range d.visited {
		p.states[tree].walked = 0
	}
	clear(d.trees)
	d.visited, d.trees = d.visited[:0], d.trees[:0]
}
