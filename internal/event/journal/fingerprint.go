package journal

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/system/optional"
)

// class says how a field behaves when an event comes back in a re-run.
type class int

const (
	identity class = iota // it says what happened, as a sound's file does, and stays the same
	entityID              // it changes if entities were spawned in another order
	volatile              // a float or a field named Tick, which changes with nearly any correction
	classes
)

// fingerprint has a hash of an event's fields of each class. It means nothing outside this process.
//
// schema.Type.Hash would not serve: it has no classes, and leaves out the fields that are tagged as unhashed.
type fingerprint [classes]uint64

func mix(hash, value uint64) uint64 {
	hash = (hash ^ value + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// plan lists the fields of a type, with nested structs and arrays flattened.
type plan struct {
	size   uintptr
	fields []field
}

type field struct {
	offset, size uintptr
	class        class
	kind         reflect.Kind // Invalid for plain bytes
	typ          reflect.Type
}

var plans sync.Map // reflect.Type to *plan

func planOf(t reflect.Type) *plan {
	if p, found := plans.Load(t); found {
		return p.(*plan)
	}
	p := &plan{size: t.Size()}
	p.add(t, 0, identity, false)
	plans.Store(t, p)
	return p
}

// add appends the fields of a value of type t at an offset. A shared value is one whose copies refer to the same memory.
func (p *plan) add(t reflect.Type, offset uintptr, c class, shared bool) {
	f := field{offset: offset, size: t.Size(), class: c, typ: t}
	switch kind := t.Kind(); {
	case f.size == 0, kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer:
		return
	case t == reflect.TypeFor[entity.ID]():
		f.class = entityID
	case t == reflect.TypeFor[optional.Float](), kind >= reflect.Float32 && kind <= reflect.Complex128:
		f.class = volatile
	case kind == reflect.Struct:
		for _, member := range schema.Fields(t) {
			memberClass := c
			if member.Name == "Tick" {
				memberClass = volatile
			}
			if !member.Blank() {
				p.add(member.Type, offset+member.Offset, memberClass, shared || member.Shared)
			}
		}
		return
	case kind == reflect.Array:
		for i := range uintptr(t.Len()) {
			p.add(t.Elem(), offset+i*t.Elem().Size(), c, shared)
		}
		return
	case kind == reflect.Pointer && shared: // as to an asset, whose address says which it is
	case kind == reflect.String, kind == reflect.Slice, kind == reflect.Map, kind == reflect.Pointer, kind == reflect.Interface:
		f.kind = kind
	}
	if n := len(p.fields); n > 0 && f.kind == reflect.Invalid {
		if last := &p.fields[n-1]; last.kind == reflect.Invalid && last.class == f.class && last.offset+last.size == offset {
			last.size += f.size
			return
		}
	}
	p.fields = append(p.fields, f)
}

// fingerprint hashes the value at an address, which must have the plan's type.
func (p *plan) fingerprint(value unsafe.Pointer) fingerprint {
	h := fingerprinter{budget: maxReferences}
	h.value(p, value)
	return h.hashes
}

// maxReferences is how many slices, maps, pointers and interfaces of one event are followed. It ends a value that contains itself.
const maxReferences = 4096

type fingerprinter struct {
	hashes        fingerprint
	budget        int
	insidePointer bool // no second pointer is followed, since it may lead to the whole game
}

func (h *fingerprinter) add(c class, value uint64) { h.hashes[c] = mix(h.hashes[c], value) }

func (h *fingerprinter) value(p *plan, value unsafe.Pointer) {
	for i := range p.fields {
		f := &p.fields[i]
		switch at := unsafe.Add(value, f.offset); {
		case f.kind == reflect.Invalid:
			h.add(f.class, xxhash.Sum64(unsafe.Slice((*byte)(at), f.size)))
		case f.kind == reflect.String:
			h.add(f.class, xxhash.Sum64String(*(*string)(at)))
		case h.budget > 0 && *(*unsafe.Pointer)(at) != nil: // the first word of each of the other kinds is nil if the value is
			h.budget--
			h.follow(reflect.NewAt(f.typ, at).Elem())
		}
	}
}

// follow hashes what a slice, map, pointer or interface refers to.
func (h *fingerprinter) follow(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		elem := planOf(v.Type().Elem())
		for i := range uintptr(v.Len()) {
			h.value(elem, unsafe.Add(v.UnsafePointer(), i*elem.size))
		}
	case kind == reflect.Map:
		var sum fingerprint // a sum does not depend on the order of the entries
		outer := h.hashes
		for entry := v.MapRange(); entry.Next(); {
			h.hashes = fingerprint{}
			h.copyOf(entry.Key())
			h.copyOf(entry.Value())
			for c := range sum {
				sum[c] += h.hashes[c]
			}
		}
		for c := range sum {
			h.hashes[c] = mix(outer[c], sum[c])
		}
	case kind == reflect.Interface:
		h.add(identity, xxhash.Sum64String(v.Elem().Type().String()))
		h.copyOf(v.Elem())
	case !h.insidePointer:
		h.insidePointer = true
		h.value(planOf(v.Type().Elem()), v.UnsafePointer())
		h.insidePointer = false
	}
}

// copyOf hashes a value that has no address.
func (h *fingerprinter) copyOf(v reflect.Value) {
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	h.value(planOf(v.Type()), copied.UnsafePointer())
}
