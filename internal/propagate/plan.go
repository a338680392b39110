package propagate

import (
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// plan lists the linked entities that have a transform. A tree starts at one
// with no such ancestor, so a parent with no transform does not tie its
// children together. Every node comes after its parent's, and a zero node is a gap.
type plan struct {
	trees  [][]kernel.Node // tree 0 is unused
	states []treeState
	spots  []spot // by record index
	spare  []uint32
	untidy []uint32 // trees that may have more gaps than nodes
	nodes  int
}

type spot struct{ tree, at uint32 }

type treeState struct {
	nodes uint32
	// walked is how many nodes were walked one by one in this pass, or whole once the tree is due as a whole.
	walked uint32
}

func (p *plan) spot(index uint32) spot {
	if int(index) < len(p.spots) {
		return p.spots[index]
	}
	return spot{}
}

// plant starts an empty tree.
func (p *plan) plant() uint32 {
	if n := len(p.spare) - 1; n >= 0 {
		tree := p.spare[n]
		p.spare = p.spare[:n]
		return tree
	}
	p.trees, p.states = append(p.trees, nil), append(p.states, treeState{})
	return uint32(len(p.trees) - 1)
}

// add appends an entity that is in no tree.
func (p *plan) add(index, tree uint32, n kernel.Node) spot {
	grow.To(&p.spots, int(index))
	s := spot{tree, uint32(len(p.trees[tree]))}
	p.spots[index] = s
	p.trees[tree] = append(p.trees[tree], n)
	p.states[tree].nodes++
	p.nodes++
	return s
}

// drop takes an entity out of its tree, if it is in one.
func (p *plan) drop(index uint32) {
	s := p.spot(index)
	if s.tree == 0 {
		return
	}
	p.spots[index] = spot{}
	p.nodes--
	state, nodes := &p.states[s.tree], p.trees[s.tree]
	state.nodes--
	nodes[s.at] = kernel.Node{}
	switch gaps := len(nodes) - int(state.nodes); {
	case state.nodes == 0:
		if nodes = nodes[:0]; cap(nodes) > 256 {
			nodes = nil
		}
		p.trees[s.tree], p.spare = nodes, append(p.spare, s.tree)
	case int(s.at) == len(nodes)-1:
		p.trees[s.tree] = nodes[:s.at]
	case gaps > int(state.nodes)/2 && (len(p.untidy) == 0 || p.untidy[len(p.untidy)-1] != s.tree):
		p.untidy = append(p.untidy, s.tree)
	}
}

// tidy closes the gaps of the trees that have many. Every node's location must be current.
func (f *Forest) tidy() {
	for _, tree := range f.untidy {
		if len(f.trees[tree]) == int(f.states[tree].nodes) {
			continue
		}
		f.trees[tree] = slices.DeleteFunc(f.trees[tree], func(n kernel.Node) bool { return n.At == 0 })
		for at, n := range f.trees[tree] {
			f.spots[entity.IndexOf(f.world.Storage().PageAt(n.At).ID(rowOf(n.At)))].at = uint32(at)
		}
	}
	f.untidy = f.untidy[:0]
}
