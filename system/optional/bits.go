package optional

// Bits is a mask of 32 bits that may be unset, as the zero value is. Two are == if both are unset or hold the same mask.
type Bits struct {
	// bits is the mask, except that a mask of 0 is stored as emptyMask, which leaves 0 to mean unset.
	// A save and the game's hash therefore cannot tell Bits from a uint32 in which 0 stands for a default.
	bits uint32
}

// emptyMask is how a mask of 0 is stored. It has 20 scattered bits, which no program picks on purpose.
const emptyMask = 0x9e3779b9

// OfBits returns Bits that are set to a mask. The one mask 0x9e3779b9 is reserved, and reads back as 0.
func OfBits(mask uint32) Bits {
	if mask == 0 {
		return Bits{emptyMask}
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
	case emptyMask:
		return 0
	}
	return b.bits
}

// String returns the number, or "unset".
func (b Bits) String() string { return format(b.IsSet(), b.Or(0)) }

// MarshalJSON writes the number, or null.
func (b Bits) MarshalJSON() ([]byte, error) { return marshalJSON(b.IsSet(), b.Or(0)) }

// UnmarshalJSON reads a number, or null.
func (b *Bits) UnmarshalJSON(data []byte) error { return unmarshalJSON(data, b, OfBits) }

// MarshalBinary writes four bytes, for gob and CBOR.
func (b Bits) MarshalBinary() ([]byte, error) { return marshalBinary(b.bits) }

// UnmarshalBinary reads what MarshalBinary wrote.
func (b *Bits) UnmarshalBinary(data []byte) error { return unmarshalBinary(data, &b.bits, "Bits") }
