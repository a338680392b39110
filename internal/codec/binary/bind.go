package binary

import (
	"errors"
	"reflect"
)

// binding says how values of a shape become values of a Go type.
type binding struct {
	*layout
	parts     []part // as in a Tree, but an array has one
	migration *Migration
	// renumbered holds the names of an enum's saved numbers that now mean something else.
	renumbered map[uint64]string
	err        error
}

// part is a field, key or element of a binding. It has no binding of its own if it is dropped.
type part struct {
	*binding
	offset uintptr
}

// pair is a shape with the type that it is to be read as.
type pair struct {
	shape int
	typ   reflect.Type
	plain bool // with no migration
}

// binder remembers bindings, which also ends the recursion of a type that contains itself.
type binder struct {
	bound map[pair]*binding
	order []pair // in which they were begun
}

func (d *Decoder) bind(shape int, t reflect.Type) (*binding, error) {
	return d.bindPair(pair{shape, t, false})
}

// unfit reports whether values of a shape cannot be read as t, which is when a rule may drop them.
func (d *Decoder) unfit(shape int, t reflect.Type) bool {
	_, err := d.bind(shape, t)
	return errors.Is(err, ErrMismatch)
}

func (d *Decoder) bindPair(p pair) (*binding, error) {
	if b := d.bound[p]; b != nil {
		return b, b.err
	}
	if d.bound == nil {
		d.bound = map[pair]*binding{}
	}
	b := &binding{layout: layoutOf(p.typ)}
	d.bound[p], d.order = b, append(d.order, p)
	after := len(d.order)
	if b.err = d.Charge(1, treeCost); b.err == nil && (p.plain || !d.migrate(b, p.shape)) {
		b.err = d.match(b, &d.shapes[p.shape])
	}
	if b.err != nil { // those made meanwhile may rest on this one
		for _, later := range d.order[after:] {
			delete(d.bound, later)
		}
		d.order = d.order[:after]
	}
	return b, b.err
}

// match binds the parts of a shape to those of b's type.
func (d *Decoder) match(b *binding, s *Shape) error {
	add := func(shape int, t reflect.Type, offset uintptr) error {
		inner, err := d.bind(shape, t)
		b.parts = append(b.parts, part{inner, offset})
		return err
	}
	switch {
	case b.layout.err != nil:
		return Mismatch("%w", b.layout.err)
	case !convertible(s.Kind, b.kind), s.Kind == kindArray && s.Len > b.Go.Len():
		return Mismatch("it was saved as %s, and is now %s; convert it with save.Migrate", s.Name, b.Name)
	case b.enum:
		b.renumbered = renumbered(s, b.layout)
	case s.Kind == kindMap:
		if err := add(s.Key, b.Go.Key(), 0); err != nil {
			return err
		}
		fallthrough
	case s.Kind == kindArray, s.Kind == kindSlice, s.Kind == kindPointer:
		return add(s.Elem, b.Go.Elem(), 0)
	}
	for _, saved := range s.Fields {
		f, found := b.field(saved.Name)
		switch name := s.Name + "." + saved.Name; {
		case d.rules.Drops[name] && (!found || d.unfit(saved.Shape, f.typ)):
			b.parts = append(b.parts, part{})
		case !found:
			return Mismatch("%s has no field %s; tag its successor `save:%[2]q`, or load with save.Migrate or save.Drop(%q)",
				b.Go, saved.Name, name)
		default:
			if err := add(saved.Shape, f.typ, f.offset); err != nil {
				return inField(saved.Name, err)
			}
		}
	}
	return nil
}
