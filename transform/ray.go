package transform

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// Ray2d is a half-line in the plane. Direction may have any length, and
// converting a ray to another space scales it. A hit found at t in one space is
// therefore at the same t in every other, and hits on different entities can be
// compared.
type Ray2d struct{ Origin, Direction mgl32.Vec2 }

// At returns Origin plus t times Direction.
func (r Ray2d) At(t float32) mgl32.Vec2 { return fmath.AddScaled2(r.Origin, r.Direction, t) }

// HitLine returns the t at which r meets the line through point that is
// perpendicular to normal. It reports false if r is parallel or points away.
func (r Ray2d) HitLine(point, normal mgl32.Vec2) (t float32, ok bool) {
	return hitAhead(fmath.Dot2(point.Sub(r.Origin), normal) / fmath.Dot2(r.Direction, normal))
}

// Ray3d is [Ray2d] in 3D.
type Ray3d struct{ Origin, Direction mgl32.Vec3 }

// At returns Origin plus t times Direction.
func (r Ray3d) At(t float32) mgl32.Vec3 { return fmath.AddScaled3(r.Origin, r.Direction, t) }

// HitPlane returns the t at which r meets the plane through point that is
// perpendicular to normal. It reports false if r is parallel or points away.
func (r Ray3d) HitPlane(point, normal mgl32.Vec3) (t float32, ok bool) {
	return hitAhead(fmath.Dot3(point.Sub(r.Origin), normal) / fmath.Dot3(r.Direction, normal))
}

// hitAhead accepts a t that is finite and not behind the ray's origin, and turns -0 into 0.
func hitAhead(t float32) (float32, bool) {
	if t >= 0 && t <= math.MaxFloat32 {
		return t + 0, true
	}
	return 0, false
}

// RayToWorld converts a ray from the entity's space to the world's.
func (g GlobalTransform) RayToWorld(r Ray3d) Ray3d {
	return Ray3d{g.PointToWorld(r.Origin), g.DirectionToWorld(r.Direction)}
}

// RayToWorld2d is [GlobalTransform.RayToWorld] in the plane.
func (g GlobalTransform) RayToWorld2d(r Ray2d) Ray2d {
	return Ray2d{g.PointToWorld2d(r.Origin), g.DirectionToWorld2d(r.Direction)}
}

// RayToLocal converts a ray from the world's space to the entity's, where its
// shape is simple to hit. It reports false if the entity has collapsed.
func (g GlobalTransform) RayToLocal(r Ray3d) (Ray3d, bool) {
	origin, ok := g.PointToLocal(r.Origin)
	direction, _ := g.DirectionToLocal(r.Direction)
	return Ray3d{origin, direction}, ok
}

// RayToLocal2d is [GlobalTransform.RayToLocal] in the plane.
func (g GlobalTransform) RayToLocal2d(r Ray2d) (Ray2d, bool) {
	origin, ok := g.PointToLocal2d(r.Origin)
	direction, _ := g.DirectionToLocal2d(r.Direction)
	return Ray2d{origin, direction}, ok
}
