package fmath

import "unsafe"

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// ToInt converts x to the integer type I, rounding towards zero. A number past
// the range of I gives its nearest end, and NaN gives 0. Go's own conversion
// leaves those cases to the processor: int32(x) of 3e9 is the least int32 on
// amd64, and the greatest on arm64.
//
// To round another way, pass the result of math.Floor, math.Ceil or math.Round,
// which are exact on every platform.
func ToInt[I Integer, F ~float32 | ~float64](x F) I {
	least, greatest := rangeOf[I]()
	switch f := float64(x); {
	case f >= float64(greatest): // for 64 bits this is greatest+1, the first number out of range
		return greatest
	case f > float64(least):
		return I(f)
	case f <= float64(least):
		return least
	}
	return 0
}

func rangeOf[I Integer]() (least, greatest I) {
	if ^I(0) > 0 {
		return 0, ^I(0)
	}
	least = I(1) << (8*unsafe.Sizeof(least) - 1)
	return least, ^least
}
