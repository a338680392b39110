package propagate

import (
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// plan is the hierarchy flattened for the kernel: a list of nodes for each tree, in which every node comes
// after its parent. The walker patches it where the hierarchy changes, so it is never rebuilt.
//
// Only entities with a transform are nodes, and a node's parent is its nearest such ancestor. So a
// parent with no transform does not tie its children into one tree. A removed node leaves a gap:
// a zero kernel.Node, which the kernel skips.
type plan struct {
	trees      [][]kernel.Node // tree 0 is always empty
	states     []treeState     // by tree
	slots      []slot          // by entity index
	freeTrees  []uint32        // empty trees, for newTree to reuse
	fragmented []uint32        // trees that had many gaps, for compact
	nodes      int             // in all trees, gaps aside
}

// slot is the place of an entity's node: plan.trees[tree][index]. Tree 0 means that it has none.
type slot struct{ tree, index uint32 }

type treeState struct {
	nodes uint32 // gaps aside
	// walked belongs to dirtyTrees, and is zero between passes. It counts the steps that were spent on
	// walking parts of the tree, or is wholeTree once the kernel is to recompute all of it.
	walked uint32
}

// slotOf returns the slot of the entity with an index.
func (p *plan) slotOf(index uint32) slot {
	if int(index) < len(p.slots) {
		return p.slots[index]
	}
	return slot{}
}

// fullCost is the cost, in nodes, of running the kernel over the whole plan. An empty tree counts as one.
func (p *plan) fullCost() int { return p.nodes + len(p.freeTrees) }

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

// add appends a node to a tree, for the entity with an index, which must have no node.
func (p *plan) add(index, tree uint32, n kernel.Node) slot {
	grow.To(&p.slots, int(index))
	s := slot{tree, uint32(len(p.trees[tree]))}
	p.slots[index] = s
	p.trees[tree] = append(p.trees[tree], n)
	p.states[tree].nodes++
	p.nodes++
	return s
}

// remove takes out the node of the entity with an index, if it has one.
func (p *plan) remove(index uint32) {
	const maxKeptCapacity = 256 // a free tree gives up a larger array
	s := p.slotOf(index)
	if s.tree == 0 {
		return
	}
	p.slots[index] = slot{}
	p.nodes--
	state, nodes := &p.states[s.tree], p.trees[s.tree]
	state.nodes--
	nodes[s.index] = kernel.Node{}
	switch gaps := len(nodes) - int(state.nodes); {
	case state.nodes == 0:
		if nodes = nodes[:0]; cap(nodes) > maxKeptCapacity {
			nodes = nil
		}
		p.trees[s.tree], p.freeTrees = nodes, append(p.freeTrees, s.tree)
	case int(s.index) == len(nodes)-1:
		p.trees[s.tree] = nodes[:s.index]
	case gaps > int(state.nodes)/2 && (len(p.fragmented) == 0 || p.fragmented[len(p.fragmented)-1] != s.tree):
		p.fragmented = append(p.fragmented, s.tree)
	}
}

// compact closes the gaps in the fragmented trees. It finds each node's entity from the node's
// location, so it must run after the walker has repaired the plan.
func (p *plan) compact(w *ecs.World) {
	for _, tree := range p.fragmented {
		if len(p.trees[tree]) == int(p.states[tree].nodes) { // it was listed twice, or has been emptied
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
