package propagate

import (
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// plan is the hierarchy flattened for the kernel: a list of nodes for each tree, in which every node comes
// after its parent. The kernel can then compute a tree in one loop, with no recursion. The plan is never rebuilt:
// walker.repair updates the nodes of the entities that were reparented or that moved in storage.
//
// Only entities with a transform are nodes, and a node's parent is its nearest such ancestor. An entity
// with no such ancestor is the root of a tree. A removed node leaves a gap: a zero kernel.Node, which the
// kernel skips.
type plan struct {
	trees      [][]kernel.Node // tree 0 stands for no tree: New reserves it, and it stays empty
	states     []treeState     // by tree
	slots      []slot          // by entity index
	freeTrees  []uint32        // empty trees, for newTree to reuse
	fragmented []uint32        // trees that had many gaps, for compact
	nodeCount  int             // the number of nodes in all trees, not counting gaps
}

// slot is the place of an entity's node: plan.trees[tree][index]. Tree 0 means that it has none.
type slot struct{ tree, index uint32 }

type treeState struct {
	nodeCount uint32 // not counting gaps
	// walked is scratch for dirtyTrees, and is zero outside UpdateTrees. It counts the entities that were
	// visited to recompute dirty subtrees of this tree, or is wholeTree once the kernel is to recompute all of it.
	walked uint32
}

// slotOf returns where an entity's node is, or the zero slot if it has none.
func (p *plan) slotOf(entityIndex uint32) slot {
	if int(entityIndex) < len(p.slots) {
		return p.slots[entityIndex]
	}
	return slot{}
}

// fullCost is the cost, in nodes, of running the kernel over the whole plan. An empty tree counts as
// one node, because the kernel still visits it.
func (p *plan) fullCost() int { return p.nodeCount + len(p.freeTrees) }

// newTree returns the number of an empty tree.
func (p *plan) newTree() uint32 {
	if last := len(p.freeTrees) - 1; last >= 0 {
		tree := p.freeTrees[last]
		p.freeTrees = p.freeTrees[:last]
		return tree
	}
	p.trees, p.states = append(p.trees, nil), append(p.states, treeState{})
	return uint32(len(p.trees) - 1)
}

// add appends an entity's node to a tree. The entity must have no node yet.
func (p *plan) add(entityIndex, tree uint32, n kernel.Node) slot {
	grow.To(&p.slots, int(entityIndex))
	s := slot{tree, uint32(len(p.trees[tree]))}
	p.slots[entityIndex] = s
	p.trees[tree] = append(p.trees[tree], n)
	p.states[tree].nodeCount++
	p.nodeCount++
	return s
}

// remove takes out an entity's node, if it has one. It frees a tree that becomes empty, and queues one
// for compact when over a third of it is gaps.
func (p *plan) remove(entityIndex uint32) {
	const maxKeptCapacity = 256 // a free tree gives up a larger array
	s := p.slotOf(entityIndex)
	if s.tree == 0 {
		return
	}
	p.slots[entityIndex] = slot{}
	p.nodeCount--
	state, nodes := &p.states[s.tree], p.trees[s.tree]
	state.nodeCount--
	nodes[s.index] = kernel.Node{}
	switch gaps := len(nodes) - int(state.nodeCount); {
	case state.nodeCount == 0:
		if nodes = nodes[:0]; cap(nodes) > maxKeptCapacity {
			nodes = nil
		}
		p.trees[s.tree], p.freeTrees = nodes, append(p.freeTrees, s.tree)
	case int(s.index) == len(nodes)-1:
		p.trees[s.tree] = nodes[:s.index]
	case gaps > int(state.nodeCount)/2 && (len(p.fragmented) == 0 || p.fragmented[len(p.fragmented)-1] != s.tree):
		p.fragmented = append(p.fragmented, s.tree)
	}
}

// compact closes the gaps in the fragmented trees. Nodes name their parents by location in storage, and
// keep their order, so no link needs fixing. It finds each node's entity from the node's location, so it
// must run after walker.repair has brought the locations up to date.
func (p *plan) compact(w *ecs.World) {
	for _, tree := range p.fragmented {
		if len(p.trees[tree]) == int(p.states[tree].nodeCount) { // it was listed twice, or has been emptied
			continue
		}
		p.trees[tree] = slices.DeleteFunc(p.trees[tree], func(n kernel.Node) bool { return n.Loc == 0 })
		for i, n := range p.trees[tree] {
			id := w.Storage().PageAt(n.Loc).ID(rowOf(n.Loc))
			p.slots[entity.IndexOf(id)].index = uint32(i)
		}
	}
	p.fragmented = p.fragmented[:0]
}
