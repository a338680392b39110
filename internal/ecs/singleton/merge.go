package singleton

import (
	"reflect"
	"slices"
)

// This file compares the types in two stores, and copies values between them. Package schedule uses it to add
// a new system's initial values to the store from a save file. A store has a type once
// [Store.Get] has requested it, or a value of it has been imported or copied in, even if that value is zero.

// HasAny reports whether any of the types has been requested or imported.
func (s *Store) HasAny(types []reflect.Type) bool { return slices.ContainsFunc(types, s.has) }

// HasAll reports whether every type of the other store has been requested or imported in this one.
func (s *Store) HasAll(other *Store) bool {
	return !slices.ContainsFunc(other.sorted, func(e *entry) bool { return !s.has(e.Schema.Go) })
}

// Refresh replaces each of the store's values with a copy of the other store's value of that type.
// If the other store lacks the type, Refresh creates a zero value there, as Get would, and copies that.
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
