package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/base/ptrmap"
)

// form is what a list of values makes, given only their types. The forms of a
// home are a trie, so that a list costs one lookup for each value.
type form struct {
	next    ptrmap.Map[form] // by the type of one more value
	table   *Archetype
	columns []source // for the table's columns that are not derived, in their order
	options []source // what needs vetting, in the order given: names, parents, UUIDs and recursive components
	values  int
	err     error
	// derived is a derived component among the values, as World.Components gives one. Its value
	// is ignored. Until the component that it derives from is there too, err is its refusal.
	derived *ComponentInfo
}

// source is where among a list of values something comes from.
type source struct {
	shape
	kind   *ComponentInfo
	value  int
	offset uintptr
	inline bool // an interface holds that value itself, not its address
}

// extend returns the form with one more value, of type t.
func (w *World) extend(f *form, t reflect.Type) *form {
	if t == nil {
		return &form{err: fmt.Errorf("%w: nil", ErrComponent)}
	}
	if next := f.next.Get(ptrmap.TypeKey(t)); next != nil || f.err != nil && f.derived == nil {
		return cmp.Or(next, f)
	}
	next := &form{table: f.table, columns: slices.Clone(f.columns), options: slices.Clone(f.options), values: f.values + 1, derived: f.derived}
	whole := w.InfoOf(t)
	for _, part := range whole.parts() {
		k := part.kind
		if next.err = w.include(next, source{k.shape, k, f.values, part.offset, whole.inline}); next.err != nil {
			if whole.class == bundle {
				next.err = fmt.Errorf("field %s of %s: %w", part.name, whole.name, next.err)
			}
			next.derived = nil // no later value can mend this error
			break
		}
	}
	if d := next.derived; d != nil && !next.table.has(d) {
		next.err = d.err
	}
	f.next.Put(ptrmap.TypeKey(t), next)
	return next
}

func (w *World) include(f *form, s source) error {
	k := s.kind
	switch {
	case k.class != component:
		f.options = append(f.options, s)
		return nil
	case k.derived:
		f.derived = k
		return nil
	case k.err != nil:
		return k.err
	}
	if f.table = w.with(f.table, k); f.table == nil {
		return k.conflict()
	}
	if k.typ.Recursive {
		f.options = append(f.options, s)
	}
	if k.size > 0 {
		f.columns = slices.DeleteFunc(f.columns, func(o source) bool { return o.kind == k })
		i, _ := slices.BinarySearchFunc(f.columns, k, func(o source, k *ComponentInfo) int { return o.kind.compare(k) })
		f.columns = slices.Insert(f.columns, i, s)
	}
	return nil
}

// follow returns the form with more values.
func (w *World) follow(f *form, values []any) *form {
	for _, v := range values {
		t := reflect.TypeOf(v)
		next := f.next.Get(ptrmap.TypeKey(t))
		if next == nil {
			next = w.extend(f, t)
		}
		f = next
	}
	return f
}

// dataWord returns the address of an interface's second word.
func dataWord(v *any) *unsafe.Pointer { return &(*[2]unsafe.Pointer)(unsafe.Pointer(v))[1] }

// in returns the source's address within its value.
func (s *source) in(value *any) unsafe.Pointer {
	if s.inline {
		return unsafe.Pointer(dataWord(value))
	}
	return unsafe.Add(*dataWord(value), s.offset)
}

// options are the values among a new entity's components that are not components.
// A zero one is absent, so that a bundle may leave it out.
type options struct {
	name   string
	parent ID
	uuid   uuid.UUID
	err    error // a component is too deep
}

func (o *options) read(k *ComponentInfo, value unsafe.Pointer) {
	switch k.class {
	case nameOption:
		o.name = cmp.Or(*(*string)(value), o.name)
	case parentOption:
		o.parent = cmp.Or(*(*ID)(value), o.parent)
	case component:
		o.err = cmp.Or(o.err, k.takeable(value))
	default:
		o.uuid = cmp.Or(*(*uuid.UUID)(value), o.uuid)
	}
}

// readAll reads the options among the values of a form.
func (o *options) readAll(f *form, r *SpawnRequest) {
	for i := range f.options {
		s := &f.options[i]
		o.read(s.kind, s.in(r.value(s.value)))
	}
}

// NameAmong returns the name that some components would give a new entity.
func (w *World) NameAmong(components []any) string {
	var o options
	if !w.hub.Parallel() {
		o.readAll(w.follow(w.game.forms, components), &SpawnRequest{Components: components})
	}
	return o.name
}

// ReservedUUIDs holds the UUIDs of entities that are checked but not yet made.
type ReservedUUIDs map[uuid.UUID]struct{}

// vet checks a new entity's options. With claims, it also reserves the UUID.
func (w *World) vet(o *options, claims ReservedUUIDs) error {
	if o.err != nil {
		return o.err
	}
	if o.parent != 0 && !w.adoptive(o.parent) {
		return deadParent(o.parent)
	}
	u := o.uuid
	if u == uuid.Nil {
		return nil
	}
	if holder, taken := w.Find(u); taken {
		return fmt.Errorf("%w: %v belongs to %s", ErrUUID, u, w.Describe(holder))
	}
	if _, taken := claims[u]; taken {
		return fmt.Errorf("%w: %v is given twice", ErrUUID, u)
	}
	if claims != nil {
		claims[u] = struct{}{}
	}
	return nil
}
