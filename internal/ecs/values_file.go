package ecs

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
)

// Export writes the values, with those that are zero in a list of their own. A later version of
// the game needs those too: to migrate them, and to tell them from types that this one never had.
func (vs *Values) Export(e *binary.Encoder) (set, zero []binary.Values, err error) {
	for _, v := range vs.sorted {
		if v.typ.IsZero(v.at) {
			if values, ok := e.EncodeZero(v.typ.Go); ok {
				zero = append(zero, values)
			}
			continue
		}
		values, err := e.Encode(v.typ.Go, binary.Run{At: v.at, N: 1})
		if err != nil {
			return nil, nil, err
		}
		set = append(set, values)
	}
	return set, zero, nil
}

// Import adds the values of a file to an empty set. A zero one that the game cannot read or migrate
// stays zero, unless that would turn a constant of an enum into another.
func (vs *Values) Import(set, zero []binary.Values, d *binary.Decoder) error {
	for i, values := range slices.Concat(set, zero) {
		t, at, err := d.DecodeSingle(values)
		isZero := i >= len(set)
		switch {
		case err != nil && (!isZero || errors.Is(err, binary.ErrConstant)):
			return err
		case t == nil:
		case err != nil:
			vs.get(t)
		case !vs.has(t):
			v := vs.get(t)
			v.move(v.at, at)
		case !isZero:
			return binary.Mismatch("there would be two of %s", t)
		}
	}
	return nil
}

// Resources returns the world's resources.
func (w *World) Resources() *Values { return &w.resources }

// Resources returns the snapshot's resources, which only a snapshot that Import made may have changed.
func (s *Snapshot) Resources() *Values { return &s.resources }
