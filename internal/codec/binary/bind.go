package binary

import (
	"errors"
	"reflect"
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
)

// binding maps a stored type (a file's description of a type, as it was when saved) onto a Go type, which may have
// gained, lost, reordered or widened fields since. The binder makes it, and the filler (fill.go) copies values by it.
type binding struct {
	*layout // of the Go type

	fields    []fieldBinding // of a struct: one for each stored field, in the file's order
	key, elem *binding       // of a map's keys, and of the elements of an array, slice, map or pointer

	// If migration (a conversion given to save.Migrate) is not nil, the values are
	// first read as its From type, using the binding in the field old, and then converted.
	migration *Migration
	old       *binding

	// renumbered is for an enum whose constants have new numbers. If the file has Red as 1 and the game's 1 is
	// now Green, it maps 1 to "Red", and the value is loaded by that name. Unchanged numbers are not listed.
	renumbered map[uint64]string

	err error // why the stored type cannot be read as the Go type
}

// fieldBinding says where one stored field goes. Its binding is nil if the field is dropped.
type fieldBinding struct {
	*binding
	offset uintptr // of the field in the Go struct
}

// bindingKey is a stored type, by its index, and the Go type that it is to be read as.
type bindingKey struct {
	typeIndex   int
	goType      reflect.Type
	noMigration bool // match the fields directly, even if a migration leads to goType
}

// binder makes the bindings for one file, when [Decoder.Decode] first meets each pair of types.
type binder struct {
	*budget              // the load's memory limit, which each new binding counts against
	types   []StoredType // the file's types; a typeIndex is an index in this list
	changes *TypeChanges
	// bindings caches the results. A binding is entered before its fields and elements are bound,
	// so that a type which contains itself finds its own unfinished binding, and the recursion ends.
	bindings map[bindingKey]*binding
	order    []bindingKey // the keys of bindings, in the order in which they were entered
}

// bind returns the binding that reads the stored type at typeIndex as t.
func (bd *binder) bind(typeIndex int, t reflect.Type) (*binding, error) {
	return bd.bindKey(bindingKey{typeIndex, t, false})
}

// mismatches reports whether a stored type cannot be read as t.
func (bd *binder) mismatches(typeIndex int, t reflect.Type) bool {
	_, err := bd.bind(typeIndex, t)
	return errors.Is(err, ErrMismatch)
}

// bindKey returns the cached binding for a key, or makes it: through a migration if one applies, and otherwise directly.
func (bd *binder) bindKey(key bindingKey) (*binding, error) {
	if b := bd.bindings[key]; b != nil {
		return b, b.err
	}
	if err := bd.Charge(1, columnCost); err != nil {
		return nil, err
	}
	b := &binding{layout: layoutOf(key.goType)}
	bd.bindings[key], bd.order = b, append(bd.order, key)
	firstNested := len(bd.order) // the bindings entered from here on are for b's fields and elements
	if !key.noMigration {
		b.migration = bd.chooseMigration(key.typeIndex, b.layout)
	}
	if b.migration != nil {
		b.old, b.err = bd.bindKey(bindingKey{key.typeIndex, b.migration.From, true})
	} else {
		b.err = bd.bindDirectly(b, &bd.types[key.typeIndex])
	}
	if b.err != nil {
		// Forget the nested bindings. One that refers back to b succeeded only because b had not failed yet.
		for _, nested := range bd.order[firstNested:] {
			delete(bd.bindings, nested)
		}
		bd.order = bd.order[:firstNested]
	}
	return b, b.err
}

// bindDirectly checks that the stored type s can be read as b's Go type with no migration, and fills in b.
//
// An array may have grown, and its new elements stay zero. It may not have shrunk, which would lose data.
// Likewise a Go field that the file lacks stays zero, but a stored field with nowhere to go is an error.
// save.Drop lets a field be left out, in two cases: the Go struct has no field of that name,
// or it has one whose type cannot hold the stored values. A field that can still be read is kept.
func (bd *binder) bindDirectly(b *binding, s *StoredType) (err error) {
	switch {
	case b.layout.err != nil:
		return Mismatch("%w", b.layout.err)
	case !convertible(s.Kind, b.kind), s.Kind == kindArray && s.Len > b.Go.Len():
		return Mismatch("it was saved as %s, and is now %s; convert it with save.Migrate", s.Name, b.Name)
	case b.isEnum:
		b.renumbered = renumberedConstants(s, b.Go)
	case s.Kind == kindMap:
		b.key, err = bd.bind(s.Key, b.Go.Key())
	}
	if err == nil && s.Kind.hasElem() {
		b.elem, err = bd.bind(s.Elem, b.Go.Elem())
	}
	for _, stored := range s.Fields {
		i := slices.IndexFunc(b.saved, func(f schema.Field) bool { return f.SavedName == stored.Name })
		switch name := s.Name + "." + stored.Name; {
		case bd.changes.Drops[name] && (i < 0 || bd.mismatches(stored.Type, b.saved[i].Type)):
			b.fields = append(b.fields, fieldBinding{})
		case i < 0:
			return Mismatch("%s has no field %s; if it was renamed, tag the new field `save:%[2]q`, or load with save.Migrate or save.Drop(%q)",
				b.Go, stored.Name, name)
		default:
			field, err := bd.bind(stored.Type, b.saved[i].Type)
			if err != nil {
				return inField(stored.Name, err)
			}
			b.fields = append(b.fields, fieldBinding{field, b.saved[i].Offset})
		}
	}
	return err
}
