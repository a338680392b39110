package propagate

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// walker visits subtrees by following the hierarchy's links. For each entity it repairs the node in the
// plan, sets the layer, computes the matrix and clears the dirty flags. That costs several times as much
// as the kernel's run over the plan, so it is used only for changes of structure and for small subtrees.
//
// The plan lists each tree's nodes, parents first, and a slot is a place in it. An entity is structure-dirty if it is
// new, has moved in storage, or has another parent, draw layer or Ignore component. A location (loc) is a page
// number and a row. The walker names entities by the index in their ID, and index 0 means none.
type walker struct {
	world *ecs.World
	table *pageTable
	plan  *plan

	steps     int  // how many entities it has looked at in this pass
	repairing bool // the walks start from structure-dirty entities
	// pending is the visited nodes whose matrices are yet to be computed, as one tree for the kernel.
	pending [1][]kernel.Node

	stack []siblings // scratch for walk
	path  []uint32   // scratch for inheritedBy
}

// maxPending is how many visited nodes are gathered for one call of the kernel.
const maxPending = 256

// inherited is what an entity gets from its ancestors. The zero value is what a root gets.
type inherited struct {
	parent    slot   // of the nearest ancestor that has a transform
	parentLoc uint32 // likewise
	layer     float32
}

// siblings is the children of one entity, which are yet to be visited.
type siblings struct {
	first     uint32
	inherited inherited
}

// repair begins a pass. It walks the subtree of each structure-dirty entity, after which the plan matches
// the hierarchy and the storage again.
//
// The walks may come in any order, since an ancestor's walk redoes those of its descendants. Redoing them
// could take quadratic time. So once the steps are well above the plan's size, each walk starts at the
// top of its hierarchy, where no later one can redo it.
func (w *walker) repair(pages []*ecs.Page) {
	links := w.world.Hierarchy()
	w.steps, w.repairing = 0, true
	for _, page := range pages {
		for row := range page.Dirty().Structure.Below(page.Len()) {
			index := entity.IndexOf(page.ID(row))
			for w.steps > 4*w.plan.nodeCount+1024 && links.ParentOf(index) != 0 {
				index = links.ParentOf(index)
			}
			w.walk(index, math.MaxInt/2) // no limit; halved so that adding w.steps cannot overflow
		}
	}
	w.repairing = false
}

// inheritedBy returns what an entity inherits. It reports false if it meets a structure-dirty ancestor,
// whose node and layer cannot be trusted yet.
func (w *walker) inheritedBy(index uint32) (from inherited, ok bool) {
	links := w.world.Hierarchy()
	w.path = w.path[:0] // the locations of the ancestors with no transform, which may still have layers
	for i := links.ParentOf(index); i != 0; i = links.ParentOf(i) {
		w.steps++
		loc := w.world.Entities().Loc(i)
		if w.table.isStructureDirty(loc) {
			return from, false
		}
		if s := w.plan.slotOf(i); s.tree != 0 {
			from = inherited{s, loc, w.table.global(loc).Layer()}
			break
		}
		w.path = append(w.path, loc)
	}
	for _, loc := range slices.Backward(w.path) {
		from.layer = w.table.components.layerAt(from.layer, loc)
	}
	return from, true
}

// walk visits a subtree, parents first, and reports whether it finished within maxSteps. It does nothing
// under a structure-dirty ancestor, whose own walk is still to come and will cover the subtree.
//
// It visits siblings one after another, before their children. Few nodes in the plan then depend on the
// node just before them, so the processor can overlap their arithmetic.
func (w *walker) walk(root uint32, maxSteps int) (finished bool) {
	from, ok := w.inheritedBy(root)
	if !ok {
		return false
	}
	links, limit, stack := w.world.Hierarchy(), w.steps+maxSteps, w.stack[:0]
	stack = append(stack, siblings{links.FirstChild(root), w.visit(root, from)})
	for len(stack) > 0 && w.steps < limit {
		top := len(stack) - 1
		next := stack[top]
		stack = stack[:top]
		for i := next.first; i != 0 && w.steps < limit; i = links.NextSibling(i) {
			passedOn := w.visit(i, next.inherited)
			if first := links.FirstChild(i); first != 0 {
				stack = append(stack, siblings{first, passedOn})
			}
		}
		slices.Reverse(stack[top:]) // so that the first sibling's children are popped first
	}
	w.stack = stack
	return w.steps < limit
}

// visit brings one entity up to date, and returns what its children inherit.
func (w *walker) visit(index uint32, from inherited) inherited {
	w.steps++
	t, loc := w.table, w.world.Entities().Loc(index)
	page := loc >> ecs.RowBits
	info := t.info[page]
	info.dirty.Structure.Remove(rowOf(loc))
	info.dirty.Pose.Remove(rowOf(loc))
	if w.repairing {
		w.world.Changes().RecordRearranged(loc)
	}
	if info.changesLayer {
		from.layer = t.components.layerAt(from.layer, loc)
	}
	if t.pages[page].Kind == kernel.NoPose {
		w.plan.remove(index)
		return from
	}
	g := t.global(loc)
	g.SetLayer(from.layer)
	g.Matrix().ResetLastRow() // the kernel does not write that row in a Planar2d page
	w.world.Changes().StampRow(t.components.Global, loc)

	// The node keeps its slot if it is still a root, or is still after its parent in the same tree.
	n, s := kernel.Node{Loc: loc, Parent: from.parentLoc}, w.plan.slotOf(index)
	switch isRoot := from.parent.tree == 0; {
	case isRoot && s.tree != 0 && s.index == 0, !isRoot && s.tree == from.parent.tree && s.index > from.parent.index:
		w.plan.trees[s.tree][s.index] = n
	case isRoot:
		w.plan.remove(index)
		s = w.plan.add(index, w.newTreeFor(index), n)
	default:
		w.plan.remove(index)
		s = w.plan.add(index, from.parent.tree, n)
	}
	if w.pending[0] = append(w.pending[0], n); len(w.pending[0]) == maxPending {
		w.computePending()
	}
	return inherited{s, loc, from.layer}
}

// newTreeFor returns an empty tree for a root. A tree that has no array yet gets one of exactly the
// subtree's size, which keeps the plan dense in memory.
func (w *walker) newTreeFor(root uint32) uint32 {
	tree := w.plan.newTree()
	if cap(w.plan.trees[tree]) == 0 {
		size := 0
		for i := root; i != 0; i = w.world.Hierarchy().NextInTree(i, root) {
			size++
		}
		w.plan.trees[tree] = make([]kernel.Node, 0, size)
	}
	return tree
}

// computePending computes the matrices of the nodes that were visited since the last call.
func (w *walker) computePending() {
	w.table.compute(w.pending[:])
	w.pending[0] = w.pending[0][:0]
}
