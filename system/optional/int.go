package optional

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// Int is an int that may be unset, as the zero value is. Two are == if both are unset or hold the same number.
type Int struct {
	// n is the number, except that zero is stored as the least int64, which leaves 0 to mean unset.
	// A save and the game's hash therefore cannot tell an Int from an int in which 0 stands for a default.
	n int64
}

// OfInt returns an Int that is set to n. The least int64 becomes one more than that.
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
func (i Int) String() string {
	if !i.IsSet() {
		return "unset"
	}
	return strconv.Itoa(i.Or(0))
}

// MarshalJSON writes the number, or null.
func (i Int) MarshalJSON() ([]byte, error) {
	if !i.IsSet() {
		return []byte("null"), nil
	}
	return json.Marshal(i.Or(0))
}

// UnmarshalJSON reads a number, or null.
func (i *Int) UnmarshalJSON(data []byte) error {
	var n *int
	if err := json.Unmarshal(data, &n); err != nil {
		return err
	}
	if *i = (Int{}); n != nil {
		*i = OfInt(*n)
	}
	return nil
}

// MarshalBinary writes eight bytes, for gob and CBOR.
func (i Int) MarshalBinary() ([]byte, error) {
	return binary.LittleEndian.AppendUint64(nil, uint64(i.n)), nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (i *Int) UnmarshalBinary(data []byte) error {
	if len(data) != 8 {
		return fmt.Errorf("an optional.Int is 8 bytes, not %d", len(data))
	}
	i.n = int64(binary.LittleEndian.Uint64(data))
	return nil
}
