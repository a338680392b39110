package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
	"weak"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Values holds one value of each type, at an address that never changes. A
// value that is zero and one that was never asked for are the same state.
type Values struct {
	byType ptrmap.Map[value]
	sorted []*value // by name
	// watched holds, during a Watch, the hash that each value had when it was first asked for.
	watched map[*value]uint64
}

type value struct {
	shape
	at unsafe.Pointer
	// A game's value refers to its precedent, and a snapshot's keeps that alive.
	precedent weak.Pointer[precedent]
	kept      *precedent
}

// Get returns the value of type t. Inside Parallel it fails the tick.
func (vs *Values) Get(hub *dispatch.Dispatcher, t reflect.Type) unsafe.Pointer {
	if hub.RefuseParallel() {
		return reflect.New(t).UnsafePointer()
	}
	v := vs.get(t)
	if vs.watched != nil {
		vs.noteAccess(v)
	}
	return v.at
}

func (vs *Values) has(t reflect.Type) bool { return vs.byType.Get(ptrmap.TypeKey(t)) != nil }

func (vs *Values) get(t reflect.Type) *value {
	if v := vs.byType.Get(ptrmap.TypeKey(t)); v != nil {
		return v
	}
	v := &value{shape: shapeOf(schema.Of(t)), at: reflect.New(t).UnsafePointer()}
	vs.byType.Put(ptrmap.TypeKey(t), v)
	i, _ := slices.BinarySearchFunc(vs.sorted, v, func(a, b *value) int {
		return cmp.Or(cmp.Compare(a.typ.Name, b.typ.Name), cmp.Compare(typeOrder(a.typ.Go), typeOrder(b.typ.Go)))
	})
	vs.sorted = slices.Insert(vs.sorted, i, v)
	return v
}

// Types lists the types that were asked for.
func (vs *Values) Types() []reflect.Type {
	types := make([]reflect.Type, len(vs.sorted))
	for i, v := range vs.sorted {
		types[i] = v.typ.Go
	}
	return types
}

// Zero zeroes every value.
func (vs *Values) Zero() {
	for _, v := range vs.sorted {
		v.zero(v.at, 1)
	}
}

// ZeroUnhashed zeroes the values that Hash leaves out.
func (vs *Values) ZeroUnhashed() {
	for _, v := range vs.sorted {
		if v.typ.Unhashed {
			v.zero(v.at, 1)
		}
	}
}

// Copyable returns an error if a value in use holds something that cannot be copied.
func (vs *Values) Copyable() error {
	for _, v := range vs.sorted {
		if v.typ.Err != nil && !v.typ.IsZero(v.at) {
			return fmt.Errorf("%w: %w", ErrComponent, v.typ.Err)
		}
	}
	return nil
}

// CopyFrom replaces every value with a deep copy of the other's, which must be Copyable.
func (vs *Values) CopyFrom(other *Values) {
	vs.Zero()
	for _, v := range other.sorted {
		if v.typ.Err == nil {
			v.take(vs.get(v.typ.Go).at, v.at)
		}
	}
}

// Save is CopyFrom the other way round, for a snapshot. That may share slices with others, so nothing may write through it.
func (vs *Values) Save(to *Values) {
	to.Zero()
	for _, v := range vs.sorted {
		switch {
		case v.typ.Err != nil:
		case v.typ.Deep:
			saved := to.get(v.typ.Go)
			saved.kept = v.precedentFor(&v.precedent, 1)
			v.keepAll(saved.at, v.at, saved.kept.rows, 1)
		default:
			v.take(to.get(v.typ.Go).at, v.at)
		}
	}
}

// Hash feeds the values that are not zero, other than those of an Unhashed type.
func (vs *Values) Hash(h *schema.Hasher) {
	for _, v := range vs.sorted {
		if !v.typ.Unhashed && !v.typ.IsZero(v.at) {
			h.String(v.typ.Name)
			v.typ.Hash(h, v.at, 1)
		}
	}
	h.String("")
}
