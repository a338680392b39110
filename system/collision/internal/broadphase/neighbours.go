package broadphase

import (
	"iter"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

// This file keeps neighbour lists while bodies move one after another. A collider's fat AABB is a box that it
// is expected to stay in. One search for pairs lists the proxies that overlap each fat AABB, and those lists then stand in for
// searches of the grid. The calls are SetFatMargin for each body, FindNeighbours, the moves, and ClearNeighbours.
//
// The lists only save time. A collider that leaves its fat AABB, or moves without one, voids the lists near it.

// neighbourLists is the state of an [Index] between FindNeighbours and ClearNeighbours.
type neighbourLists struct {
	active    bool
	byProxy   []fatAABB
	fattened  []fatProxy
	links     []neighbourLink // links[0] is unused, so that 0 can end a list
	maxMargin float32
}

// fatAABB belongs to the only proxy of a collider.
type fatAABB struct {
	box    spatial.Rect32
	first  int32 // the head of its list of neighbours, in neighbourLists.links
	inside bool  // the proxy has a fat AABB, and has stayed within it
	listed bool  // the list has every proxy that overlaps the box
}

type fatProxy struct {
	proxy  int32
	bounds spatial.Rect32 // its own AABB, which the grid gets back after the search
}

type neighbourLink struct{ proxy, next int32 }

// SetFatMargin says that a collider is expected to move by no more than a margin along each axis.
// It does nothing for a collider that is empty or has several parts.
func (x *Index) SetFatMargin(c *Collider, margin float32) {
	if !c.hasSoleBounds() {
		return
	}
	r, p := &x.lists, c.firstProxy
	grow.To(&r.byProxy, len(x.proxies))
	bounds := x.grid.Box(p)
	own := &r.byProxy[p]
	own.box, own.first, own.inside, own.listed = bounds.Grow(margin), 0, true, true
	r.fattened = append(r.fattened, fatProxy{p, bounds})
	if margin > r.maxMargin {
		r.maxMargin = margin
	}
	x.grid.Set(p, own.box)
}

// FindNeighbours makes the lists, unless the colliders lie in such a pile that they would be too long.
func (x *Index) FindNeighbours() {
	r := &x.lists
	if len(r.fattened) == 0 {
		return
	}
	pairs, ok := x.grid.PairsAhead()
	for _, h := range r.fattened {
		x.grid.Narrow(h.proxy, h.bounds)
	}
	if r.active = ok; !ok {
		x.ClearNeighbours()
		return
	}
	// Every proxy gets a list, since that needs no branch. Only those that have a fat AABB are read, and SetFatMargin has emptied them.
	r.links = grow.Resized(r.links, 1+2*len(pairs))
	links, byProxy := r.links, r.byProxy
	for i, pair := range pairs {
		a, b := &byProxy[pair.A], &byProxy[pair.B]
		links[2*i+1], links[2*i+2] = neighbourLink{pair.B, a.first}, neighbourLink{pair.A, b.first}
		a.first, b.first = int32(2*i+1), int32(2*i+2)
	}
}

// ClearNeighbours discards the lists. It must come before colliders are added or reshaped, and before MoveBatch and Pairs.
func (x *Index) ClearNeighbours() {
	r := &x.lists
	for _, h := range r.fattened {
		r.byProxy[h.proxy].inside, r.byProxy[h.proxy].listed = false, false
	}
	r.active, r.fattened, r.maxMargin = false, r.fattened[:0], 0
}

// setBoxAmongNeighbours gives a proxy a new AABB while the lists are in use.
func (x *Index) setBoxAmongNeighbours(p int32, box spatial.Rect32) {
	r := &x.lists
	own := &r.byProxy[p]
	if own.inside && own.box.Contains(box) && box.Grow(2*r.maxMargin).Contains(own.box) { // the sweep below relies on that second bound
		x.grid.Narrow(p, box)
		return
	}
	own.inside, own.listed = false, false
	x.grid.Set(p, box)
	// The grid knows a collider by its own AABB, which is at most two margins from the far side of its fat AABB.
	area := box.Float64().Grow(float64(2.01 * r.maxMargin))
	x.grid.Sweep(spatial.Sweep{Box: area.Grow(area.MaxAbsCoordinate() * 0x1p-21)}, 0, func(other int32) float64 {
		if near := &r.byProxy[other]; near.listed && near.box.Overlaps(box) {
			near.listed = false
		}
		return 0
	})
}

// HasNeighbourList reports whether [Index.Neighbours] has every proxy that overlaps a collider's fat AABB and whose layers match its own.
func (x *Index) HasNeighbourList(c *Collider) bool {
	return x.lists.active && c.hasSoleBounds() && x.lists.byProxy[c.firstProxy].listed
}

// KnowsNeighbours reports whether a collider has a neighbour list that covers an area.
func (x *Index) KnowsNeighbours(c *Collider, area spatial.Rect64) bool {
	return x.HasNeighbourList(c) && x.lists.byProxy[c.firstProxy].box.Float64().Contains(area)
}

// Neighbours yields the proxies near a collider, once each. The collider must have a list.
func (x *Index) Neighbours(c *Collider) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		links := x.lists.links
		for i := x.lists.byProxy[c.firstProxy].first; i != 0 && yield(links[i].proxy); {
			i = links[i].next
		}
	}
}

// SweepNear is [Index.Sweep] to a limit of 1, but may leave out the proxies whose layers do not match a collider's. It is quicker
// if the sweep stays within the collider's fat AABB, and then leaves out the collider itself.
func (x *Index) SweepNear(c *Collider, s spatial.Sweep, visit func(proxy int32)) {
	if !s.By.IsZero() || !x.KnowsNeighbours(c, s.Box) {
		x.grid.SweepMatching(s, 1, c.Layers(), func(p int32) float64 {
			visit(p)
			return 1
		})
		return
	}
	for p := range x.Neighbours(c) {
		if x.ProxyBounds(p).Overlaps(s.Box) && !x.OwnerOf(p).Empty {
			visit(p)
		}
	}
}
