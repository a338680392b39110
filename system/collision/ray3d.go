package collision

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// Hit3d is a [Hit] in three dimensions.
type Hit3d struct {
	ID            entity.ID
	Point, Normal mgl32.Vec3
	Distance      float32
}

// Raycast3d is [Space.Raycast] against the scene's [Collider3d] components.
// A box or a sphere is stretched and sheared exactly as its entity is. A ray
// that starts inside one hits it at once, with a Normal that points back along the ray.
func (s *Space) Raycast3d(from, to mgl32.Vec3, f Filter) (first Hit3d, found bool) {
	if !s.beginQuery("Raycast3d", from[0], from[1], from[2], to[0], to[1], to[2]) {
		return first, false
	}
	start, limit := narrowphase.FromVec3(from), 1.0
	by := narrowphase.FromVec3(to).Sub(start)
	s.index3d.refresh(intrinsic.HandlerSerial(s.sync.c))
	ray := spatial.Sweep{Box: spatial.PointRect(project(start)), By: project(by)}
	s.index3d.grid.Sweep(ray, limit, func(i int32) float64 {
		e := &s.index3d.entries[i]
		id, c, global := e.id, &e.collider, e.global
		if !f.accepts(id, c.On(), c.Sensor) {
			return limit
		}
		if global == (transform.GlobalTransform{}) { // propagation has yet to reach it
			global, _ = transform.Global(s.sync.c.World(), id)
		}
		t, normal, ok := c.raycast(global.Matrix(), start, by)
		if ok && (t < limit || t == limit && (!found || id < first.ID)) && s.index3d.cache.Has(id) {
			first = Hit3d{id, start.Add(by.Mul(t)).Float32(), normal.Unit().Float32(), float32(t * by.Len())}
			limit, found = t, true
		}
		return limit
	})
	return first, found
}

// matrixColumn returns a world matrix's X, Y or Z axis, for i from 0 to 2, or its position for 3.
func matrixColumn(m *mgl32.Mat4, i int) narrowphase.Vec3 {
	return narrowphase.FromVec3(mgl32.Vec3(m[4*i:]))
}

// raycast returns the time at which a ray in the world hits the collider under a world matrix, and a normal there of any length.
// It takes the ray into the collider's space by the matrix's inverse, and brings the normal back by that inverse's transpose.
func (c *Collider3d) raycast(m mgl32.Mat4, start, by narrowphase.Vec3) (t float64, normal narrowphase.Vec3, ok bool) {
	x, y, z := matrixColumn(&m, 0), matrixColumn(&m, 1), matrixColumn(&m, 2)
	det := x.Dot(y.Cross(z))
	if det == 0 {
		return 0, normal, false
	}
	rowX, rowY, rowZ := y.Cross(z).Mul(1/det), z.Cross(x).Mul(1/det), x.Cross(y).Mul(1/det) // of the inverse
	offset := start.Sub(matrixColumn(&m, 3))
	localStart := narrowphase.Vec3{X: rowX.Dot(offset), Y: rowY.Dot(offset), Z: rowZ.Dot(offset)}.Sub(narrowphase.FromVec3(c.Offset))
	localBy := narrowphase.Vec3{X: rowX.Dot(by), Y: rowY.Dot(by), Z: rowZ.Dot(by)}
	if c.Radius > 0 {
		t, normal, ok = narrowphase.RaySphere(localStart, localBy, float64(c.Radius))
	} else {
		t, normal, ok = narrowphase.RayBox(localStart, localBy, narrowphase.FromVec3(c.Size).Mul(0.5))
	}
	if normal == (narrowphase.Vec3{}) { // the ray starts inside
		return t, by.Mul(-1), ok
	}
	return t, rowX.Mul(normal.X).Add(rowY.Mul(normal.Y)).Add(rowZ.Mul(normal.Z)), ok
}

// colliders3d is the cache type of the entities that a 3D ray can hit.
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
}

// entry3d is a copy of an entity's components.
type entry3d struct {
	id       entity.ID
	collider Collider3d
	global   transform.GlobalTransform
}

func newIndex3d(c *system.Context) *index3d {
	x := &index3d{cache: system.NewCache[colliders3d](c)}
	x.cache.OnLeave(x.onLeave)
	return x
}

func (x *index3d) onLeave(id entity.ID) {
	if i := id.Index(); i < len(x.entries) && x.entries[i].id == id && !x.cache.Has(id) {
		x.grid.Remove(int32(i))
		x.entries[i] = entry3d{}
	}
}

// afterRestore drops the colliders that a restore has taken away. If the cache cannot say which those are,
// it empties the index: the cache then yields every entity as changed, so the next refresh refills it.
func (x *index3d) afterRestore() {
	if x.refreshedIn = 0; !x.cache.DiffRestore(x.onLeave) {
		*x = index3d{cache: x.cache}
	}
}

// refresh applies the changes to components, once in each handler. Outside a tick the handler's serial is 0, and every call refreshes.
func (x *index3d) refresh(handler uint64) {
	if handler != 0 && handler == x.refreshedIn {
		return
	}
	x.refreshedIn = handler
	for batch := range x.cache.Changed() {
		for i, id := range batch.ID {
			grow.To(&x.entries, id.Index())
			if entry := (entry3d{id, batch.Collider[i], batch.Global[i]}); entry != x.entries[id.Index()] {
				x.entries[id.Index()] = entry
				x.grid.Set(int32(id.Index()), spatial.RoundOutward(entry.gridBounds()))
			}
		}
	}
}

// project is an oblique projection onto the grid's plane. Things that are spread along any axis, or over any two, stay apart in it.
func project(v narrowphase.Vec3) spatial.Vec64 {
	return spatial.Vec64{X: v.X + float64(v.Y*0.25), Y: v.Z + float64(v.Y*0.75)}
}

// gridBounds returns an AABB of the collider's projection, with a margin for rounding.
func (e *entry3d) gridBounds() spatial.Rect64 {
	c, m := &e.collider, e.global.Matrix()
	position := matrixColumn(&m, 3)
	centre, half := project(position), spatial.Vec64{}
	for i := range 3 {
		axis := project(matrixColumn(&m, i))
		centre = centre.Add(axis.Mul(float64(c.Offset[i])))
		half = half.Add(axis.Abs().Mul(max(math.Abs(float64(c.Size[i]))/2, float64(c.Radius))))
	}
	bounds := spatial.Rect64{Min: centre.Sub(half), Max: centre.Add(half)}.Grow(float64(narrowphase.Epsilon32 * (position.Len() + half.Len())))
	// Every ray must test a collider that propagation may have yet to reach, or whose bounds are out of range or NaN.
	if e.global == (transform.GlobalTransform{}) || !(bounds.MaxAbsCoordinate() <= MaxCoordinate) {
		return spatial.Rect64{}.Grow(2 * MaxCoordinate) // this holds the projection of any ray
	}
	return bounds
}
