package singleton

import (
	"errors"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
)

// Export encodes the values for a save file, with the zero ones in a list of their own. A later version
// of the game needs those too: to migrate them, and to tell them from types that this version never had.
func (s *Store) Export(enc *binary.Encoder) (nonzero, zero []binary.ColumnRef, err error) {
	for _, e := range s.sorted {
		if e.Schema.IsZero(e.value) {
			if encoded, ok := enc.EncodeZero(e.Schema.Go); ok {
				zero = append(zero, encoded)
			}
			continue
		}
		encoded, err := enc.Encode(e.Schema.Go, binary.Run{At: e.value, N: 1})
		if err != nil {
			return nil, nil, err
		}
		nonzero = append(nonzero, encoded)
	}
	return nonzero, zero, nil
}

// Import fills an empty store from the lists that [Store.Export] wrote. A zero value that the game cannot
// decode or migrate stays zero and is no error, unless that would turn one constant of an enum into another.
func (s *Store) Import(nonzero, zero []binary.ColumnRef, d *binary.Decoder) error {
	for i, encoded := range slices.Concat(nonzero, zero) {
		t, value, err := d.DecodeSingle(encoded)
		wasZero := i >= len(nonzero)
		switch {
		case err != nil && (!wasZero || errors.Is(err, binary.ErrConstant)):
			return err
		case t == nil: // the game has dropped the type
		case err != nil:
			s.entryFor(t)
		case !s.has(t):
			e := s.entryFor(t)
			e.Copy(e.value, value)
		case !wasZero:
			return binary.Mismatch("there would be two of %s", t)
		}
	}
	return nil
}
