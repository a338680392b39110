package broadphase

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Index is the broad phase of one scene: its colliders, their proxies and the grid. The zero value is empty.
// A proxy holds the AABB of one convex part of a collider. A slot is a collider's index in the array of colliders.
// An entity is dirty if its collider was added, removed, reshaped or moved since [Index.ClearDirty].
//
// A pointer to a collider is good until the next Add, and one to a proxy until the next AddProxy.
type Index struct {
	// SlowSteps holds, by entity.ID.Index, how far each collider can go without needing a sweep. The index sets that of a circle, and
	// resets any other to 0 when the collider's shape, scale or rotation changes. The user of the index fills those in from [Collider.SlowStep].
	SlowSteps []SlowStep

	entries     []entry    // by entity.ID.Index
	colliders   []Collider // by slot
	proxies     []Proxy
	freeSlots   []int32
	freeProxies []int32
	grid        spatial.Grid
	own         edits   // the changes that are not in a PoseBatch, and those that have been committed
	owners      []int32 // by proxy: the slot of its collider; apart from Proxy, so that it is dense to read for each pair
	lists       neighbourLists
	clears      uint32 // the number of calls of ClearDirty, until it wraps around
	lineage     uint64 // see [Version]; zero until one is asked for, and again when clears wraps around
}

// entry leads from an entity to its collider.
type entry struct {
	id         entity.ID // of the last collider that had this entry
	slotPlus1  int32     // 0 if it has no collider
	dirtyUntil uint32    // it is dirty while Index.clears is less, so that ClearDirty need not visit it
}

// edits holds additions to the grid's and the index's dirty lists. Each goroutine has its own, so that several can move colliders at once.
type edits struct {
	grid  *spatial.Batch
	dirty []int32 // the indexes of entries
}

func (x *Index) markDirty(e *edits, id entity.ID) {
	if entry := &x.entries[id.Index()]; entry.dirtyUntil <= x.clears {
		entry.dirtyUntil, e.dirty = x.clears+1, append(e.dirty, int32(id.Index()))
	}
}

// Add returns the slot of a new collider, which is Empty (has no geometry) until it has been given proxies and then
// [Index.UpdateBounds]. It replaces the collider of any earlier entity with the same entity.ID.Index.
func (x *Index) Add(id entity.ID, matrix mgl32.Mat2x3, isTilemap bool) (slot int32) {
	x.own.grid = x.grid.Direct()
	grow.To(&x.entries, id.Index())
	grow.To(&x.SlowSteps, id.Index())
	entry := &x.entries[id.Index()]
	if entry.slotPlus1 > 0 {
		x.Remove(entry.slotPlus1 - 1)
	}
	slot = takeFree(&x.freeSlots, &x.colliders)
	x.colliders[slot] = Collider{ID: id, Matrix: matrix, firstProxy: noProxy, IsTilemap: isTilemap, Empty: true}
	entry.id, entry.slotPlus1 = id, slot+1
	return slot
}

// takeFree returns an index from a free list, or else that of a new element.
func takeFree[T any](free *[]int32, elements *[]T) (i int32) {
	if n := len(*free); n > 0 {
		i, *free = (*free)[n-1], (*free)[:n-1]
		return i
	}
	*elements = append(*elements, *new(T))
	return int32(len(*elements) - 1)
}

// Remove frees a collider's slot. Its entity stays dirty, so that its contacts are ended.
func (x *Index) Remove(slot int32) {
	c := &x.colliders[slot]
	x.ClearProxies(c)
	x.entries[c.ID.Index()].slotPlus1, x.freeSlots = 0, append(x.freeSlots, slot)
	*c = Collider{}
}

// ClearProxies takes a collider's shape away, which leaves the collider empty and dirty.
func (x *Index) ClearProxies(c *Collider) {
	for p := range x.ProxiesOf(c) {
		x.grid.Remove(p)
		x.freeProxies = append(x.freeProxies, p)
	}
	c.firstProxy, c.Empty, c.soleBounds, c.localRadius, c.RotationRadius = noProxy, true, spatial.Rect32{}, 0, 0
	x.markDirty(&x.own, c.ID)
}

// AddProxy gives a collider a proxy for one part of its shape. The part is a point, a segment or a polygon, grown by radius.
// Core is the AABB of that point, segment or polygon in the collider's space. IsBox says that the part is exactly that AABB.
func (x *Index) AddProxy(slot int32, part int, core spatial.Rect64, radius float32, isBox bool) {
	c, p, rounded := &x.colliders[slot], takeFree(&x.freeProxies, &x.proxies), spatial.RoundOutward(core)
	x.grid.Reserve(p)
	x.proxies[p] = Proxy{
		next: c.firstProxy, Part: int32(part), radius: radius,
		CoreBounds: rounded, centredCircle: core == spatial.Rect64{}, IsBox: isBox,
	}
	grow.To(&x.owners, int(p))
	x.owners[p], c.localRadius = slot, 0
	if c.firstProxy == noProxy && x.proxies[p].centredCircle {
		c.localRadius = radius
	}
	corner := spatial.Vec32{X: maxMagnitude(rounded.Min.X, rounded.Max.X), Y: maxMagnitude(rounded.Min.Y, rounded.Max.Y)}
	c.firstProxy, c.RotationRadius = p, max(c.RotationRadius, float32(corner.Float64().Len()))
}

// SlotOf returns the slot of an entity's collider, if it has one.
func (x *Index) SlotOf(id entity.ID) (slot int32, ok bool) {
	if i := id.Index(); i < len(x.entries) {
		entry := &x.entries[i]
		return entry.slotPlus1 - 1, entry.slotPlus1 > 0 && entry.id == id
	}
	return -1, false
}

// Find returns an entity's collider, or nil.
func (x *Index) Find(id entity.ID) *Collider {
	if slot, ok := x.SlotOf(id); ok {
		return &x.colliders[slot]
	}
	return nil
}

// FindByIndex returns the collider of whichever entity has an entity.ID.Index, or nil.
func (x *Index) FindByIndex(index int) *Collider {
	if index < len(x.entries) && x.entries[index].slotPlus1 > 0 {
		return &x.colliders[x.entries[index].slotPlus1-1]
	}
	return nil
}

// IDByIndex returns the ID of the entity that has, or last had, a collider under an entity.ID.Index.
func (x *Index) IDByIndex(index int) entity.ID { return x.entries[index].id }

// IndexLimit is above the entity.ID.Index of every entity that has ever been added.
func (x *Index) IndexLimit() int { return len(x.entries) }

// Slots returns the colliders by slot. Those of free slots are zero.
func (x *Index) Slots() []Collider { return x.colliders }

// Proxy returns a proxy by its number.
func (x *Index) Proxy(p int32) *Proxy { return &x.proxies[p] }

// SlotOfProxy returns the slot of a proxy's collider.
func (x *Index) SlotOfProxy(p int32) int32 { return x.owners[p] }

// OwnerOf returns a proxy's collider.
func (x *Index) OwnerOf(p int32) *Collider { return &x.colliders[x.owners[p]] }

// ProxiesOf yields the numbers of a collider's proxies.
func (x *Index) ProxiesOf(c *Collider) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for p := c.firstProxy; p != noProxy; p = x.proxies[p].next {
			if !yield(p) {
				return
			}
		}
	}
}

// SoleProxy returns the number of a collider's proxy, if it has exactly one.
func (x *Index) SoleProxy(c *Collider) (p int32, ok bool) {
	return c.firstProxy, c.firstProxy != noProxy && x.proxies[c.firstProxy].next == noProxy
}

// Dirty returns the entity.ID.Index of each dirty entity, once.
func (x *Index) Dirty() []int32 { return x.own.dirty }

// IsDirty reports whether the entity.ID.Index of an entity that has been added is among [Index.Dirty].
func (x *Index) IsDirty(id entity.ID) bool { return x.entries[id.Index()].dirtyUntil > x.clears }

// ClearDirty empties the set of dirty entities.
func (x *Index) ClearDirty() {
	x.own.dirty = x.own.dirty[:0]
	if x.clears++; x.clears == math.MaxUint32 {
		x.clears, x.lineage = 0, 0
		for i := range x.entries {
			x.entries[i].dirtyUntil = 0
		}
	}
}

// Pairs visits, in chunks, the pairs of proxies whose AABBs overlap and of which at least one has moved since
// the last call. It may include others that overlap. [Index.NeedsTest] filters them. See [spatial.Grid.Pairs].
func (x *Index) Pairs(visit func([]spatial.Pair) (more bool)) { x.grid.Pairs(visit) }

// NeedsTest reports whether the narrow phase must test a pair of proxies that belong to these colliders.
// It need not if they are parts of one collider, if their layers keep them apart, or if neither is dirty.
func (x *Index) NeedsTest(a, b *Collider) bool {
	return a != b && a.LayersMatch(&b.Filter) && (x.IsDirty(a.ID) || x.IsDirty(b.ID))
}

// Sweep visits the proxies whose AABBs a moving box overlaps. It may leave out those that are on none of some layers. See [spatial.Grid.Sweep].
func (x *Index) Sweep(s spatial.Sweep, limit float64, layers uint32, visit func(proxy int32) float64) {
	x.grid.SweepLayers(s, limit, layers, visit)
}

// AlongPath visits the other colliders, whose layers match those of c and whose AABBs c may have passed through on
// a path that ends where c is. It may visit one more than once. A visit must not search the index.
func (x *Index) AlongPath(c *Collider, path narrowphase.Path, visit func(other *Collider)) {
	for p := range x.ProxiesOf(c) {
		x.grid.SweepMatching(path.Sweep(x.ProxyBounds(p)), 1, c.Layers(), func(q int32) float64 {
			if other := x.OwnerOf(q); other != c && c.LayersMatch(&other.Filter) {
				visit(other)
			}
			return 1
		})
	}
}

// ProxyBounds returns the AABB in the world of a proxy whose collider is not empty.
func (x *Index) ProxyBounds(p int32) spatial.Rect64 { return x.grid.Box(p).Float64() }

// Bounds returns the AABB in the world of a collider that is not empty.
func (x *Index) Bounds(c *Collider) spatial.Rect64 {
	bounds := x.grid.Box(c.firstProxy)
	for p := x.proxies[c.firstProxy].next; p != noProxy; p = x.proxies[p].next {
		bounds = bounds.Union(x.grid.Box(p))
	}
	return bounds.Float64()
}

// SafeStep returns a quarter of the width, in the world, of a collider's narrowest part. Nothing that moves by less
// can get from outside the part to near its middle, so after such a step an overlap still shows which side it came from.
// The collider must not be empty.
func (x *Index) SafeStep(c *Collider) float64 {
	least, _ := c.ScaleRange()
	// The extra thousandth lets this estimate win over the sides of the AABBs only if a part lies at a slant.
	width := float64(float64(c.Width)*least) * 1.001
	for p := range x.ProxiesOf(c) {
		size := x.relativeBounds(c, p).Float64().Size()
		width = min(width, size.X, size.Y)
	}
	return width / 4
}

// HasSafeStepOf is a quick test that is true only if two colliders have the same [Index.SafeStep], as bodies of one kind do.
func (c *Collider) HasSafeStepOf(o *Collider) bool {
	a, b := &c.Matrix, &o.Matrix
	return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3] && c.Width == o.Width && c.soleBounds == o.soleBounds && c.hasSoleBounds()
}
