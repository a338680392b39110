package fmath

import (
	"math"
	"math/bits"
)

// Sincos returns the sine and cosine of an angle in radians. Both are NaN if
// the angle is not finite.
func Sincos(radians float32) (sin, cos float32) {
	if radians*radians <= math.Pi*math.Pi/16 {
		return sincosTaylor(float64(radians))
	}
	return sincosQuadrant(reduceAngle(radians))
}

// Sin returns the sine of an angle in radians.
func Sin(radians float32) float32 {
	sin, _ := Sincos(radians)
	return sin
}

// Cos returns the cosine of an angle in radians.
func Cos(radians float32) float32 {
	_, cos := Sincos(radians)
	return cos
}

// SincosDegrees is [Sincos] for an angle in degrees. It is exact at multiples
// of 90.
func SincosDegrees(degrees float32) (sin, cos float32) {
	d := math.Mod(float64(degrees), 360)
	quarters := math.Round(d / 90)
	return sincosQuadrant(ToInt[int](quarters), (d-float64(quarters*90))*(math.Pi/180))
}

// sincosQuadrant returns the sine and cosine of a number of quarter turns plus rest, in radians.
func sincosQuadrant(quarters int, rest float64) (sin, cos float32) {
	sin, cos = sincosTaylor(rest)
	if quarters&1 != 0 {
		sin, cos = cos, -sin
	}
	if quarters&2 != 0 {
		sin, cos = -sin, -cos
	}
	return sin + 0, cos + 0 // turns -0 into 0
}

// sincosTaylor sums the Taylor series of sine and cosine. For |x| up to π/4, the
// terms left out are below a twentieth of a float32's last place.
func sincosTaylor(x float64) (sin, cos float32) {
	x2 := float64(x * x)
	x4 := float64(x2 * x2)
	s := float64(x2*(1.0/120)) - 1.0/6 + float64(x4*(float64(x2*(1.0/362880))-1.0/5040))
	c := float64(x2*(-1.0/720)) + 1.0/24 + float64(x4*(float64(x2*(-1.0/3628800))+1.0/40320))
	return float32(x + float64(x*x2*s)), float32(1 - float64(x2*0.5) + float64(x4*c))
}

// turnsPerRadian is 1/2π in binary: 64 bits before the point and 256 after.
var turnsPerRadian = [...]uint64{
	0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
}

// reduceAngle splits an angle of at least 0.5 in magnitude into quarter turns and a rest within ±π/4.
// It is Payne-Hanek range reduction, which stays accurate for huge angles.
//
// The angle is an integer mantissa times a power of two. So the leading bits of 1/2π, which would only
// give whole turns, can be skipped. The mantissa times the next 128 bits gives the fraction of a turn
// to 64 binary places.
func reduceAngle(radians float32) (quarters int, rest float64) {
	raw := math.Float32bits(radians)
	exponent := uint(raw >> 23 & 0xff)
	if exponent == 0xff {
		return 0, math.NaN()
	}
	mantissa := uint64(raw&(1<<23-1) | 1<<23)
	skip := exponent + 64 - (127 + 23)
	words, shift := turnsPerRadian[skip/64:][:3], skip%64
	high := words[0]<<shift | words[1]>>(64-shift)
	low := words[1]<<shift | words[2]>>(64-shift)
	carry, _ := bits.Mul64(mantissa, low)
	turn := mantissa*high + carry
	if radians < 0 {
		turn = -turn
	}
	// The top two bits, rounded, are the quarter turns. The other 62, read as signed, are the rest.
	return int((turn + 1<<61) >> 62), float64(int64(turn<<2)) * (math.Pi / (1 << 65))
}

// Atan2 returns the angle of the point (x, y) in radians, from -π to π. Zeros
// and infinities are treated as by [math.Atan2].
func Atan2(y, x float32) float32 { return float32(atan2(float64(y), float64(x))) }

// Acos returns the angle in radians whose cosine is x. An x beyond ±1, as the
// rounded dot product of two unit vectors can be, counts as ±1.
func Acos(x float32) float32 {
	c := float64(max(-1, min(x, 1)))
	return float32(atan2(math.Sqrt((1-c)*(1+c)), c))
}

func atan2(y, x float64) float64 {
	var angle float64
	switch ay, ax := math.Abs(y), math.Abs(x); {
	case ay == 0 && ax == 0:
	case ay == ax:
		angle = math.Pi / 4
	case ay < ax:
		angle = atan(ay / ax)
	default:
		angle = math.Pi/2 - atan(ax/ay)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atan sums the Taylor series for t from 0 to 1, around 0 or π/4, whichever
// angle is nearer.
func atan(t float64) float64 {
	var base, sum float64
	if t > math.Sqrt2-1 {
		base, t = math.Pi/4, (t-1)/(t+1)
	}
	t2 := float64(t * t)
	for _, k := range [...]float64{1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1} {
		sum = k - float64(t2*sum)
	}
	return base + float64(t*sum)
}
