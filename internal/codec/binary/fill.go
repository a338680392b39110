package binary

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// filler is the last stage of [Decoder.Decode]: it copies a file's values into Go memory, one field of all the rows at a
// time. It walks two trees together: a [ParsedColumn], which is a list of saved values of one type (its rows),
// and a binding, which says where each saved field goes in the Go type.
type filler struct {
	*budget // the load's memory limit
	// mustDeepCopy tells Decode to deep-copy the filled values. It is set by a type with a Clone method, which
	// could panic on values from a file, and by a migration, whose results may share memory with each other.
	mustDeepCopy bool
}

// fill writes the rows of c into dst, which addresses as many zero values of b's Go type.
func (f *filler) fill(b *binding, c *ParsedColumn, dst strided) error {
	if c == nil { // no rows
		return nil
	}
	f.mustDeepCopy = f.mustDeepCopy || b.Cloned || b.migration != nil
	if b.migration != nil {
		return f.fillMigrated(b, c, dst)
	}
	switch b.kind {
	case kindNil:
	case kindStruct:
		for i, field := range b.fields {
			if field.binding == nil { // dropped
				continue
			}
			if err := f.fill(field.binding, c.children[i], dst.field(field.offset)); err != nil {
				return inField(c.typ.Fields[i].Name, err)
			}
		}
	case kindArray:
		if c.typ.Len > maxShortArray {
			return f.fill(b.elem, c.elems(), dst.elements(b.elem.Go, c.typ.Len))
		}
		for i, child := range c.children {
			if err := f.fill(b.elem, child, dst.field(uintptr(i)*b.elem.Go.Size())); err != nil {
				return err
			}
		}
	case kindString, kindTime, kindBinary:
		return f.fillBytes(b, c, dst)
	case kindSlice, kindPointer:
		return f.fillSlices(b, c, dst)
	case kindMap:
		return f.fillMaps(b, c, dst)
	default:
		return fillNumbers(b, c, dst)
	}
	return nil
}

// newSlice returns the n rows of c in a new slice of b's Go type, after counting cost bytes for each against the memory limit.
func (f *filler) newSlice(b *binding, c *ParsedColumn, n int, cost uintptr) (reflect.Value, error) {
	if err := f.Charge(n, cost); err != nil {
		return reflect.Value{}, err
	}
	values := reflect.MakeSlice(reflect.SliceOf(b.Go), n, n)
	return values, f.fill(b, c, contiguous(b.Go, values.UnsafePointer(), n))
}

// fillMigrated reads the rows as an old Go type, and converts each with the function given to save.Migrate.
func (f *filler) fillMigrated(b *binding, c *ParsedColumn, dst strided) error {
	size := b.migration.From.Size()
	old, err := f.newSlice(b.old, c, c.n, size)
	if err != nil {
		return err
	}
	for i, p := range dst.all() {
		if err := b.migration.Convert(unsafe.Add(old.UnsafePointer(), uintptr(i)*size), p); err != nil {
			return Mismatch("migrating: %w", err)
		}
	}
	return nil
}

// fillBytes fills strings, times, and the types that unmarshal themselves.
func (f *filler) fillBytes(b *binding, c *ParsedColumn, dst strided) error {
	if err := f.Charge(len(c.data), 1); err != nil {
		return err
	}
	for i, p := range dst.all() {
		if b.kind == kindString {
			*(*string)(p) = string(c.bytes(i))
		} else if err := b.marshalerAt(p).UnmarshalBinary(c.bytes(i)); err != nil {
			return Corrupt("%w", err)
		}
	}
	return nil
}

// fillSlices fills slices or pointers. One allocation holds the elements of all the rows,
// and no slice has spare capacity, so appending to one cannot overwrite the next.
func (f *filler) fillSlices(b *binding, c *ParsedColumn, dst strided) error {
	size := b.Go.Elem().Size()
	elems, err := f.newSlice(b.elem, c.elems(), c.total(), size)
	if err != nil {
		return err
	}
	first := elems.UnsafePointer()
	for i, p := range dst.all() {
		switch from, n := c.span(i); {
		case c.isNil[i]:
		case b.kind == kindPointer:
			*(*unsafe.Pointer)(p) = unsafe.Add(first, uintptr(from)*size)
		case n == 0: // from may be the end of the allocation, where no pointer may point
			*(*schema.SliceHeader)(p) = schema.SliceHeader{Data: first}
		default:
			*(*schema.SliceHeader)(p) = schema.SliceHeader{Data: unsafe.Add(first, uintptr(from)*size), Len: n, Cap: n}
		}
	}
	return nil
}

// fillMaps reads the keys and the elements of all the rows into two slices, and then builds each row's map.
func (f *filler) fillMaps(b *binding, c *ParsedColumn, dst strided) error {
	keys, err := f.newSlice(b.key, c.keys(), c.total(), mapEntryCost(b.Go))
	if err != nil {
		return err
	}
	elems, err := f.newSlice(b.elem, c.elems(), c.total(), b.Go.Elem().Size())
	if err != nil {
		return err
	}
	for i, p := range dst.all() {
		if c.isNil[i] {
			continue
		}
		from, n := c.span(i)
		m := reflect.MakeMapWithSize(b.Go, n)
		for j := range n {
			if m.SetMapIndex(keys.Index(from+j), elems.Index(from+j)); m.Len() <= j { // the map did not grow
				return Corrupt("a map has the key %s twice", c.keys().Row(from+j))
			}
		}
		reflect.NewAt(b.Go, p).Elem().Set(m)
	}
	return nil
}
