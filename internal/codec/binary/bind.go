package binary

import (
	"errors"
	"reflect"
)

// binding says how the values of a stored type become values of a Go type, which may have gained, lost,
// reordered or widened fields since the file was written. It is a tree that mirrors a [ParsedColumn].
type binding struct {
	*layout // of the Go type
	// children has an entry for each stored field, or for a map's key and then for the element of any container.
	// With a migration, its one entry binds the stored type to the migration's old type.
	children  []childBinding
	migration *Migration
	// renumbered gives the stored name of each number of an enum that means something else in the Go type.
	renumbered map[uint64]string
	err        error // why the stored type cannot be read as the Go type
}

// childBinding binds a field, key or element. The binding is nil for a stored field that is dropped.
type childBinding struct {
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
	*budget
	types   []StoredType
	changes *TypeChanges
	// bindings has each binding from the moment it is begun, which ends the recursion of a type that contains itself.
	bindings map[bindingKey]*binding
	begun    []bindingKey // the keys of bindings, oldest first
}

func (bd *binder) bind(typeIndex int, t reflect.Type) (*binding, error) {
	return bd.bindKey(bindingKey{typeIndex, t, false})
}

// mismatches reports whether a stored type cannot be read as t. Only then does save.Drop drop it.
func (bd *binder) mismatches(typeIndex int, t reflect.Type) bool {
	_, err := bd.bind(typeIndex, t)
	return errors.Is(err, ErrMismatch)
}

func (bd *binder) bindKey(key bindingKey) (*binding, error) {
	if b := bd.bindings[key]; b != nil {
		return b, b.err
	}
	b := &binding{layout: layoutOf(key.goType)}
	bd.bindings[key], bd.begun = b, append(bd.begun, key)
	firstInner := len(bd.begun)
	if b.err = bd.Charge(1, columnCost); b.err == nil && (key.noMigration || !bd.bindMigration(b, key.typeIndex)) {
		b.err = bd.bindChildren(b, &bd.types[key.typeIndex])
	}
	if b.err != nil { // an inner binding may refer back to b, and have succeeded only because b had not failed yet
		for _, inner := range bd.begun[firstInner:] {
			delete(bd.bindings, inner)
		}
		bd.begun = bd.begun[:firstInner]
	}
	return b, b.err
}

// bindChildren checks that the stored type s can be read as b's Go type, and binds its fields, key and element.
// Fields are matched by name. A Go field that the file lacks stays zero, but a stored field is never lost silently.
func (bd *binder) bindChildren(b *binding, s *StoredType) error {
	bindChild := func(typeIndex int, t reflect.Type, offset uintptr) error {
		child, err := bd.bind(typeIndex, t)
		b.children = append(b.children, childBinding{child, offset})
		return err
	}
	switch {
	case b.layout.err != nil:
		return Mismatch("%w", b.layout.err)
	case !convertible(s.Kind, b.kind), s.Kind == kindArray && s.Len > b.Go.Len():
		return Mismatch("it was saved as %s, and is now %s; convert it with save.Migrate", s.Name, b.Name)
	case b.isEnum:
		b.renumbered = renumberedConstants(s, b.Go)
	case s.Kind == kindMap:
		if err := bindChild(s.Key, b.Go.Key(), 0); err != nil {
			return err
		}
		fallthrough
	case s.Kind.hasElem():
		return bindChild(s.Elem, b.Go.Elem(), 0)
	}
	for _, stored := range s.Fields {
		switch f, name := b.field(stored.Name), s.Name+"."+stored.Name; {
		case bd.changes.Drops[name] && (f == nil || bd.mismatches(stored.Type, f.Type)):
			b.children = append(b.children, childBinding{})
		case f == nil:
			return Mismatch("%s has no field %s; tag its successor `save:%[2]q`, or load with save.Migrate or save.Drop(%q)",
				b.Go, stored.Name, name)
		default:
			if err := bindChild(stored.Type, f.Type, f.Offset); err != nil {
				return inField(stored.Name, err)
			}
		}
	}
	return nil
}
