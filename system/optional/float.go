package optional

import "math"

// Float is a float32 that may be unset, as the zero value is. Two are == if both are unset or hold the same number.
type Float struct {
	// bits holds the number's IEEE 754 bits, except that zero is stored as negative zero, which leaves 0 to mean unset.
	// A save and the game's hash therefore cannot tell a Float from a float32 in which 0 stands for a default.
	bits uint32
}

const (
	negativeZero = 1 << 31
	quietNaN     = 0x7fc00000
)

// Of returns a Float that is set to x.
func Of(x float32) Float {
	switch {
	case x == 0:
		return Float{negativeZero}
	case math.IsNaN(float64(x)): // processors differ in the NaNs that they make
		return Float{quietNaN}
	}
	return Float{math.Float32bits(x)}
}

// IsSet reports whether f holds a number.
func (f Float) IsSet() bool { return f.bits != 0 }

// Or returns the number, or fallback if f is unset.
func (f Float) Or(fallback float32) float32 {
	switch f.bits {
	case 0:
		return fallback
	case negativeZero:
		return 0
	}
	return math.Float32frombits(f.bits)
}

// String returns the number, or "unset".
func (f Float) String() string { return format(f.IsSet(), f.Or(0)) }

// MarshalJSON writes the number, or null.
func (f Float) MarshalJSON() ([]byte, error) { return marshalJSON(f.IsSet(), f.Or(0)) }

// UnmarshalJSON reads a number, or null.
func (f *Float) UnmarshalJSON(data []byte) error { return unmarshalJSON(data, f, Of) }

// MarshalBinary writes four bytes, for gob and CBOR.
func (f Float) MarshalBinary() ([]byte, error) { return marshalBinary(f.bits) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (f *Float) UnmarshalBinary(data []byte) error { return unmarshalBinary(data, &f.bits, "Float") }
