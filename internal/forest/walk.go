package forest

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/kernel"
	"github.com/diorama/diorama/internal/store"
)

// walker follows the hierarchy's links from single entities, mending the plan
// and computing what it meets. It is several times slower a node than a sweep.
type walker struct {
	stack []above
	path  []uint32
	queue [1][]kernel.Node // met, and not yet computed
	steps int              // taken in this pass
}

// above is what an entity inherits: the nearest ancestor that has a transform, and the layer so far.
type above struct {
	spot
	loc   uint32
	layer float32
}

func (f *Forest) touched(loc uint32) bool { return f.world.PageAt(loc).Marks().Touched.Has(rowOf(loc)) }

// inherited returns what an entity inherits, or false if a walk from an ancestor is still to come.
func (f *Forest) inherited(index uint32) (a above, ok bool) {
	w := f.world
	f.path = f.path[:0]
	for i := w.ParentOf(index); i != 0; i = w.ParentOf(i) {
		f.steps++
		loc := w.Loc(i)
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
		for f.world.ParentOf(index) != 0 {
			index = f.world.ParentOf(index)
		}
	}
	if a, ok := f.inherited(index); ok {
		f.walk(index, a, math.MaxInt)
	}
}

// walk visits a subtree, parents first, and reports whether it ended within the limit.
func (f *Forest) walk(root uint32, a above, limit int) bool {
	w := f.world
	f.stack = f.stack[:0]
	for i := root; limit > 0; limit-- {
		f.steps++
		below := f.visit(i, a)
		if child := w.FirstChild(i); child != 0 {
			f.stack = append(f.stack, a)
			i, a = child, below
			continue
		}
		for i != root && w.NextSibling(i) == 0 {
			top := len(f.stack) - 1
			i, a, f.stack = w.ParentOf(i), f.stack[top], f.stack[:top]
		}
		if i == root {
			return true
		}
		i = w.NextSibling(i)
	}
	return false
}

// visit puts one entity right, and returns what its children inherit.
func (f *Forest) visit(index uint32, a above) above {
	loc := f.world.Loc(index)
	m := f.world.PageAt(loc).Marks()
	m.Touched.Remove(rowOf(loc))
	m.Written.Remove(rowOf(loc))
	a.layer = f.layerAt(a.layer, loc)
	g := f.global(loc)
	if g == nil {
		f.drop(index)
		return a
	}
	g.SetLayer(a.layer)
	f.world.Stamp(f.kinds.Global, loc>>store.RowBits)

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
		for i := root; i != 0; i = f.world.After(i, root) {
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
