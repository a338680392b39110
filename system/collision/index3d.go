package collision

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/transform"
)

type colliders3d struct {
	ID       []entity.ID
	Global   []transform.GlobalTransform `cache:"read"`
	Collider []Collider3d                `cache:"read"`
}

// index3d is the broad phase of [Space.Raycast3d]. It projects each Collider3d, and each ray, onto a plane, and
// uses the 2D grid there. The rays bring it up to date, so a scene that casts none pays nothing. It is in no snapshot.
type index3d struct {
	cache       *system.Cache[colliders3d]
	refreshedIn uint64    // the intrinsic.HandlerSerial of the last refresh
	entries     []entry3d // by entity.ID.Index, which is also the entry's item in the grid
	grid        spatial.Grid
	// outsideGrid has the indexes of the entries that every ray must test: those
	// whose bounds are out of range, and those that propagation may have yet to reach.
	outsideGrid []int32
}

// entry3d is a copy of an entity's components.
type entry3d struct {
	id          entity.ID
	collider    Collider3d
	global      transform.GlobalTransform
	outsideGrid bool
	listed      bool // it is in index3d.outsideGrid, where it stays until the next refresh even if it need not
}

func newIndex3d(c *system.Context) *index3d {
	x := &index3d{cache: system.NewCache[colliders3d](c)}
	x.cache.OnLeave(func(id entity.ID) {
		if i := id.Index(); i < len(x.entries) && x.entries[i].id == id && !x.cache.Has(id) {
			x.grid.Remove(int32(i))
			x.entries[i] = entry3d{listed: x.entries[i].listed}
		}
	})
	return x
}

// restored empties the index. After a restore the cache yields every entity as changed, so the next refresh refills it.
func (x *index3d) restored() { *x = index3d{cache: x.cache} }

// refresh applies the changes to components, once in each handler. Outside a tick the handler's serial is 0, and it always does.
func (x *index3d) refresh(handler uint64) {
	if handler != 0 && handler == x.refreshedIn {
		return
	}
	x.refreshedIn = handler
	for batch := range x.cache.Changed() {
		for i, id := range batch.ID {
			x.update(id, &batch.Collider[i], &batch.Global[i])
		}
	}
	x.outsideGrid = slices.DeleteFunc(x.outsideGrid, func(i int32) bool {
		x.entries[i].listed = x.entries[i].outsideGrid
		return !x.entries[i].listed
	})
}

func (x *index3d) update(id entity.ID, c *Collider3d, global *transform.GlobalTransform) {
	grow.To(&x.entries, id.Index())
	i, e := int32(id.Index()), &x.entries[id.Index()]
	if e.id == id && e.collider == *c && e.global == *global {
		return
	}
	bounds := c.projectedBounds(global.Matrix())
	e.id, e.collider, e.global = id, *c, *global
	e.outsideGrid = *global == (transform.GlobalTransform{}) || !(bounds.Reach() <= MaxCoordinate)
	if !e.outsideGrid {
		x.grid.Set(i, spatial.RoundOutward(bounds))
		return
	}
	x.grid.Remove(i)
	if !e.listed {
		e.listed, x.outsideGrid = true, append(x.outsideGrid, i)
	}
}

// search visits the colliders that a ray may hit, some more than once. Each visit returns the time at which the ray ends from then on.
func (x *index3d) search(from, by narrowphase.Vec3, visit func(*entry3d) float64) {
	limit := 1.0
	for _, i := range x.outsideGrid {
		if x.entries[i].outsideGrid {
			limit = visit(&x.entries[i])
		}
	}
	ray := spatial.Sweep{Box: spatial.PointRect(project(from)), By: project(by)}
	x.grid.Sweep(ray, limit, func(i int32) float64 { return visit(&x.entries[i]) })
}

// project is an oblique projection onto the grid's plane. Things that are spread along any axis, or over any two, stay apart in it.
func project(v narrowphase.Vec3) spatial.Vec64 {
	return spatial.Vec64{X: v.X + float64(v.Y*0.25), Y: v.Z + float64(v.Y*0.75)}
}

// projectedBounds returns an AABB of the collider's projection under a world matrix, with a margin for rounding.
func (c *Collider3d) projectedBounds(m mgl32.Mat4) spatial.Rect64 {
	position := matrixColumn(&m, 3)
	centre, half := project(position), spatial.Vec64{}
	for i := range 3 {
		axis := project(matrixColumn(&m, i))
		centre = centre.Add(axis.Mul(float64(c.Offset[i])))
		half = half.Add(axis.Abs().Mul(max(math.Abs(float64(c.Size[i]))/2, float64(c.Radius))))
	}
	return spatial.Rect64{Min: centre.Sub(half), Max: centre.Add(half)}.Grow(float64(narrowphase.Epsilon32 * (position.Len() + half.Len())))
}
