package render

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
)

// Region is a rectangle of a picture. Make one with [Crop]. The zero value is unset, and stands for the whole picture.
type Region struct {
	x      int32 `save:"X"`
	y      int32 `save:"Y"`
	width  int32 `save:"Width"`
	height int32 `save:"Height"`
}

// emptyAtOrigin stands for Crop(0, 0, 0, 0), whose own bits mean unset. It borrows the bits of another empty region.
var emptyAtOrigin = Region{x: math.MinInt32}

// Crop returns a region, in pixels from the picture's top left corner. One with a width or a height of 0 shows nothing.
func Crop(x, y, width, height int32) Region {
	if x|y|width|height == 0 {
		return emptyAtOrigin
	}
	return Region{x, y, width, height}
}

// IsSet reports whether r is not the zero value.
func (r Region) IsSet() bool { return r != Region{} }

// Rect returns the numbers that were given to [Crop], or zeros if r is unset.
func (r Region) Rect() (x, y, width, height int32) {
	if r == emptyAtOrigin {
		return 0, 0, 0, 0
	}
	return r.x, r.y, r.width, r.height
}

// jsonRegion is the form in JSON of a region that is set.
type jsonRegion struct{ X, Y, Width, Height int32 }

// MarshalJSON writes an object with the keys X, Y, Width and Height, or null.
func (r Region) MarshalJSON() ([]byte, error) {
	if !r.IsSet() {
		return []byte("null"), nil
	}
	x, y, width, height := r.Rect()
	return json.Marshal(jsonRegion{x, y, width, height})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *Region) UnmarshalJSON(data []byte) error {
	var read *jsonRegion
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	if *r = (Region{}); read != nil {
		*r = Crop(read.X, read.Y, read.Width, read.Height)
	}
	return nil
}

// MarshalBinary writes 16 bytes, for gob and CBOR.
func (r Region) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []int32{r.x, r.y, r.width, r.height})
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (r *Region) UnmarshalBinary(data []byte) error {
	var fields [4]int32
	if n, err := binary.Decode(data, binary.LittleEndian, fields[:]); err != nil || n != len(data) {
		return fmt.Errorf("%w: a Region is 16 bytes, not %d", ErrInvalid, len(data))
	}
	*r = Region{fields[0], fields[1], fields[2], fields[3]}
	return nil
}
