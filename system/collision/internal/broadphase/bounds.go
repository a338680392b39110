package broadphase

import (
	"math"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/transform"
)

// This file keeps the proxies' AABBs in step with the colliders' poses. A proxy is the grid's entry for one convex
// part of a collider, and a part is a core (a point, a segment or a polygon) grown by a radius.
//
// This is most of the cost of a tick, so it works on single float32 values, which stay in registers, rather than on matrices.
// In a Matrix, elements 0 and 1 are the X axis, 2 and 3 the Y axis, and 4 and 5 the position. The conversions
// to float32 forbid fused multiply-adds, and each test of a range is written !(a <= b) so that a NaN fails it.
//
// A method that returns inRange reports false if the pose is not finite, or takes the collider beyond
// narrowphase.MaxCoordinate. The caller must then clear the collider's proxies.

// Move gives a collider the pose of a world transform, and marks it dirty. It does nothing if the collider has that pose already.
func (x *Index) Move(c *Collider, global *transform.GlobalTransform) (inRange bool) {
	defer x.commit(&x.own)
	return x.move(&x.own, c, global)
}

// UpdateBounds computes the AABBs of a collider that has just been given its proxies.
func (x *Index) UpdateBounds(c *Collider) (inRange bool) {
	defer x.commit(&x.own)
	return x.updateBounds(&x.own, c)
}

// MarkDirty treats a collider as if it had moved: it becomes dirty, and the next [Index.Pairs] has all its pairs.
func (x *Index) MarkDirty(c *Collider) {
	x.translate(&x.own, c, c.Matrix[4], c.Matrix[5])
	x.commit(&x.own)
}

// move is Move, but leaves its changes to the shared lists in e, for the caller to commit.
func (x *Index) move(e *edits, c *Collider, global *transform.GlobalTransform) (inRange bool) {
	ax, ay, bx, by, toX, toY := global.Matrix2d()
	m := &c.Matrix
	if xorBits(m[0], ax)|xorBits(m[1], ay)|xorBits(m[2], bx)|xorBits(m[3], by) != 0 {
		m[0], m[1], m[2], m[3], m[4], m[5] = ax, ay, bx, by, toX, toY
		return x.updateBounds(e, c)
	}
	if xorBits(m[4], toX)|xorBits(m[5], toY) == 0 {
		return true
	}
	return x.translate(e, c, toX, toY)
}

// updateBounds is the slow path of a move, for a change of rotation, scale or shape.
func (x *Index) updateBounds(e *edits, c *Collider) (inRange bool) {
	m := &c.Matrix
	axisX, axisY := spatial.Vec64{X: float64(m[0]), Y: float64(m[1])}, spatial.Vec64{X: float64(m[2]), Y: float64(m[3])}
	if i := c.ID.Index(); i < len(x.SlowStepCache) {
		x.SlowStepCache[i] = 0
	}
	c.CircleRadius, c.soleBounds = 0, spatial.Rect32{}
	c.Empty = c.firstProxy == noProxy || axisX.Cross(axisY) == 0
	for i := c.firstProxy; i != noProxy; i = x.proxies[i].next {
		p := &x.proxies[i]
		left, right, reachX := p.project(m[0], m[2])
		low, high, reachY := p.project(m[1], m[3])
		if !(reachX <= narrowphase.MaxCoordinate && reachY <= narrowphase.MaxCoordinate) {
			return false
		}
		bounds := spatial.Rect32{Min: spatial.Vec32{X: left, Y: low}, Max: spatial.Vec32{X: right, Y: high}}
		p.relativeBounds = bounds
		if c.Empty {
			x.grid.RemoveInBatch(&e.grid, i)
		} else if p.next == noProxy && i == c.firstProxy {
			c.soleBounds = bounds
			if !p.centredCircle {
				break
			}
			if scale, uniform := narrowphase.UniformScale(axisX, axisY); uniform {
				c.CircleRadius = float32(float64(p.radius) * scale)
			}
		}
	}
	return x.translate(e, c, m[4], m[5])
}

// project bounds a proxy along one axis of the world, on which the local point (x, y) lies at a*x + b*y from
// the collider's position. The bounds have a margin for rounding. The result reach is the larger
// absolute value of the two bounds, without that margin, for the range check.
func (p *Proxy) project(a, b float32) (low, high, reach float32) {
	radius := float32(float32(math.Sqrt(float64(float32(a*a)+float32(b*b)))) * p.radius)
	if !(radius >= 0x1p-20*p.radius && radius <= narrowphase.MaxCoordinate) { // the squares may have left the range of a float32
		radius = float32((abs(a) + abs(b)) * p.radius)
	}
	radius = float32(radius * 1.0001) // more than narrowphase.UniformScale and rounding can add
	if p.centredCircle {
		return -radius, radius, radius
	}
	core := &p.CoreBounds
	left, right, bottom, top := float32(a*core.Min.X), float32(a*core.Max.X), float32(b*core.Min.Y), float32(b*core.Max.Y)
	centre, half := float32((left+right+bottom+top)*0.5), float32((abs(right-left)+abs(top-bottom))*0.5)+radius
	reach = abs(centre) + half
	half += float32((abs(left) + abs(right) + abs(bottom) + abs(top)) * 0x1p-21)
	return centre - half, centre + half, reach
}

// translate is the fast path of a move, for a change of position alone.
func (x *Index) translate(e *edits, c *Collider, toX, toY float32) (inRange bool) {
	c.Matrix[4], c.Matrix[5] = toX, toY
	x.markDirty(e, c.ID)
	reach := maxMagnitude(toX, toY)
	if !(reach <= narrowphase.MaxCoordinate) {
		return false
	}
	to, margin := spatial.Vec32{X: toX, Y: toY}, float32(reach*narrowphase.Epsilon32) // for the rounding of the sums below
	if c.soleBounds.Min.X != c.soleBounds.Max.X {                                     // soleBounds is set
		x.grid.SetInBatch(&e.grid, c.firstProxy, c.soleBounds.Translate(to).Grow(margin))
		return true
	}
	for i := c.firstProxy; i != noProxy && !c.Empty; i = x.proxies[i].next {
		x.grid.SetInBatch(&e.grid, i, x.proxies[i].relativeBounds.Translate(to).Grow(margin))
	}
	return true
}

// xorBits is 0 if two numbers have the same bits. Several such tests can share one branch.
func xorBits(a, b float32) uint32 { return math.Float32bits(a) ^ math.Float32bits(b) }

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// maxMagnitude returns the greater of |a| and |b|, or NaN if either is.
func maxMagnitude(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a)<<1, math.Float32bits(b)<<1) >> 1)
}

// PoseBatch is a run of entities with their world transforms, for [Index.MoveBatch].
// It is meant to be reused, since it holds that call's buffers.
type PoseBatch struct {
	IDs     []entity.ID
	Globals []transform.GlobalTransform

	// Failed has the rows of IDs that have no collider in the index, or for which [Index.Move] would have reported false.
	Failed []int

	edits    edits
	prefetch []int32
}

// MoveBatch is [Index.Move] for each entity of a batch. It writes only to the batch and to those entities' own records, so batches of
// different entities may run in parallel. Each must then go to [Index.CommitBatch] before any other use of the index.
func (x *Index) MoveBatch(b *PoseBatch) {
	b.Failed = b.Failed[:0]
	globals := b.Globals[:len(b.IDs)]
	for row, id := range b.IDs {
		if slot, ok := x.SlotOf(id); !ok || !x.move(&b.edits, &x.colliders[slot], &globals[row]) {
			b.Failed = append(b.Failed, row)
		}
	}
}

// CommitBatch completes a MoveBatch.
func (x *Index) CommitBatch(b *PoseBatch) { x.commit(&b.edits) }

// PrefetchBatch starts to load the memory that MoveBatch will touch. That pays only in an index too large for the
// processor's cache. The batch must not be empty, and the index must have a collider.
func (x *Index) PrefetchBatch(b *PoseBatch) {
	if x.isSequential(b.IDs) {
		return
	}
	// Each array is indexed by what the one before holds, so they are fetched one after another.
	indexes := b.prefetch[:0]
	for _, id := range b.IDs {
		if id.Index() < len(x.entries) {
			indexes = append(indexes, int32(id.Index()))
		}
	}
	prefetch.Fetch(x.entries, indexes)
	for i, index := range indexes {
		indexes[i] = max(0, x.entries[index].slotPlus1-1)
	}
	prefetch.Fetch(x.colliders, indexes)
	for i, slot := range indexes {
		indexes[i] = x.colliders[slot].firstProxy
	}
	prefetch.Fetch(x.proxies, indexes)
	x.grid.Prefetch(indexes)
	b.prefetch = indexes
}

// isSequential guesses, from the first and the last, whether the records of some
// entities lie one after another. The processor then prefetches them unasked.
func (x *Index) isSequential(ids []entity.ID) bool {
	n := len(ids) - 1
	first, _ := x.SlotOf(ids[0])
	last, _ := x.SlotOf(ids[n])
	return ids[n].Index()-ids[0].Index() == n && int(last-first) == n
}
