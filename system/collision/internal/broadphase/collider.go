package broadphase

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Collider is the index's record of one entity's collider or tile map. Only the [Index] writes it,
// except that its owner sets Filter and Width whenever it gives the collider a shape.
type Collider struct {
	ID     entity.ID    // zero in a free slot
	Matrix mgl32.Mat2x3 // from the entity's space to the world

	// soleBounds is a copy of the relativeBounds of its only proxy, which saves a move the cache miss
	// of reading that proxy. It is zero if the collider has several proxies, or is absent.
	soleBounds spatial.Rect32
	firstProxy int32 // the head of a list that Proxy.next links

	// CircleRadius is its radius in the world if it is a single circle round its origin, and is otherwise 0.
	CircleRadius float32
	// Width is that of its narrowest part, in its own space.
	Width float32
	// Arm is the farthest that the core of any part reaches from its origin, in its own space. A rotation moves no core faster than the end of this.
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
