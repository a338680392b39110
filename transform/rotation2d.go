package transform

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/transform/fmath"
)

// Rotation2d is an anticlockwise turn in the plane. The zero value is no turn.
// It holds a cosine and a sine, so it does not count whole turns.
type Rotation2d struct {
	cos kernel.Biased
	sin float32
}

// rotation2d returns the rotation with a sine and cosine. Adding 0 turns -0 into 0, so that
// equal rotations compare equal.
func rotation2d(sin, cos float32) Rotation2d { return Rotation2d{kernel.Bias(cos + 0), sin + 0} }

// Radians returns the rotation by an angle in radians.
func Radians(a float32) Rotation2d { return rotation2d(fmath.Sincos(a)) }

// Degrees returns the rotation by an angle in degrees. It is exact at multiples
// of 90.
func Degrees(a float32) Rotation2d { return rotation2d(fmath.SincosDegrees(a)) }

// Radians returns the angle, from -π to π.
func (r Rotation2d) Radians() float32 { return fmath.Atan2(r.sin, r.cos.Float()) }

// Degrees returns the angle, from -180 to 180.
func (r Rotation2d) Degrees() float32 { return float32(float64(r.Radians()) * (180 / math.Pi)) }

// Apply returns v rotated.
func (r Rotation2d) Apply(v mgl32.Vec2) mgl32.Vec2 {
	cos := r.cos.Float()
	return mgl32.Vec2{float32(cos*v[0]) - float32(r.sin*v[1]), float32(r.sin*v[0]) + float32(cos*v[1])}
}

// Inverse returns the rotation that undoes r.
func (r Rotation2d) Inverse() Rotation2d { return rotation2d(-r.sin, r.cos.Float()) }

// Mul returns the rotation by both angles. Rounding errors do not build up in
// its length, however often it is repeated.
func (r Rotation2d) Mul(by Rotation2d) Rotation2d { return r.mulSinCos(by.sin, by.cos.Float()) }

// mulSinCos is Mul for a rotation that is given by its sine and cosine.
func (r Rotation2d) mulSinCos(bySin, byCos float32) Rotation2d {
	cos := float32(r.cos.Float()*byCos) - float32(r.sin*bySin)
	sin := float32(r.cos.Float()*bySin) + float32(r.sin*byCos)
	// Renormalise. The length is so near 1 that one Newton step is as good as dividing by it.
	k := 1.5 - float32(0.5*(float32(cos*cos)+float32(sin*sin)))
	return rotation2d(float32(sin*k), float32(cos*k))
}

// Lerp turns from r at t = 0 to the other rotation at t = 1, the short way and
// at a constant rate.
func (r Rotation2d) Lerp(to Rotation2d, t float32) Rotation2d {
	switch {
	case t == 0 || r == to:
		return r
	case t == 1:
		return to
	}
	return r.Mul(Radians(to.Mul(r.Inverse()).Radians() * t))
}

// String returns the angle to six digits, such as "90°".
func (r Rotation2d) String() string { return fmt.Sprintf("%.6g°", r.Degrees()) }
