package transform

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/propagate/kernel/math64"
	"github.com/diorama/diorama/transform/fmath"
)

// Rotation3d is a turn in space, held as a quaternion of length 1. The zero
// value is no turn.
type Rotation3d struct {
	x, y, z float32
	w       kernel.Biased
}

// rotation3d returns the rotation of a unit quaternion. Adding 0 turns -0 into 0, so that
// equal quaternions compare equal.
func rotation3d(q mgl32.Quat) Rotation3d {
	return Rotation3d{q.V[0] + 0, q.V[1] + 0, q.V[2] + 0, kernel.Bias(q.W + 0)}
}

// Quat returns the rotation that q stands for, whatever its length; the zero
// quaternion is no turn. Quat(r.Quat()) is exactly r.
func Quat(q mgl32.Quat) Rotation3d {
	// Normalising again could move the last bit, so leave alone a length that
	// is as near to 1 as rounding each element allows.
	v, w := math64.Widen(q.V), float64(q.W)
	if math.Abs(v.Dot(v)+float64(w*w)-1) > 0x1p-23 {
		q = fmath.NormalizeQuat(q)
	}
	return rotation3d(q)
}

// AxisAngle returns the rotation about an axis of any length, anticlockwise as
// seen from the axis's tip. A zero axis gives no turn.
func AxisAngle(axis mgl32.Vec3, radians float32) Rotation3d {
	if axis == (mgl32.Vec3{}) {
		return Rotation3d{}
	}
	sin, cos := fmath.Sincos(radians / 2)
	return Quat(mgl32.Quat{W: cos, V: fmath.Mul3(fmath.Normalize3(axis), sin)})
}

// Quat returns the quaternion, of length 1.
func (r Rotation3d) Quat() mgl32.Quat { return mgl32.Quat{W: r.w.Float(), V: r.vector()} }

func (r Rotation3d) vector() mgl32.Vec3 { return mgl32.Vec3{r.x, r.y, r.z} }

// AxisAngle returns an axis of length 1 and an angle from 0 to π. With no turn,
// both are zero.
func (r Rotation3d) AxisAngle() (axis mgl32.Vec3, radians float32) {
	v, w := r.vector(), r.w.Float()
	if w < 0 {
		v, w = fmath.Mul3(v, -1), -w
	}
	return fmath.Normalize3(v), float32(2 * fmath.Atan2(fmath.Len3(v), w))
}

// Apply returns v rotated.
func (r Rotation3d) Apply(v mgl32.Vec3) mgl32.Vec3 {
	// With q the vector part and c = q × 2v, the result is v + w·c + q × c.
	c := fmath.Cross3(r.vector(), v.Add(v))
	return fmath.AddScaled3(v, c, r.w.Float()).Add(fmath.Cross3(r.vector(), c))
}

// Inverse returns the rotation that undoes r.
func (r Rotation3d) Inverse() Rotation3d { return Rotation3d{0 - r.x, 0 - r.y, 0 - r.z, r.w} }

// Mul returns the rotation that applies first, and then r. Rounding errors do
// not build up in its length, however often it is repeated.
func (r Rotation3d) Mul(first Rotation3d) Rotation3d {
	return Quat(fmath.MulQuat(r.Quat(), first.Quat()))
}

// Lerp turns from r at t = 0 to the other rotation at t = 1, the short way and
// at a constant rate.
func (r Rotation3d) Lerp(to Rotation3d, t float32) Rotation3d {
	switch {
	case t == 0 || r == to:
		return r
	case t == 1:
		return to
	}
	axis, angle := to.Mul(r.Inverse()).AxisAngle()
	return AxisAngle(axis, angle*t).Mul(r)
}

// String returns the quaternion as (x, y, z, w).
func (r Rotation3d) String() string {
	return fmt.Sprintf("(%v, %v, %v, %v)", r.x, r.y, r.z, r.w.Float())
}

// axes returns the rotation matrix of r, whose columns are the rotated axes.
func (r Rotation3d) axes() math64.Mat { return Transform3d{Rotation: r}.asRoot().linear() }

// rotationOf returns the rotation whose matrix is m.
func rotationOf(m math64.Mat) Rotation3d {
	// Each row is the quaternion (x, y, z, w) times four times one of its own
	// elements. The row of the largest element loses least to rounding.
	xy, yz, zx := m[0].Y+m[1].X, m[1].Z+m[2].Y, m[2].X+m[0].Z
	wx, wy, wz := m[1].Z-m[2].Y, m[2].X-m[0].Z, m[0].Y-m[1].X
	rows := [4][4]float64{
		{1 + m[0].X - m[1].Y - m[2].Z, xy, zx, wx},
		{xy, 1 - m[0].X + m[1].Y - m[2].Z, yz, wy},
		{zx, yz, 1 - m[0].X - m[1].Y + m[2].Z, wz},
		{wx, wy, wz, 1 + m[0].X + m[1].Y + m[2].Z},
	}
	best := 3
	for i := range 3 {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	q := rows[best]
	length := math.Copysign(2*math.Sqrt(q[best]), q[3]+0) // w is not negative
	return Quat(mgl32.Quat{W: float32(q[3] / length), V: math64.Vec{X: q[0], Y: q[1], Z: q[2]}.Div(length).Narrow()})
}
