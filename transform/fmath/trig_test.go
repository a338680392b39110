package fmath_test

import (
	"math"
	"testing"

	"github.com/diorama/diorama/transform/fmath"
)

// everyScale yields floats of both signs, spread over every exponent.
func everyScale(yield func(float32) bool) {
	for bits := uint32(0); bits < 0x7f800000; bits += 20011 {
		if f := math.Float32frombits(bits); !yield(f) || !yield(-f) {
			return
		}
	}
}

// withinUlp reports whether got is less than a float32's last place from want.
func withinUlp(got float32, want float64) bool {
	size := float32(math.Abs(want))
	ulp := float64(math.Nextafter32(size, math.MaxFloat32) - size)
	return math.Abs(float64(got)-want) < ulp || math.IsNaN(float64(got)) && math.IsNaN(want)
}

func TestSincosIsWithinAnUlp(t *testing.T) {
	check := func(x float32) {
		sin, cos := math.Sincos(float64(x))
		if !withinUlp(fmath.Sin(x), sin) || !withinUlp(fmath.Cos(x), cos) {
			t.Fatalf("at %v: got %v and %v, want %v and %v", x, fmath.Sin(x), fmath.Cos(x), sin, cos)
		}
	}
	for x := range everyScale {
		check(x)
	}
	for eighth := range 10_000 {
		check(float32(float64(eighth) * math.Pi / 4))
	}
	check(float32(math.Inf(1)))
	check(float32(math.NaN()))
}

func TestSincosDegrees(t *testing.T) {
	quarters := [4][2]float32{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}
	for degrees := -1000; degrees <= 1000; degrees++ {
		sin, cos := fmath.SincosDegrees(float32(degrees))
		wantSin, wantCos := math.Sincos(float64(degrees) * math.Pi / 180)
		ok := withinUlp(sin, wantSin) && withinUlp(cos, wantCos)
		if degrees%90 == 0 {
			ok = [2]float32{sin, cos} == quarters[degrees/90&3]
		}
		if !ok {
			t.Errorf("at %d°: got %v and %v", degrees, sin, cos)
		}
	}
	if sin, cos := fmath.SincosDegrees(360 << 80); sin != 0 || cos != 1 {
		t.Errorf("after many whole turns: got %v and %v", sin, cos)
	}
}

func TestAtan2IsWithinAnUlp(t *testing.T) {
	check := func(y, x float32) {
		if got, want := fmath.Atan2(y, x), math.Atan2(float64(y), float64(x)); !withinUlp(got, want) {
			t.Fatalf("at (%v, %v): got %v, want %v", x, y, got, want)
		}
	}
	for y := range everyScale {
		check(y, 1.7)
		check(y, -0.3)
	}
	special := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, y := range special {
		for _, x := range special {
			check(float32(y), float32(x))
		}
	}
}

func TestAcosIsWithinAnUlpAndClamps(t *testing.T) {
	for x := range everyScale {
		for _, x := range []float32{x, 1 - x} {
			if got, want := fmath.Acos(x), math.Acos(float64(max(-1, min(x, 1)))); !withinUlp(got, want) {
				t.Fatalf("at %v: got %v, want %v", x, got, want)
			}
		}
	}
}

func BenchmarkSincos(b *testing.B) {
	for name, angle := range map[string]float32{"small": 0.03, "large": 1000} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fmath.Sincos(angle)
			}
		})
	}
}
