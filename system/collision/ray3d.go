package collision

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/transform"
)

type colliders3d struct {
	ID       []entity.ID
	Global   []transform.GlobalTransform `cache:"read"`
	Collider []Collider3d                `cache:"read"`
}

// Hit3d is a [Hit] in space.
type Hit3d struct {
	ID            entity.ID
	Point, Normal mgl32.Vec3
	Distance      float32
}

// Validate returns the [ErrShape] with which the collider would fail a game, or nil.
func (c Collider3d) Validate() error {
	box := c.Size != mgl32.Vec3{}
	switch {
	case !inRange(c.Radius, c.Size[0], c.Size[1], c.Size[2], c.Offset[0], c.Offset[1], c.Offset[2]):
		return fmt.Errorf("%w: the size %v, radius %v and offset %v must be finite and within %g", ErrShape, c.Size, c.Radius, c.Offset, MaxCoordinate)
	case box && c.Radius == 0 && c.Size[0] > 0 && c.Size[1] > 0 && c.Size[2] > 0, !box && c.Radius > 0:
		return nil
	}
	return fmt.Errorf("%w: either the size %v or the radius %v must be above 0, and the other zero", ErrShape, c.Size, c.Radius)
}

func (s *Space) check3d() {
	for batch := range s.solids3d.Changed() {
		for i, id := range batch.ID {
			s.fail(id, batch.Collider[i].Validate())
		}
	}
}

// Raycast3d is [Space.Raycast] against the scene's [Collider3d] components.
// A box or a sphere is stretched and sheared exactly as its entity is. A ray
// that starts inside one hits it at once, with a Normal that points back along the ray.
func (s *Space) Raycast3d(from, to mgl32.Vec3, f Filter) (first Hit3d, found bool) {
	if !s.valid("Raycast3d", from[0], from[1], from[2], to[0], to[1], to[2]) {
		return first, false
	}
	start, limit := geom.Wide3(from), 1.0
	by := geom.Wide3(to).Sub(start)
	s.index3d.refresh(intrinsic.HandlerSerial(s.c))
	s.index3d.search(start, by, func(seat *seat3d) float64 {
		id, c, global := seat.id, &seat.collider, seat.global
		if !f.takes(id, asLayer(c.Layer), c.Sensor) {
			return limit
		}
		if global == (transform.GlobalTransform{}) { // propagation has yet to reach it
			global, _ = transform.Global(s.c.World(), id)
		}
		t, normal, ok := c.cast(global.Matrix(), start, by)
		if ok && (t < limit || t == limit && (!found || id < first.ID)) && s.index3d.cache.Has(id) {
			first = Hit3d{id, start.Add(by.Mul(t)).Narrow(), normal.Unit().Narrow(), float32(t * math.Sqrt(by.Dot(by)))}
			limit, found = t, true
		}
		return limit
	})
	return first, found
}

// cast takes the ray into the collider's space, and the normal back.
func (c *Collider3d) cast(m mgl32.Mat4, start, by geom.Vec3) (t float64, normal geom.Vec3, ok bool) {
	x, y, z := geom.Wide3(mgl32.Vec3(m[0:])), geom.Wide3(mgl32.Vec3(m[4:])), geom.Wide3(mgl32.Vec3(m[8:]))
	det := x.Dot(y.Cross(z))
	if det == 0 {
		return 0, normal, false
	}
	rowX, rowY, rowZ := y.Cross(z).Mul(1/det), z.Cross(x).Mul(1/det), x.Cross(y).Mul(1/det)
	off := start.Sub(geom.Wide3(mgl32.Vec3(m[12:])))
	p := geom.Vec3{X: rowX.Dot(off), Y: rowY.Dot(off), Z: rowZ.Dot(off)}.Sub(geom.Wide3(c.Offset))
	d := geom.Vec3{X: rowX.Dot(by), Y: rowY.Dot(by), Z: rowZ.Dot(by)}
	if c.Radius > 0 {
		t, normal, ok = geom.RaySphere(p, d, float64(c.Radius))
	} else {
		t, normal, ok = geom.RayBox(p, d, geom.Wide3(c.Size).Mul(0.5))
	}
	if normal == (geom.Vec3{}) {
		return t, by.Mul(-1), ok
	}
	return t, rowX.Mul(normal.X).Add(rowY.Mul(normal.Y)).Add(rowZ.Mul(normal.Z)), ok
}
