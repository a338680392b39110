package binary

import (
	"reflect"
	"unsafe"
)

// fill writes a tree's values over as many zero ones, of the binding's type.
func (d *Decoder) fill(b *binding, t *Tree, v view) error {
	if t == nil {
		return nil
	}
	d.cloned = d.cloned || b.Cloned || b.migration != nil // a migration's results may share memory too
	if b.migration != nil {
		return d.convert(b, t, v)
	}
	switch b.kind {
	case kindNil:
	case kindStruct:
		for i, p := range b.parts {
			if p.binding == nil {
				continue
			}
			if err := d.fill(p.binding, t.parts[i], v.part(p.offset)); err != nil {
				return inField(t.shape.Fields[i].Name, err)
			}
		}
	case kindArray:
		elem := b.parts[0].binding
		if t.shape.Len > shortArray {
			return d.fill(elem, t.elems(), v.elements(elem.Go, t.shape.Len))
		}
		for i, column := range t.parts {
			if err := d.fill(elem, column, v.part(uintptr(i)*elem.Go.Size())); err != nil {
				return err
			}
		}
	case kindString, kindTime, kindBinary:
		return d.fillTexts(b, t, v)
	case kindSlice, kindPointer:
		return d.fillSlices(b, t, v)
	case kindMap:
		return d.fillMaps(b, t, v)
	default:
		return fillNumbers(t, b, v)
	}
	return nil
}

// sliceOf returns a new slice of a tree's n values.
func (d *Decoder) sliceOf(b *binding, t *Tree, n int) (reflect.Value, error) {
	values := makeSlice(b.Go, n)
	return values, d.fill(b, t, viewOf(b.Go, values.UnsafePointer(), n))
}

func (d *Decoder) convert(b *binding, t *Tree, v view) error {
	size := b.migration.From.Size()
	if err := d.Charge(t.n, size); err != nil {
		return err
	}
	old, err := d.sliceOf(b.parts[0].binding, t, t.n)
	if err != nil {
		return err
	}
	for i, p := range v.all() {
		if err := b.migration.Convert(unsafe.Add(old.UnsafePointer(), uintptr(i)*size), p); err != nil {
			return Mismatch("migrating: %w", err)
		}
	}
	return nil
}

func (d *Decoder) fillTexts(b *binding, t *Tree, v view) error {
	if err := d.Charge(len(t.data), 1); err != nil {
		return err
	}
	for i, p := range v.all() {
		if b.kind == kindString {
			*(*string)(p) = string(t.text(i))
		} else if err := b.marshaler(p).UnmarshalBinary(t.text(i)); err != nil {
			return Corrupt("%w", err)
		}
	}
	return nil
}

// fillSlices cuts slices, or the targets of pointers, from one array.
func (d *Decoder) fillSlices(b *binding, t *Tree, v view) error {
	size := b.Go.Elem().Size()
	if err := d.Charge(t.total(), size); err != nil {
		return err
	}
	elems, err := d.sliceOf(b.parts[0].binding, t.elems(), t.total())
	if err != nil {
		return err
	}
	first := elems.UnsafePointer()
	for i, p := range v.all() {
		switch from, n := t.span(i); {
		case t.absent[i]:
		case b.kind == kindPointer:
			*(*unsafe.Pointer)(p) = unsafe.Add(first, uintptr(from)*size)
		case n == 0: // from may be past the end
			*(*sliceHeader)(p) = sliceHeader{data: first}
		default:
			*(*sliceHeader)(p) = sliceHeader{unsafe.Add(first, uintptr(from)*size), n, n}
		}
	}
	return nil
}

func (d *Decoder) fillMaps(b *binding, t *Tree, v view) error {
	if err := d.Charge(t.total(), entryCost(b.Go)+max(b.Go.Elem().Size(), 1)); err != nil {
		return err
	}
	keys, err := d.sliceOf(b.parts[0].binding, t.parts[0], t.total())
	if err != nil {
		return err
	}
	elems, err := d.sliceOf(b.parts[1].binding, t.elems(), t.total())
	if err != nil {
		return err
	}
	for i, p := range v.all() {
		if t.absent[i] {
			continue
		}
		from, n := t.span(i)
		m := reflect.MakeMapWithSize(b.Go, n)
		for j := range n {
			if m.SetMapIndex(keys.Index(from+j), elems.Index(from+j)); m.Len() <= j {
				return Corrupt("a map has the key %s twice", t.parts[0].Format(from+j))
			}
		}
		reflect.NewAt(b.Go, p).Elem().Set(m)
	}
	return nil
}
