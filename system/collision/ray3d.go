package collision

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

// Hit3d is a [Hit] in space.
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
	s.index3d.search(start, by, func(e *entry3d) float64 {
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
