package broadphase

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Pairs visits, in chunks, the pairs of proxies whose AABBs overlap and of which at least one has moved since
// the last call. It may include others that overlap. [Index.NeedsTest] filters them. See [spatial.Grid.Pairs].
func (x *Index) Pairs(visit func([]spatial.Pair) (more bool)) { x.grid.Pairs(visit) }

// NeedsTest reports whether the narrow phase must test a pair of proxies that belong to these colliders.
// It need not if they are parts of one collider, if their layers keep them apart, or if neither is dirty.
func (x *Index) NeedsTest(a, b *Collider) bool {
	return a != b && a.Meets(&b.Filter) && (x.IsDirty(a.ID) || x.IsDirty(b.ID))
}

// Sweep visits the proxies whose AABBs a moving box overlaps. See [spatial.Grid.Sweep].
func (x *Index) Sweep(s spatial.Sweep, limit float64, visit func(proxy int32) float64) {
	x.grid.Sweep(s, limit, visit)
}

// AlongPath visits the other colliders, of layers that c meets, whose AABBs c may have passed through on
// a path that ends where c is. It may visit one more than once. A visit must not search the index.
func (x *Index) AlongPath(c *Collider, path narrowphase.Path, visit func(other *Collider)) {
	for p := range x.ProxiesOf(c) {
		x.grid.Sweep(path.Sweep(x.ProxyBounds(p)), 1, func(q int32) float64 {
			if other := x.OwnerOf(q); other != c && c.Meets(&other.Filter) {
				visit(other)
			}
			return 1
		})
	}
}

// ProxyBounds returns the AABB in the world of a proxy whose collider is not absent.
func (x *Index) ProxyBounds(p int32) spatial.Rect64 { return x.grid.Box(p).Float64() }

// Bounds returns the AABB in the world of a collider that is not absent.
func (x *Index) Bounds(c *Collider) spatial.Rect64 {
	bounds := x.grid.Box(c.firstProxy)
	for p := x.proxies[c.firstProxy].next; p != noProxy; p = x.proxies[p].next {
		bounds = bounds.Union(x.grid.Box(p))
	}
	return bounds.Float64()
}

// SafeStep returns a quarter of the width, in the world, of a collider's narrowest part. Nothing that moves by less
// can get from outside the part to near its middle, so after such a step an overlap still shows which side it came from.
func (x *Index) SafeStep(c *Collider) float64 {
	if c.Absent {
		return math.Inf(1)
	}
	least, _ := c.ScaleRange()
	// The extra thousandth lets this estimate win over the sides of the AABBs only if a part lies at a slant.
	width := float64(float64(c.Width)*least) * 1.001
	for p := range x.ProxiesOf(c) {
		size := x.proxies[p].relativeBounds.Float64().Size()
		width = min(width, size.X, size.Y)
	}
	return width / 4
}
