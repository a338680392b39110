package store

import (
	"errors"
	"slices"

	packed "github.com/diorama/diorama/internal/column"
)

// Export writes the values, with those that are zero in a list of their own. A later version of
// the game needs those too: to migrate them, and to tell them from types that this one never had.
func (vs *Values) Export(e *packed.Encoder) (set, zero []packed.Values, err error) {
	for _, v := range vs.sorted {
		if v.typ.IsZero(v.at) {
			if values, ok := e.EncodeZero(v.typ.Go); ok {
				zero = append(zero, values)
			}
			continue
		}
		values, err := e.Encode(v.typ.Go, packed.Run{At: v.at, N: 1})
		if err != nil {
			return nil, nil, err
		}
		set = append(set, values)
	}
	return set, zero, nil
}

// Import adds the values of a file to an empty set. A zero one that the game cannot read or migrate
// stays zero, unless that would turn a constant of an enum into another.
func (vs *Values) Import(set, zero []packed.Values, d *packed.Decoder) error {
	for i, values := range slices.Concat(set, zero) {
		t, at, err := d.One(values)
		isZero := i >= len(set)
		switch {
		case err != nil && (!isZero || errors.Is(err, packed.ErrConstant)):
			return err
		case t == nil:
		case err != nil:
			vs.get(t)
		case !vs.has(t):
			v := vs.get(t)
			v.move(v.at, at)
		case !isZero:
			return packed.Mismatch("there would be two of %s", t)
		}
	}
	return nil
}

// WatchZeros returns a function that copies the values that are zero now, or not yet asked for, and are not zero then.
func (vs *Values) WatchZeros() (filled func() Values) {
	inUse := slices.DeleteFunc(slices.Clone(vs.sorted), func(v *value) bool { return v.typ.IsZero(v.at) })
	return func() (copies Values) {
		for _, v := range vs.sorted {
			if v.typ.Err == nil && !slices.Contains(inUse, v) && !v.typ.IsZero(v.at) {
				v.take(copies.get(v.typ.Go).at, v.at)
			}
		}
		return copies
	}
}

// Refresh replaces each value with a copy of the other's of that type.
func (vs *Values) Refresh(other *Values) {
	for _, v := range vs.sorted {
		v.take(v.at, other.get(v.typ.Go).at)
	}
}

// HasAll reports whether each of the other's types has been asked for or imported.
func (vs *Values) HasAll(other *Values) bool {
	return !slices.ContainsFunc(other.sorted, func(v *value) bool { return !vs.has(v.typ.Go) })
}

// AddMissing copies those of the other's values whose types have not been asked for or imported.
func (vs *Values) AddMissing(other *Values) {
	for _, v := range other.sorted {
		if !vs.has(v.typ.Go) {
			v.take(vs.get(v.typ.Go).at, v.at)
		}
	}
}

// Resources returns the world's resources.
func (w *World) Resources() *Values { return &w.resources }

// Resources returns the snapshot's resources, which only a snapshot that Import made may have changed.
func (s *Snapshot) Resources() *Values { return &s.resources }
