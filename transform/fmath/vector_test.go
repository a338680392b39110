package fmath_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/transform/fmath"
)

func TestProductsAgreeWithMathgl(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		f := rapid.SliceOfN(rapid.Float32Range(-4, 4), 8, 8).Draw(t, "floats")
		a, b, k := mgl32.Vec3(f), mgl32.Vec3(f[3:]), f[6]
		a2, b2 := a.Vec2(), b.Vec2()
		p, q := mgl32.Quat{W: k, V: a}, mgl32.Quat{W: f[7], V: b}
		for name, pair := range map[string][2]mgl32.Vec3{
			"Mul2":       {fmath.Mul2(a2, k).Vec3(0), a2.Mul(k).Vec3(0)},
			"Mul3":       {fmath.Mul3(a, k), a.Mul(k)},
			"AddScaled2": {fmath.AddScaled2(a2, b2, k).Vec3(0), a2.Add(b2.Mul(k)).Vec3(0)},
			"AddScaled3": {fmath.AddScaled3(a, b, k), a.Add(b.Mul(k))},
			"Lerp2":      {fmath.Lerp2(a2, b2, k).Vec3(0), a2.Mul(1 - k).Add(b2.Mul(k)).Vec3(0)},
			"Lerp3":      {fmath.Lerp3(a, b, k), a.Mul(1 - k).Add(b.Mul(k))},
			"Dot":        {{fmath.Dot2(a2, b2), fmath.Dot3(a, b)}, {a2.Dot(b2), a.Dot(b)}},
			"Len":        {{fmath.Len2(a2), fmath.Len3(a), fmath.Sqrt(a.Dot(a))}, {a2.Len(), a.Len(), a.Len()}},
			"Cross2":     {{fmath.Cross2(a2, b2)}, {a.Cross(b).Z()}},
			"Cross3":     {fmath.Cross3(a, b), a.Cross(b)},
			"MulQuat V":  {fmath.MulQuat(p, q).V, p.Mul(q).V},
			"MulQuat W":  {{fmath.MulQuat(p, q).W}, {p.Mul(q).W}},
		} {
			if !(pair[0].Sub(pair[1]).Len() < 1e-4) {
				t.Fatalf("%s: got %v, want %v", name, pair[0], pair[1])
			}
		}
	})
}

func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	// The square of x is 1 + 2⁻¹¹ + 2⁻²⁴, and rounding drops the last term.
	for _, x := range slices.Clone([]float32{1 + 0x1p-12}) {
		const square = 1 + 0x1p-11
		for name, got := range map[string]float32{
			"AddScaled2": fmath.AddScaled2(mgl32.Vec2{-square}, mgl32.Vec2{x}, x)[0],
			"Mul3":       fmath.Mul3(mgl32.Vec3{x}, x).Sub(mgl32.Vec3{square})[0],
			"Dot3":       fmath.Dot3(mgl32.Vec3{x, x}, mgl32.Vec3{x, -x}),
			"Cross2":     fmath.Cross2(mgl32.Vec2{x, x}, mgl32.Vec2{x, x}),
		} {
			if got != 0 {
				t.Errorf("%s left %v", name, got)
			}
		}
	}
}

func TestLengthsOfAnySize(t *testing.T) {
	for _, unit := range []float32{math.SmallestNonzeroFloat32, 1, 0x1p120} {
		v := mgl32.Vec3{3 * unit, 4 * unit}
		want := mgl32.Vec3{0.6, 0.8}
		if fmath.Len2(v.Vec2()) != 5*unit || fmath.Len3(v) != 5*unit {
			t.Errorf("the length of %v is %v", v, fmath.Len3(v))
		}
		if fmath.Normalize2(v.Vec2()) != want.Vec2() || fmath.Normalize3(v) != want ||
			fmath.NormalizeQuat(mgl32.Quat{V: v}) != (mgl32.Quat{V: want}) {
			t.Errorf("%v does not normalise to %v", v, want)
		}
	}
}

func TestLerpEndsExactly(t *testing.T) {
	const a, b float32 = 1e8, 0.1
	if start, end := fmath.Lerp(a, b, 0), fmath.Lerp(a, b, 1); start != a || end != b {
		t.Errorf("runs from %v to %v", start, end)
	}
}

func Example() {
	position, target := mgl32.Vec2{0, 0}, mgl32.Vec2{30, 40}
	heading := fmath.Normalize2(target.Sub(position))
	fmt.Println(fmath.AddScaled2(position, heading, 5))
	// Output: [3 4]
}

func Example_zero() {
	fmt.Println(fmath.Normalize2(mgl32.Vec2{}), fmath.Normalize3(mgl32.Vec3{}), fmath.NormalizeQuat(mgl32.Quat{}))
	// Output: [0 0] [0 0 0] {1 [0 0 0]}
}
