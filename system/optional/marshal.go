package optional

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
)

// Float, Int and Bits share the functions in this file. Text and JSON
// hold the number that a value means, and the binary form holds its stored bits.

func format[T any](set bool, number T) string {
	if !set {
		return "unset"
	}
	return fmt.Sprint(number)
}

func marshalJSON[T any](set bool, number T) ([]byte, error) {
	if !set {
		return []byte("null"), nil
	}
	return json.Marshal(number)
}

// unmarshalJSON sets *out to of(number), or for null to the zero value. After an error *out is unchanged.
func unmarshalJSON[T, Optional any](data []byte, out *Optional, of func(T) Optional) error {
	var number *T
	if err := json.Unmarshal(data, &number); err != nil {
		return err
	}
	var result Optional
	if number != nil {
		result = of(*number)
	}
	*out = result
	return nil
}

func marshalBinary[T uint32 | int64](stored T) ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, stored)
}

// unmarshalBinary reads a little-endian word that must fill data exactly. typeName is for the error.
func unmarshalBinary[T uint32 | int64](data []byte, stored *T, typeName string) error {
	if size := binary.Size(stored); len(data) != size {
		return fmt.Errorf("an optional.%s is %d bytes, not %d", typeName, size, len(data))
	}
	_, err := binary.Decode(data, binary.LittleEndian, stored)
	return err
}
