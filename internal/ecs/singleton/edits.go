package singleton

import (
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Edits is what some code, such as a system's Setup, did to the values that it requested from a [Store].
type Edits struct {
	// Filled has copies of the values that were zero before the code set them.
	Filled Store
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
			case e.digest() == before:
			case before == 0:
				edits.Filled.put(e)
			default:
				edits.Changed = append(edits.Changed, e.Schema.Go)
			}
		}
		s.digests = outer
		return edits
	}
}

// digest hashes the value. It is 0 only for a value that is zero, or that no save could hold.
func (e *entry) digest() uint64 {
	if e.Schema.Err != nil || e.Schema.Unhashed || e.Schema.IsZero(e.value) {
		return 0
	}
	var h schema.Hasher
	e.Schema.Hash(&h, e.value, 1)
	return h.Sum() | 1
}

// HasAny reports whether any of the types has been requested or imported.
func (s *Store) HasAny(types []reflect.Type) bool { return slices.ContainsFunc(types, s.has) }

// HasAll reports whether every type of the other store has been requested or imported in this one.
func (s *Store) HasAll(other *Store) bool {
	return !slices.ContainsFunc(other.sorted, func(e *entry) bool { return !s.has(e.Schema.Go) })
}

// Refresh replaces each of the store's values with a copy of the other store's value of that type.
func (s *Store) Refresh(other *Store) {
	for _, e := range s.sorted {
		s.put(other.entryFor(e.Schema.Go))
	}
}

// AddMissing copies the other store's values whose types have not been requested or imported in this one.
func (s *Store) AddMissing(other *Store) {
	for _, e := range other.sorted {
		if !s.has(e.Schema.Go) {
			s.put(e)
		}
	}
}
