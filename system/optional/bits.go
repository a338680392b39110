package optional

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
)

// Bits is a mask of 32 bits that may be unset, as the zero value is. Two are == if both are unset or hold the same mask.
type Bits struct {
	// bits is the mask, except that the empty mask is stored as noBits, which leaves 0 to mean unset.
	// A save and the game's hash therefore cannot tell Bits from a uint32 in which 0 stands for a default.
	bits uint32
}

// noBits is 20 scattered bits, which no program picks on purpose.
const noBits = 0x9e3779b9

// OfBits returns Bits that are set to a mask. The one mask 0x9e3779b9 is reserved, and reads back as 0.
func OfBits(mask uint32) Bits {
	if mask == 0 {
		return Bits{noBits}
	}
	return Bits{mask}
}

// IsSet reports whether b holds a mask.
func (b Bits) IsSet() bool { return b.bits != 0 }

// Or returns the mask, or fallback if b is unset.
func (b Bits) Or(fallback uint32) uint32 {
	switch b.bits {
	case 0:
		return fallback
	case noBits:
		return 0
	}
	return b.bits
}

// String returns the number, or "unset".
func (b Bits) String() string {
	if !b.IsSet() {
		return "unset"
	}
	return strconv.FormatUint(uint64(b.Or(0)), 10)
}

// MarshalJSON writes the number, or null.
func (b Bits) MarshalJSON() ([]byte, error) {
	if !b.IsSet() {
		return []byte("null"), nil
	}
	return json.Marshal(b.Or(0))
}

// UnmarshalJSON reads a number, or null.
func (b *Bits) UnmarshalJSON(data []byte) error {
	var n *uint32
	if err := json.Unmarshal(data, &n); err != nil {
		return err
	}
	if *b = (Bits{}); n != nil {
		*b = OfBits(*n)
	}
	return nil
}

// MarshalBinary writes four bytes, for gob and CBOR.
func (b Bits) MarshalBinary() ([]byte, error) {
	return binary.LittleEndian.AppendUint32(nil, b.bits), nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (b *Bits) UnmarshalBinary(data []byte) error {
	if len(data) != 4 {
		return fmt.Errorf("an optional.Bits is 4 bytes, not %d", len(data))
	}
	b.bits = binary.LittleEndian.Uint32(data)
	return nil
}
