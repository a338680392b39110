package broadphase

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Collider is the index's record of one entity's collider or tile map. Only the [Index] writes it,
// except that the user of the index sets Filter and Width whenever it gives the collider a shape.
type Collider struct {
	ID     entity.ID    // zero in a free slot
	Matrix mgl32.Mat2x3 // from the entity's space to the world

	// soleBounds is a copy of the relativeBounds of its only proxy, which saves a move the cache miss
	// of reading that proxy. It is zero if the collider has several proxies, or is absent.
	soleBounds spatial.Rect32
	firstProxy int32 // the head of a list that Proxy.next links

	// CircleRadius is its radius in the world if it is a single circle round its origin, and is otherwise 0.
	CircleRadius float32
	// Width is the width of the collider's narrowest part, in the collider's own space.
	Width float32
	// Arm is the farthest that the core of any part reaches from its origin, in its own space. Times an angle, it bounds the arc of any point of a core.
	Arm float32
	Filter
	IsTilemap bool
	// Absent says that nothing can touch it: it has no proxies, or a scale of 0.
	Absent bool
}

// Filter is what decides, apart from geometry, whether and how two colliders interact.
type Filter struct {
	Layer, Mask    uint32
	Sensor, OneWay bool
}

// Meets reports whether the mask of each has a layer of the other.
func (f *Filter) Meets(o *Filter) bool { return f.Mask&o.Layer != 0 && o.Mask&f.Layer != 0 }

// Pose returns Matrix in the narrow phase's form.
func (c *Collider) Pose() narrowphase.Pose { return narrowphase.PoseOf(&c.Matrix) }

// Position returns the entity's origin in the world.
func (c *Collider) Position() spatial.Vec64 {
	return spatial.Vec64{X: float64(c.Matrix[4]), Y: float64(c.Matrix[5])}
}

// ScaleRange estimates the least and the greatest factor by which the collider's pose scales a length.
func (c *Collider) ScaleRange() (least, greatest float64) {
	pose := c.Pose()
	greatest = math.Sqrt(max(pose.X.Dot(pose.X), pose.Y.Dot(pose.Y)))
	return math.Abs(pose.X.Cross(pose.Y)) / greatest, greatest
}

// noProxy ends a list of proxies.
const noProxy = -1

// Proxy stands in the grid for one convex part of a collider, or for all of a tile map. Its number is its item in the grid.
// A part is everything within a radius of a core, which is a point, a segment or a polygon.
type Proxy struct {
	relativeBounds spatial.Rect32 // its AABB in the world, minus the collider's position; a translation leaves this alone
	Slot           int32          // of its collider
	next           int32          // the collider's next proxy, or noProxy
	Part           int32          // its index among the parts of the collider's shape
	radius         float32
	Core           spatial.Rect32 // its AABB in the collider's space, without the radius
	centredCircle  bool           // the core is just the collider's origin
	IsBox          bool           // the part is exactly Core, with no radius
}

// FastShare is the share of its own width that a collider must go in a tick to need a sweep. Two slower
// colliders cannot pass through each other between ticks; at most they clip a corner unnoticed.
const FastShare = 0.75

// OwnWidth is the threshold that stands for [FastShare] of each collider's own width in the world.
const OwnWidth = 0

// IsFast reports whether a path takes some point of the collider farther than threshold, which is in world
// units or is [OwnWidth]. It is false for a path that is longer than narrowphase.MaxMove or has a NaN.
func (c *Collider) IsFast(p narrowphase.Path, threshold float64) bool {
	least, greatest := c.ScaleRange()
	if threshold == OwnWidth {
		threshold = float64(float64(c.Width) * least * FastShare)
	}
	if p.Rotation != 0 { // what is left of the threshold after the arc of the point farthest from the pivot
		arm := c.Position().Sub(p.Pivot).Len() + float64(float64(c.Arm)*greatest)
		threshold -= float64(arm * math.Abs(p.Rotation))
	}
	fastByRotation := threshold < 0 && narrowphase.WorthSweeping(spatial.Vec64{X: p.Translation.Len() - threshold}, 0)
	return !c.Absent && (fastByRotation || narrowphase.WorthSweeping(p.Translation, threshold))
}

// IsSurelySlow is a cheap test, in float32 and without square roots, for a collider with no parent that has moved
// by (x, y) and rotated about its origin. If it reports true, IsFast would report false. Each limit has 1% to spare for rounding.
// A NaN fails every comparison, and so gives false. The conversions to float32 forbid fused multiply-adds, which round differently.
func (c *Collider) IsSurelySlow(x, y, rotation, threshold float32) bool {
	stepSquared := float32(x*x) + float32(y*y)
	if threshold == OwnWidth && stepSquared < float32(c.CircleRadius*c.CircleRadius)*(4*FastShare*FastShare*0.99) { // rotation does not move a circle
		return true
	}
	ax, ay, bx, by := c.Matrix[0], c.Matrix[1], c.Matrix[2], c.Matrix[3]
	scaleSquared, area := float32(ax*ax)+float32(ay*ay), float32(ax*by)-float32(ay*bx)
	if other := float32(bx*bx) + float32(by*by); other > scaleSquared {
		scaleSquared = other
	}
	if rotation != 0 {
		step := abs(x) + abs(y) + float32(float32(abs(rotation)*c.Arm)*(1+scaleSquared)*0.5) // (1 + s²) / 2 is at least s
		stepSquared = step * step
	}
	if threshold > 0 {
		return stepSquared < threshold*threshold*0.99
	}
	limit := c.Width * area * FastShare // the least scale is the area over the greatest
	return stepSquared*scaleSquared < limit*limit*0.99
}

// SlowStepSquared returns a little less than the square of the longest straight step that the collider can make without being fast.
func (c *Collider) SlowStepSquared() float32 {
	least, _ := c.ScaleRange()
	limit := float64(c.Width) * least * FastShare
	return float32(limit * limit * 0.99)
}
