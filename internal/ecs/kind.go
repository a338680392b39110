package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/codec/schema"
)

// class says what a value of some type means among the components of a new entity.
type class uint8

const (
	tag class = iota // no value: a mark in a table's key
	component
	bundle
	nameOption
	parentOption
	uuidOption
)

// ComponentInfo is what one world knows of a type, or of a tag.
type ComponentInfo struct {
	slots []slot // by page; absent or zero where the page lacks this component
	shape
	class  class
	watch  DirtyLevel
	inline bool  // an interface holds the value itself, not its address
	err    error // why it cannot be set as a component

	name string
	key  uint64 // a hash of the full name: the same in every process
	seq  uint64 // tells apart two types of one name

	implies, excludes *ComponentInfo
	derived           bool
	private           bool    // Components leaves it out
	fields            []field // of a bundle, flattened

	scratch scratch
	trial   unsafe.Pointer // room for one value, for takeable

	wroteAt   uint64    // the latest stamp of any of its pages or rows
	askedAt   uint64    // the epoch in which a query last asked what changed in it, or 0
	histories []history // by page

	home    *Home             // of a scene's tag
	role    *SystemMembership // of a system's tag
	tables  []*Archetype      // those with this tag, except the wide ones that are not listed
	queries []*Query
}

type slot struct {
	base  unsafe.Pointer
	stamp uint64 // the epoch of the last write
}

type field struct {
	kind   *ComponentInfo
	offset uintptr
	name   string
}

func (k *ComponentInfo) String() string { return k.name }

func (k *ComponentInfo) compare(o *ComponentInfo) int {
	if k.key != o.key {
		return cmp.Compare(k.key, o.key)
	}
	return cmp.Compare(k.seq, o.seq)
}

func (w *World) newKind(name string) *ComponentInfo {
	w.created++
	return &ComponentInfo{name: name, key: xxhash.Sum64String(name), seq: w.created}
}

// InfoOf returns the kind for t.
func (w *World) InfoOf(t reflect.Type) *ComponentInfo {
	if k := w.kinds.Get(ptrmap.TypeKey(t)); k != nil {
		return k
	}
	return w.learn(t)
}

func (w *World) learn(t reflect.Type) *ComponentInfo {
	if w.hub.Parallel() {
		return &ComponentInfo{name: t.String(), err: w.refuse()}
	}
	typ := schema.Of(t)
	k := w.newKind(typ.Name)
	k.name, k.shape, k.class = t.String(), shapeOf(typ), component
	k.seq, k.private = typeOrder(t), hasField(t, w.vocabulary.Private)
	if t.Kind() != reflect.Interface {
		zero := reflect.Zero(t).Interface()
		k.inline = *dataWord(&zero) == nil
	}
	switch v := w.vocabulary; {
	case t == v.Name:
		k.class = nameOption
	case t == v.ChildOf:
		k.class = parentOption
	case t == reflect.TypeFor[uuid.UUID]():
		k.class = uuidOption
	case embeds(t, v.Bundle):
		k.class = bundle
		k.fields = w.flatten(t)
	case t == v.ID:
		k.err = fmt.Errorf("%w: an entity.ID is not a component; to give a parent, use entity.ChildOf", ErrComponent)
	case t == reflect.TypeFor[string]():
		k.err = fmt.Errorf("%w: a string is not a component; to give a name, use entity.Name", ErrComponent)
	case t.Kind() == reflect.Pointer:
		k.err = fmt.Errorf("%w: %s is a pointer; pass the value", ErrComponent, t)
	case typ.Err != nil && schema.IsArgumentList(t):
		k.err = fmt.Errorf("%w: %w", ErrComponent, schema.ErrMissingDots)
	case typ.Err != nil:
		k.err = fmt.Errorf("%w: %w", ErrComponent, typ.Err)
	}
	if k.class == bundle {
		k.err = fmt.Errorf("%w: %s is a bundle; give it to a new entity, or to World.Insert", ErrComponent, t)
	} else if k.class != component {
		k.err = fmt.Errorf("%w: %s is not a component; it can be given only to a new entity", ErrComponent, t)
	}
	w.kinds.Put(ptrmap.TypeKey(t), k)
	w.kindList = append(w.kindList, k)
	return k
}

func embeds(t, marker reflect.Type) bool {
	if t.Kind() != reflect.Struct || t == marker {
		return t == marker
	}
	for f := range t.Fields() {
		if f.Anonymous && embeds(f.Type, marker) {
			return true
		}
	}
	return false
}

func hasField(t, marker reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Type == marker {
				return true
			}
		}
	}
	return false
}

func (w *World) flatten(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		for _, inner := range w.InfoOf(f.Type).parts() {
			fields = append(fields, field{inner.kind, f.Offset + inner.offset, cmp.Or(inner.name, f.Name)})
		}
	}
	return fields
}

// parts lists what a value of this kind gives a new entity.
func (k *ComponentInfo) parts() []field {
	if k.class == bundle {
		return k.fields
	}
	return []field{{kind: k}}
}

// Derive makes one component come and go with any of the sources, of which an
// entity can have only one.
func Derive(derived *ComponentInfo, sources [2]*ComponentInfo) {
	derived.derived = true
	derived.err = fmt.Errorf("%w: %s is derived; it comes and goes with %s or %s",
		ErrComponent, derived.name, sources[0].name, sources[1].name)
	for i, k := range sources {
		k.implies, k.excludes = derived, sources[1-i]
	}
}

// Readable returns an error unless entities can hold the kind.
func (k *ComponentInfo) Readable() error {
	if k.derived {
		return nil
	}
	return k.err
}

// takeable returns an error if take would find a value too deep. It is needed only for recursive types.
func (k *ComponentInfo) takeable(src unsafe.Pointer) error {
	if k.trial == nil {
		k.trial = k.allocate(1)
	}
	k.move(k.trial, src)
	defer k.forget(k.trial, 1)
	if err := k.typ.TryDetach(k.trial); err != nil {
		return fmt.Errorf("%w: %w", ErrComponent, err)
	}
	return nil
}

// Observed reports whether any query has asked what changed in this kind.
func (k *ComponentInfo) Observed() bool { return k.askedAt != 0 }

// Column returns the start of the kind's column in a page, or nil.
func (k *ComponentInfo) Column(page uint32) unsafe.Pointer {
	if int(page) < len(k.slots) {
		return k.slots[page].base
	}
	return nil
}

// At returns the address of the kind's value at a location, or nil.
func (k *ComponentInfo) At(loc uint32) unsafe.Pointer {
	if base := k.Column(loc >> RowBits); base != nil {
		return k.row(base, loc&rowMask)
	}
	return nil
}

// typeOrder tells apart types of one name, as in two functions, the same way on every run of a program.
func typeOrder(t reflect.Type) uint64 { return uint64(uintptr(ptrmap.TypeKey(t))) }
