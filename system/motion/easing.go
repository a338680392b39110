package motion

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/diorama/diorama/transform/fmath"
)

// Easing shapes a tween's progress. An In easing starts slowly, an Out one ends
// slowly, and an InOut one does both. Files name them in_quad, out_bounce and so on.
type Easing uint8

// The easings. Back and Elastic overshoot.
const (
	Linear Easing = iota
	InQuad
	OutQuad
	InOutQuad
	InCubic
	OutCubic
	InOutCubic
	InQuart
	OutQuart
	InOutQuart
	InQuint
	OutQuint
	InOutQuint
	InSine
	OutSine
	InOutSine
	InExpo
	OutExpo
	InOutExpo
	InCirc
	OutCirc
	InOutCirc
	InBack
	OutBack
	InOutBack
	InElastic
	OutElastic
	InOutElastic
	InBounce
	OutBounce
	InOutBounce
	numEasings
)

// After Linear, the constants come in threes. So easing e is variant (e-1)%3 of curve (e-1)/3.
var (
	variants   = [...]string{"in", "out", "in_out"}
	curveNames = [...]string{"quad", "cubic", "quart", "quint", "sine", "expo", "circ", "back", "elastic", "bounce"}
	// curves has the In variant of each curve. Out is its mirror image, and InOut is In for half the time and then Out.
	// In this file, a float32 or float64 conversion of a product forbids fused multiply-add, which only some processors have.
	curves = [len(curveNames)]func(t float32) float32{
		func(t float32) float32 { return t * t },
		func(t float32) float32 { return t * t * t },
		func(t float32) float32 { return t * t * t * t },
		func(t float32) float32 { return t * t * t * t * t },
		func(t float32) float32 { return 1 - fmath.Cos(t*(math.Pi/2)) },
		expo,
		func(t float32) float32 { return 1 - fmath.Sqrt(1-float32(t*t)) },
		func(t float32) float32 { return back(t, 1.70158) }, // the customary constant, which overshoots by 10%
		func(t float32) float32 { return elastic(t, 0.3) },
		bounce,
	}
)

// At returns a tween's progress when the fraction t of its time has passed:
// exactly 0 up to t = 0, and exactly 1 from t = 1. An unknown easing is Linear.
func (e Easing) At(t float32) float32 {
	switch {
	case !(t > 0): // negated to include NaN
		return 0
	case t >= 1:
		return 1
	case e == Linear || e >= numEasings:
		return t
	}
	in := curves[(e-1)/3]
	switch e { // the customary formulas give these two a larger overshoot and a longer period
	case InOutBack:
		in = func(t float32) float32 { return back(t, 1.70158*1.525) }
	case InOutElastic:
		in = func(t float32) float32 { return elastic(t, 0.45) }
	}
	switch variant := (e - 1) % 3; {
	case variant == 0: // In
		return in(t)
	case variant == 1: // Out
		return 1 - in(1-t)
	case t < 0.5: // the first half of InOut
		return in(t+t) / 2
	}
	return 1 - float32(in(2-(t+t))/2)
}

// expo is 2 to the power 10t-10. It sums a Taylor series for the power's fraction, because math.Exp2 differs between processors.
func expo(t float32) float32 {
	power := float32(10*t) - 10
	whole := math.Floor(float64(power))
	x, sum := float64((float64(power)-whole)*math.Ln2), 1.0
	for n := 9.0; n > 0; n-- {
		sum = 1 + float64(x/n*sum)
	}
	return float32(math.Ldexp(sum, int(whole)))
}

func back(t, overshoot float32) float32 { return t * t * (float32((overshoot+1)*t) - overshoot) }

func elastic(t, period float32) float32 { return expo(t) * fmath.Cos((1-t)*(2*math.Pi)/period) }

// bounce is four parabolic arcs, each half as wide as the next. The last is cut off at its peak, at t = 1.
// With time counted in elevenths, their half-widths are 0.5, 1, 2 and 4. The loop goes back from the last arc to the one that x is in.
func bounce(t float32) float32 {
	x := float32(11 * t)
	peak, half := float32(11), float32(4)
	for half > 0.5 && x < peak-half {
		peak, half = peak-float32(1.5*half), float32(half/2)
	}
	return (float32(half*half) - float32((x-peak)*(x-peak))) / 16
}

// String returns the name that files use.
func (e Easing) String() string {
	switch {
	case e == Linear:
		return "linear"
	case e >= numEasings:
		return fmt.Sprintf("Easing(%d)", uint8(e))
	}
	return variants[(e-1)%3] + "_" + curveNames[(e-1)/3]
}

// MarshalJSON writes the name, because encoding/json reads the value back through UnmarshalText and would refuse a number.
func (e Easing) MarshalJSON() ([]byte, error) { return json.Marshal(e.String()) }

// UnmarshalText reads what String returns.
func (e *Easing) UnmarshalText(text []byte) error {
	for known := range numEasings {
		if known.String() == string(text) {
			*e = known
			return nil
		}
	}
	return fmt.Errorf("an easing is linear, or in_, out_ or in_out_ and one of %s", strings.Join(curveNames[:], ", "))
}
