package propagate

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate/kernel"
)

// walker follows the hierarchy's links from single entities, mending the plan
// and computing what it meets. It is several times slower a node than a sweep.
type walker struct {
	stack []family
	path  []uint32
	queue [1][]kernel.Node // met, and not yet computed
	steps int              // taken in this pass

	mending bool // the walks start from touched entities
}

// above is what an entity inherits: the nearest ancestor that has a transform, and the layer so far.
type above struct {
	spot
	loc   uint32
	layer float32
}

// family is the children of one entity, yet to be visited.
type family struct {
	first uint32
	above above
}

func (f *Forest) touched(loc uint32) bool {
	return f.details[loc>>ecs.RowBits].marks.Structure.Has(rowOf(loc))
}

// inherited returns what an entity inherits, or false if a walk from an ancestor is still to come.
func (f *Forest) inherited(index uint32) (a above, ok bool) {
	w := f.world
	f.path = f.path[:0]
	for i := w.Hierarchy().ParentOf(index); i != 0; i = w.Hierarchy().ParentOf(i) {
		f.steps++
		loc := w.Entities().Loc(i)
		if f.touched(loc) {
			return a, false
		}
		if s := f.spot(i); s.tree != 0 {
			a = above{s, loc, f.global(loc).Layer()}
			break
		}
		f.path = append(f.path, loc)
	}
	for _, loc := range slices.Backward(f.path) {
		a.layer = f.layerAt(a.layer, loc)
	}
	return a, true
}

// mend walks the subtree of a touched entity. Taken in any order the walks give
// the right result, since an ancestor's repeats its descendants'. If they have
// repeated much, it starts from the root, which no later walk can repeat.
func (f *Forest) mend(index uint32) {
	if f.steps > 4*f.nodes+1024 {
		for f.world.Hierarchy().ParentOf(index) != 0 {
			index = f.world.Hierarchy().ParentOf(index)
		}
	}
	if a, ok := f.inherited(index); ok {
		f.walk(index, a, math.MaxInt/2)
	}
}

// walk visits a subtree, parents first, and reports whether it ended within the
// limit. Siblings come together, so that in a sweep few nodes have to wait for the one just before.
func (f *Forest) walk(root uint32, a above, limit int) bool {
	w := f.world
	limit += f.steps
	stack := f.stack[:0]
	stack = append(stack, family{w.Hierarchy().FirstChild(root), f.visit(root, a)})
	for len(stack) > 0 && f.steps < limit {
		top := len(stack) - 1
		next := stack[top]
		stack = stack[:top]
		for i := next.first; i != 0 && f.steps < limit; i = w.Hierarchy().NextSibling(i) {
			below := f.visit(i, next.above)
			if first := w.Hierarchy().FirstChild(i); first != 0 {
				stack = append(stack, family{first, below})
			}
		}
		slices.Reverse(stack[top:])
	}
	f.stack = stack
	return f.steps < limit
}

// visit puts one entity right, and returns what its children inherit.
func (f *Forest) visit(index uint32, a above) above {
	f.steps++
	loc := f.world.Entities().Loc(index)
	page := loc >> ecs.RowBits
	d := f.details[page]
	d.marks.Structure.Remove(rowOf(loc))
	d.marks.Pose.Remove(rowOf(loc))
	if f.mending {
		f.world.Changes().RecordRearranged(loc)
	}
	if d.layered {
		a.layer = f.layerAt(a.layer, loc)
	}
	if f.pages[page].Kind == kernel.Skip {
		f.drop(index)
		return a
	}
	g := f.global(loc)
	g.SetLayer(a.layer)
	*(*[4]float32)(g.Matrix()[8:]) = [4]float32{0, 0, 1, 0} // as a Level page requires
	f.world.Changes().StampRow(f.kinds.Global, loc)

	n, s := kernel.Node{At: loc, Parent: a.loc}, f.spot(index)
	switch isRoot := a.tree == 0; {
	case isRoot && s.tree != 0 && s.at == 0, !isRoot && s.tree == a.tree && s.at > a.at:
		f.trees[s.tree][s.at] = n
	case isRoot:
		f.drop(index)
		s = f.add(index, f.plantFor(index), n)
	default:
		f.drop(index)
		s = f.add(index, a.tree, n)
	}
	if f.queue[0] = append(f.queue[0], n); len(f.queue[0]) == 256 {
		f.computeQueue()
	}
	return above{s, loc, a.layer}
}

// plantFor starts a tree. A new one gets exactly the room it needs, which keeps the plan dense in memory.
func (f *Forest) plantFor(root uint32) uint32 {
	tree := f.plant()
	if cap(f.trees[tree]) == 0 {
		n := 0
		for i := root; i != 0; i = f.world.Hierarchy().NextInTree(i, root) {
			n++
		}
		f.trees[tree] = make([]kernel.Node, 0, n)
	}
	return tree
}

func (f *Forest) computeQueue() {
	f.compute(f.queue[:])
	f.queue[0] = f.queue[0][:0]
}
