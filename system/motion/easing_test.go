package motion_test

import (
	"hash/fnv"
	"math"
	"testing"

	"github.com/diorama/diorama/system/motion"
)

func outBounce(x float64) (y float64) {
	for _, arc := range []struct{ from, middle, least float64 }{{0, 0, 0}, {1, 1.5, 0.75}, {2, 2.25, 0.9375}, {2.5, 2.625, 0.984375}} {
		if d := x - arc.middle/2.75; x >= arc.from/2.75 {
			y = 7.5625*d*d + arc.least
		}
	}
	return y
}

func TestEasingsFollowTheirCustomaryFormulas(t *testing.T) {
	type curve = func(float64) float64
	power := func(n float64) curve { return func(x float64) float64 { return math.Pow(x, n) } }
	back := func(s float64) curve { return func(x float64) float64 { return (s+1)*x*x*x - s*x*x } }
	elastic := func(shift, period float64) curve {
		return func(x float64) float64 { return -math.Exp2(10*x-10) * math.Sin((10*x-shift)*2*math.Pi/period) }
	}
	wider := map[string]curve{"back": back(1.70158 * 1.525), "elastic": elastic(11.125, 4.5)}
	for name, in := range map[string]curve{
		"quad": power(2), "cubic": power(3), "quart": power(4), "quint": power(5),
		"sine": func(x float64) float64 { return 1 - math.Cos(x*math.Pi/2) },
		"expo": func(x float64) float64 { return math.Exp2(10*x - 10) },
		"circ": func(x float64) float64 { return 1 - math.Sqrt(1-x*x) },
		"back": back(1.70158), "elastic": elastic(10.75, 3),
		"bounce": func(x float64) float64 { return 1 - outBounce(1-x) },
	} {
		half := in
		if wider[name] != nil {
			half = wider[name]
		}
		for side, want := range map[string]curve{
			"in_":  in,
			"out_": func(x float64) float64 { return 1 - in(1-x) },
			"in_out_": func(x float64) float64 {
				if x < 0.5 {
					return half(2*x) / 2
				}
				return 1 - half(2-2*x)/2
			},
		} {
			var e motion.Easing
			if err := e.UnmarshalText([]byte(side + name)); err != nil || e.At(0) != 0 || e.At(1) != 1 || e.At(-1) != 0 || e.At(2) != 1 {
				t.Fatalf("%v: error %v; runs from %v to %v", e, err, e.At(0), e.At(1))
			}
			for x := 1.0 / 256; x < 1; x += 1.0 / 256 {
				if got := float64(e.At(float32(x))); !(math.Abs(got-want(x)) < 1e-5) {
					t.Fatalf("%v at %v is %v, want %v", e, x, got, want(x))
				}
			}
		}
	}
}

func TestEasingsAreNamedForTheirConstants(t *testing.T) {
	for e, want := range map[motion.Easing]string{
		motion.Linear: "linear", motion.InQuad: "in_quad", motion.OutCubic: "out_cubic", motion.InOutQuart: "in_out_quart",
		motion.InQuint: "in_quint", motion.OutSine: "out_sine", motion.InExpo: "in_expo", motion.InCirc: "in_circ",
		motion.OutBack: "out_back", motion.InElastic: "in_elastic", motion.InOutBounce: "in_out_bounce", 99: "Easing(99)",
	} {
		if e.String() != want {
			t.Errorf("%s is named %v", want, e)
		}
	}
	if new(motion.Easing).UnmarshalText([]byte("wobble")) == nil || new(motion.Repeat).UnmarshalText([]byte("twice")) == nil {
		t.Error("an unknown name was accepted")
	}
}

// The digest is that of amd64 with no fused arithmetic. Every other build must agree.
func TestEasingsGiveTheSameBitsEverywhere(t *testing.T) {
	digest := fnv.New64()
	for e := range motion.InOutBounce + 1 {
		for i := range 997 {
			bits := math.Float32bits(e.At(float32(i) / 997))
			digest.Write([]byte{byte(bits), byte(bits >> 8), byte(bits >> 16), byte(bits >> 24)})
		}
	}
	if got := digest.Sum64(); got != 0x9b8b27a624d41e9 {
		t.Errorf("the digest is %#x", got)
	}
}
