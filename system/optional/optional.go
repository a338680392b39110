// Package optional has the types of a number and a vector that a struct literal may leave out,
// where leaving it out and setting it to zero mean different things:
//
//	sound.Play{File: "hit.wav"}                         // full volume
//	sound.Play{File: "hit.wav", Volume: optional.Of(0)} // silence
//
// Such a field may be taken down to zero by a slider, a tween or a formula, since every
// number means itself. Scripts, prefab files and JSON write its plain value, or null.
package optional

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
)

// Float is a float32 that may be unset, as the zero value is. Two are == if both are unset or hold the same number.
type Float struct {
	// bits are the number's own, except that zero is stored as negative zero, which leaves 0 to mean unset.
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
func (f Float) String() string {
	if !f.IsSet() {
		return "unset"
	}
	return fmt.Sprint(f.Or(0))
}

// MarshalJSON writes the number, or null.
func (f Float) MarshalJSON() ([]byte, error) {
	if !f.IsSet() {
		return []byte("null"), nil
	}
	return json.Marshal(f.Or(0))
}

// UnmarshalJSON reads a number, or null.
func (f *Float) UnmarshalJSON(data []byte) error {
	var x *float32
	if err := json.Unmarshal(data, &x); err != nil {
		return err
	}
	if *f = (Float{}); x != nil {
		*f = Of(*x)
	}
	return nil
}

// MarshalBinary writes four bytes, for gob and CBOR.
func (f Float) MarshalBinary() ([]byte, error) {
	return binary.LittleEndian.AppendUint32(nil, f.bits), nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (f *Float) UnmarshalBinary(data []byte) error {
	if len(data) != 4 {
		return fmt.Errorf("an optional.Float is 4 bytes, not %d", len(data))
	}
	f.bits = binary.LittleEndian.Uint32(data)
	return nil
}
