package narrowphase

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
)

// Pose is a 2D affine transform, usually from an entity's space to the world: the images of the two axes and of the origin.
type Pose struct{ X, Y, Origin spatial.Vec64 }

// Identity returns the pose that changes nothing.
func Identity() Pose { return Pose{X: spatial.Vec64{X: 1}, Y: spatial.Vec64{Y: 1}} }

// PoseOf converts a matrix exactly.
func PoseOf(m *mgl32.Mat2x3) Pose {
	return Pose{
		X:      spatial.Vec64{X: float64(m[0]), Y: float64(m[1])},
		Y:      spatial.Vec64{X: float64(m[2]), Y: float64(m[3])},
		Origin: spatial.Vec64{X: float64(m[4]), Y: float64(m[5])},
	}
}

// Vector transforms a direction or an offset, which the origin does not affect.
func (p Pose) Vector(v spatial.Vec64) spatial.Vec64 { return p.X.Mul(v.X).Add(p.Y.Mul(v.Y)) }

// Point transforms a point.
func (p Pose) Point(v spatial.Vec64) spatial.Vec64 { return p.Vector(v).Add(p.Origin) }

// Mul returns the pose that applies inner and then p.
func (p Pose) Mul(inner Pose) Pose {
	return Pose{p.Vector(inner.X), p.Vector(inner.Y), p.Point(inner.Origin)}
}

// Determinant is negative if the pose mirrors, and 0 if it is singular, as with a scale of 0.
func (p Pose) Determinant() float64 { return p.X.Cross(p.Y) }

// InverseVector undoes Vector. The pose must not be singular.
func (p Pose) InverseVector(v spatial.Vec64) spatial.Vec64 {
	det := p.X.Cross(p.Y)
	return spatial.Vec64{X: v.Cross(p.Y) / det, Y: p.X.Cross(v) / det}
}

// InversePoint undoes Point. The pose must not be singular.
func (p Pose) InversePoint(v spatial.Vec64) spatial.Vec64 { return p.InverseVector(v.Sub(p.Origin)) }

// Inverse returns the pose that undoes p, which must not be singular.
func (p Pose) Inverse() Pose {
	return Pose{p.InverseVector(spatial.Vec64{X: 1}), p.InverseVector(spatial.Vec64{Y: 1}), p.InversePoint(spatial.Vec64{})}
}

// VectorBounds returns the AABB of what Vector makes of the points of r.
func (p Pose) VectorBounds(r spatial.Rect64) spatial.Rect64 {
	half := r.Size().Mul(0.5)
	centre, extent := p.Vector(r.Min.Add(half)), p.X.Abs().Mul(half.X).Add(p.Y.Abs().Mul(half.Y))
	return spatial.Rect64{Min: centre.Sub(extent), Max: centre.Add(extent)}
}

// UniformScale returns the scale of a pose with these axes, and whether it keeps circles round as nearly as float32 can tell.
func UniformScale(x, y spatial.Vec64) (scale float64, uniform bool) {
	xx, yy := x.Dot(x), y.Dot(y)
	return math.Sqrt(xx), math.Abs(xx-yy)+math.Abs(x.Dot(y)) <= xx*1e-5
}
