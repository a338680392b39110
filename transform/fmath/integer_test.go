package fmath_test

import (
	"math"
	"testing"

	"github.com/diorama/diorama/transform/fmath"
)

func converts[I fmath.Integer](t *testing.T, least, greatest I) {
	t.Helper()
	for x, want := range map[float64]I{
		0: 0, 0.99: 0, -0.99: 0, 100.7: 100, math.NaN(): 0,
		math.Inf(1): greatest, 1e30: greatest, float64(greatest) + 1: greatest,
		math.Inf(-1): least, -1e30: least, float64(least) - 1: least,
	} {
		if got, narrow := fmath.ToInt[I](x), fmath.ToInt[I](float32(x)); got != want || narrow != want {
			t.Errorf("%v as a %T is %v, and from a float32 %v; want %v", x, want, got, narrow, want)
		}
	}
	for _, x := range []float64{math.Nextafter(float64(greatest), 0), math.Nextafter(float64(least), 0), float64(least) / 3} {
		if got := fmath.ToInt[I](x); float64(got) != math.Trunc(x) {
			t.Errorf("%v as a %T is %v", x, got, got)
		}
	}
}

func TestToIntTruncatesAndSaturates(t *testing.T) {
	type level int16
	converts[int8](t, math.MinInt8, math.MaxInt8)
	converts[level](t, math.MinInt16, math.MaxInt16)
	converts[int32](t, math.MinInt32, math.MaxInt32)
	converts[int64](t, math.MinInt64, math.MaxInt64)
	converts[int](t, math.MinInt, math.MaxInt)
	converts[uint8](t, 0, math.MaxUint8)
	converts[uint32](t, 0, math.MaxUint32)
	converts[uint64](t, 0, math.MaxUint64)
}
