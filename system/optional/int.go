package optional

import "math"

// Int is an int that may be unset, as the zero value is. Two are == if both are unset or hold the same number.
type Int struct {
	// n is the number, except that zero is stored as math.MinInt64, which leaves 0 to mean unset.
	// A save and the game's hash therefore cannot tell an Int from an int in which 0 stands for a default.
	n int64
}

// OfInt returns an Int that is set to n. The one value math.MinInt64 is reserved, and reads back as math.MinInt64+1.
func OfInt(n int) Int {
	if n == 0 {
		return Int{math.MinInt64}
	}
	return Int{max(int64(n), math.MinInt64+1)}
}

// IsSet reports whether i holds a number.
func (i Int) IsSet() bool { return i.n != 0 }

// Or returns the number, or fallback if i is unset.
func (i Int) Or(fallback int) int {
	switch i.n {
	case 0:
		return fallback
	case math.MinInt64:
		return 0
	}
	return int(i.n)
}

// String returns the number, or "unset".
func (i Int) String() string { return format(i.IsSet(), i.Or(0)) }

// MarshalJSON writes the number, or null.
func (i Int) MarshalJSON() ([]byte, error) { return marshalJSON(i.IsSet(), i.Or(0)) }

// UnmarshalJSON reads a number, or null.
func (i *Int) UnmarshalJSON(data []byte) error { return unmarshalJSON(data, i, OfInt) }

// MarshalBinary writes eight bytes, for gob and CBOR.
func (i Int) MarshalBinary() ([]byte, error) { return marshalBinary(i.n) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (i *Int) UnmarshalBinary(data []byte) error { return unmarshalBinary(data, &i.n, "Int") }
