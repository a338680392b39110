package broadphase

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// This file has the records that an [Index] keeps. A collider's shape is made of convex parts. Each part is a core (a point,
// a segment or a convex polygon) grown by a radius, so a circle is a point with a radius. Each part has a [Proxy], which holds its AABB.

// Collider is the index's record of one entity's collider or tile map. Only the [Index] writes it,
// except that the user of the index sets Filter and Width whenever it gives the collider a shape.
type Collider struct {
	ID     entity.ID    // zero in a free slot
	Matrix mgl32.Mat2x3 // from the entity's space to the world

	// soleBounds stands for the relativeBounds of the collider's only proxy, so that moving the collider
	// does not cost a cache miss on that proxy. It is zero if the collider has several proxies, or is empty.
	soleBounds spatial.Rect32
	// localRadius is the radius in its own space if the collider is a single circle centred on its origin, and is otherwise 0.
	// The relativeBounds of such a circle's proxy are not kept.
	localRadius float32

	// CircleRadius is the radius in the world if the collider is a single circle centred on its origin, and is otherwise 0.
	CircleRadius float32
	// Width is the width of the collider's narrowest part, in the collider's own space.
	Width float32
	// RotationRadius is an upper bound on the distance from the collider's origin to any point of its cores, in its own space.
	// A rotation about the origin moves such a point by at most RotationRadius times the angle in radians.
	RotationRadius float32
	Filter
	IsTilemap bool
	// Empty says that the collider has no geometry to hit, because it has no proxies or has a scale of 0. Searches do not find it.
	Empty bool

	firstProxy int32 // the head of a list that Proxy.next links
}

func (c *Collider) hasSoleBounds() bool { return c.soleBounds.Min.X != c.soleBounds.Max.X }

// PartSize returns the longer side of the AABB of a collider that has one part. It is 0 for any other.
func (c *Collider) PartSize() float64 {
	size := c.soleBounds.Size()
	return float64(spatial.Max(size.X, size.Y))
}

// Filter is what decides, apart from geometry, whether and how two colliders interact.
type Filter struct {
	Layer, Mask    uint32
	Sensor, OneWay bool
}

// Layers returns the layers and the mask in the grid's form.
func (f *Filter) Layers() spatial.Filter { return spatial.Filter{Layer: f.Layer, Mask: f.Mask} }

// LayersMatch reports whether the layers let two colliders collide: each one's Mask must include a layer of the other.
func (f *Filter) LayersMatch(o *Filter) bool { return f.Layers().Matches(o.Layers()) }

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

// Proxy is the broad phase's AABB for one convex part of a collider, or for a whole tile map.
// A proxy is identified by its index in Index.proxies, which is also its item ID in the [spatial.Grid].
type Proxy struct {
	relativeBounds spatial.Rect32 // its AABB in the world, minus the collider's position; a translation leaves this alone
	next           int32          // the collider's next proxy, or noProxy
	Part           int32          // its index among the parts of the collider's shape
	radius         float32        // by which the part's core is grown, in the collider's space
	CoreBounds     spatial.Rect32 // the AABB of the part's core, in the collider's space; it leaves out the radius
	centredCircle  bool           // the core is just the collider's origin
	IsBox          bool           // the part is exactly CoreBounds, with no radius
}
