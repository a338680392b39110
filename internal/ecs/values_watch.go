package ecs

import (
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
)

// This file finds out what a system's Setup does to resources or to a scene's state, so that a load can keep it.

// Edits is what some code did to the values that it asked for.
type Edits struct {
	// Filled has copies of those that were zero before.
	Filled Values
	// Changed lists the types of the others that it changed.
	Changed []reflect.Type
}

// TrackEdits starts to note which values are asked for, and returns a function that stops.
func (vs *Values) TrackEdits() (stop func() Edits) {
	outer := vs.watched
	vs.watched = map[*value]uint64{}
	return func() (edits Edits) {
		for v, before := range vs.watched {
			switch {
			case v.digest() == before:
			case before == 0:
				v.take(edits.Filled.get(v.typ.Go).at, v.at)
			default:
				edits.Changed = append(edits.Changed, v.typ.Go)
			}
		}
		vs.watched = outer
		return edits
	}
}

func (vs *Values) noteAccess(v *value) {
	if _, seen := vs.watched[v]; !seen {
		vs.watched[v] = v.digest()
	}
}

// digest is 0 for a value that is zero, or that no save could hold.
func (v *value) digest() uint64 {
	if v.typ.Err != nil || v.typ.Unhashed || v.typ.IsZero(v.at) {
		return 0
	}
	var h schema.Hasher
	v.typ.Hash(&h, v.at, 1)
	return h.Sum() | 1
}

// HasAny reports whether any of some types has been asked for or imported.
func (vs *Values) HasAny(types []reflect.Type) bool { return slices.ContainsFunc(types, vs.has) }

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
