package singleton

import (
	"reflect"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Edits is what some code, such as a system's Setup, did to the values that it requested from a [Store].
// Package schedule uses it to keep a new system's initial values when it loads a save that is older than the system.
type Edits struct {
	// InitialValues holds a copy of each value that was zero before, as the code left that value.
	InitialValues Store
	// Changed lists the types of the values that were not zero before, and differ now.
	Changed []reflect.Type
}

// TrackEdits starts to record the values that [Store.Get] hands out, and returns a function
// that stops and reports how they changed. A nested call hides its requests from the outer one.
func (s *Store) TrackEdits() (stop func() Edits) {
	outer := s.digests
	s.digests = map[*entry]uint64{}
	return func() (edits Edits) {
		for e, before := range s.digests {
			switch {
			case e.digest() == before: // unchanged
			case before == 0: // the value was zero
				edits.InitialValues.put(e)
			default:
				edits.Changed = append(edits.Changed, e.Schema.Go)
			}
		}
		s.digests = outer
		return edits
	}
}

// digest hashes the value, so that TrackEdits can tell whether it has changed. The result is 0 in three cases:
//   - The type cannot be copied or saved (Schema.Err), so edits to it are never reported.
//   - The type is left out of the game's hash (Schema.Unhashed), so edits to it are never reported either.
//   - The value is the zero value of its type.
func (e *entry) digest() uint64 {
	if e.Schema.Err != nil || e.Schema.Unhashed || e.Schema.IsZero(e.value) {
		return 0
	}
	var h schema.Hasher
	e.Schema.Hash(&h, e.value, 1)
	return h.Sum() | 1 // setting a bit keeps a real hash from being 0
}
