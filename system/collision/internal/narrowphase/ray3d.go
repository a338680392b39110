package narrowphase

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
)

// Vec3 is a point or a direction in 3D, for raycasts against 3D colliders.
type Vec3 struct{ X, Y, Z float64 }

// FromVec3 converts a vector of the public API exactly.
func FromVec3(v mgl32.Vec3) Vec3 { return Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// Float32 rounds v to a vector of the public API, and turns -0 into 0.
func (v Vec3) Float32() mgl32.Vec3 {
	return mgl32.Vec3{float32(v.X) + 0, float32(v.Y) + 0, float32(v.Z) + 0}
}

// Add returns the sum.
func (v Vec3) Add(o Vec3) Vec3 { return Vec3{v.X + o.X, v.Y + o.Y, v.Z + o.Z} }

// Sub returns the difference.
func (v Vec3) Sub(o Vec3) Vec3 { return Vec3{v.X - o.X, v.Y - o.Y, v.Z - o.Z} }

// Mul returns v times k.
func (v Vec3) Mul(k float64) Vec3 { return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)} }

// Dot returns the dot product.
func (v Vec3) Dot(o Vec3) float64 { return float64(v.X*o.X) + float64(v.Y*o.Y) + float64(v.Z*o.Z) }

// Cross returns the cross product.
func (v Vec3) Cross(o Vec3) Vec3 {
	return Vec3{float64(v.Y*o.Z) - float64(v.Z*o.Y), float64(v.Z*o.X) - float64(v.X*o.Z), float64(v.X*o.Y) - float64(v.Y*o.X)}
}

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v normalised to length 1, or zero if v has no length.
func (v Vec3) Unit() Vec3 {
	if l := v.Len(); l > 0 {
		return Vec3{v.X / l, v.Y / l, v.Z / l}
	}
	return Vec3{}
}

// RaySphere returns the least t at which the point p + t*by is in a sphere centred on
// the origin, and a normal there of any length. For a ray that starts inside, both are zero.
func RaySphere(p, by Vec3, radius float64) (t float64, normal Vec3, ok bool) {
	square := float64(radius * radius)
	if p.Dot(p) < square {
		return 0, Vec3{}, true
	}
	aside, closing, speedSquared := p.Cross(by), -p.Dot(by), by.Dot(by)
	discriminant := float64(square*speedSquared) - aside.Dot(aside)
	if closing <= 0 || !(discriminant >= 0) {
		return 0, Vec3{}, false
	}
	t = max((closing-math.Sqrt(discriminant))/speedSquared, 0)
	return t, p.Add(by.Mul(t)), true
}

// RayBox is RaySphere for a box centred on the origin, with the given half extents.
func RayBox(p, by, half Vec3) (t float64, normal Vec3, ok bool) {
	times := spatial.Interval{To: math.MaxFloat64}
	clip := func(p, by, half float64, axis Vec3) {
		from := times.From
		if times = times.Clip(-half-p, half-p, by); times.From > from {
			normal = axis.Mul(-by)
		}
	}
	clip(p.X, by.X, half.X, Vec3{X: 1})
	clip(p.Y, by.Y, half.Y, Vec3{Y: 1})
	clip(p.Z, by.Z, half.Z, Vec3{Z: 1})
	return times.From, normal, times.From <= times.To
}
