package broadphase

import (
	"math"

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
	return x.move(&x.own, c, global)
}

// Translate is Move for a change of position alone.
func (x *Index) Translate(c *Collider, to spatial.Vec32) (inRange bool) {
	c.Matrix[4], c.Matrix[5] = to.X, to.Y
	return x.place(&x.own, c)
}

// UpdateBounds enters a collider in the grid, after it has been given its Filter and its proxies.
func (x *Index) UpdateBounds(c *Collider) (inRange bool) {
	for p := range x.ProxiesOf(c) {
		x.grid.SetFilter(p, c.Layers())
	}
	return x.updateRelativeBounds(&x.own, c) && x.place(&x.own, c)
}

// MarkDirty treats a collider as if it had moved: it becomes dirty, and the next [Index.Pairs] has all its pairs.
func (x *Index) MarkDirty(c *Collider) { x.place(&x.own, c) }

// move is Move, but leaves its changes to the shared lists in e.
func (x *Index) move(e *edits, c *Collider, global *transform.GlobalTransform) (inRange bool) {
	ax, ay, bx, by, toX, toY := global.Matrix2d()
	m := &c.Matrix
	turned, shifted := m[0] != ax || m[1] != ay || m[2] != bx || m[3] != by, m[4] != toX || m[5] != toY
	m[0], m[1], m[2], m[3], m[4], m[5] = ax, ay, bx, by, toX, toY // even if equal, since 0 may have become -0
	if turned {
		return x.updateRelativeBounds(e, c) && x.place(e, c)
	}
	return !shifted || x.place(e, c)
}

// updateRelativeBounds follows a change of rotation, scale or shape.
func (x *Index) updateRelativeBounds(e *edits, c *Collider) (inRange bool) {
	m := &c.Matrix
	axisX, axisY := spatial.Vec64{X: float64(m[0]), Y: float64(m[1])}, spatial.Vec64{X: float64(m[2]), Y: float64(m[3])}
	c.CircleRadius, c.soleBounds = 0, spatial.Rect32{}
	c.Empty = c.firstProxy == noProxy || axisX.Cross(axisY) == 0
	if c.localRadius > 0 && !c.Empty { // a circle needs nothing from its proxy, which saves a cache miss
		width, height := projectRadius(c.localRadius, m[0], m[2]), projectRadius(c.localRadius, m[1], m[3])
		c.soleBounds = spatial.Rect32{Min: spatial.Vec32{X: -width, Y: -height}, Max: spatial.Vec32{X: width, Y: height}}
		if scale, uniform := narrowphase.UniformScale(axisX, axisY); uniform {
			c.CircleRadius = float32(float64(c.localRadius) * scale)
		}
		x.SlowSteps[c.ID.Index()] = slowStepOfCircle(c.CircleRadius)
		return width <= narrowphase.MaxCoordinate && height <= narrowphase.MaxCoordinate
	}
	x.SlowSteps[c.ID.Index()] = 0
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
			x.grid.RemoveInBatch(e.grid, i)
		} else if p.next == noProxy && i == c.firstProxy {
			c.soleBounds = bounds
		}
	}
	return true
}

// relativeBounds returns the AABB of one of a collider's proxies, minus the collider's position.
func (x *Index) relativeBounds(c *Collider, p int32) spatial.Rect32 {
	if c.localRadius > 0 || c.hasSoleBounds() {
		return c.soleBounds
	}
	return x.proxies[p].relativeBounds
}

// projectRadius is [Proxy.project] for a circle round the collider's origin, which reaches as far either way.
func projectRadius(radius, a, b float32) float32 {
	reach := float32(math.Sqrt(float64(float32(a*a)+float32(b*b)))) * radius
	if !(reach >= 0x1p-20*radius && reach <= narrowphase.MaxCoordinate) { // the squares may have left the range of a float32
		reach = (abs(a) + abs(b)) * radius
	}
	return float32(reach * 1.0001) // more than narrowphase.UniformScale and rounding can add
}

// project bounds a proxy along one axis of the world, on which the local point (x, y) lies at a*x + b*y from
// the collider's position. The bounds have a margin for rounding. The result reach is the larger
// absolute value of the two bounds, without that margin, for the range check.
func (p *Proxy) project(a, b float32) (low, high, reach float32) {
	radius := projectRadius(p.radius, a, b)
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

// place puts a collider's AABBs in the grid at its position, and marks it dirty.
func (x *Index) place(e *edits, c *Collider) (inRange bool) {
	x.markDirty(e, c.ID)
	to := spatial.Vec32{X: c.Matrix[4], Y: c.Matrix[5]}
	reach := maxMagnitude(to.X, to.Y)
	if !(reach <= narrowphase.MaxCoordinate) {
		return false
	}
	margin := float32(reach * narrowphase.Epsilon32) // for the rounding of the sums below
	if x.lists.active {
		for i := c.firstProxy; i != noProxy && !c.Empty; i = x.proxies[i].next {
			x.setBoxAmongNeighbours(i, x.relativeBounds(c, i).Translate(to).Grow(margin))
		}
		return true
	}
	if c.hasSoleBounds() {
		x.grid.SetInBatch(e.grid, c.firstProxy, c.soleBounds.Translate(to).Grow(margin))
		return true
	}
	for i := c.firstProxy; i != noProxy && !c.Empty; i = x.proxies[i].next {
		x.grid.SetInBatch(e.grid, i, x.relativeBounds(c, i).Translate(to).Grow(margin))
	}
	return true
}

func abs(v float32) float32 { return float32(math.Abs(float64(v))) }

// maxMagnitude returns the greater of |a| and |b|, or NaN if either is.
func maxMagnitude(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a)<<1, math.Float32bits(b)<<1) >> 1)
}
