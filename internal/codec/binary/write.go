package binary

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// This file is the recursive part of [Encoder.Encode], which writes a column: a list of values (rows) of one type, in
// struct-of-arrays order. Each method appends one field of all the rows to e.Data, in the order that parse.go reads.
// src addresses that field in Go memory, and depth is the number of slices, maps and pointers that it lies inside.
// The calls of Charge count the memory that a load will need, and fail past [MaxBytes].

// writeElements is writeColumn for values that have memory of their own, unlike fields: the rows of a
// column, and the elements of containers. It records that memory for aliasChecker, which refuses pointers to the same memory.
func (e *Encoder) writeElements(t reflect.Type, src strided, depth int) error {
	if t.Size() > 0 { // values of size zero can share an address harmlessly
		e.aliases.written = append(e.aliases.written, src)
	}
	return e.writeColumn(t, src, depth)
}

// writeColumn writes the values that src addresses, which have type t.
func (e *Encoder) writeColumn(t reflect.Type, src strided, depth int) error {
	if src.n == 0 {
		return nil
	}
	l := layoutOf(t)
	if err := e.Charge(1, columnCost); err != nil {
		return err
	}
	switch l.kind {
	case kindStruct:
		return e.writeStructs(l, src, depth)
	case kindArray:
		if t.Len() > maxShortArray {
			return e.writeColumn(t.Elem(), src.elements(t.Elem(), t.Len()), depth)
		}
		for i := range uintptr(t.Len()) {
			if err := e.writeColumn(t.Elem(), src.field(i*t.Elem().Size()), depth); err != nil {
				return err
			}
		}
	case kindString, kindTime, kindBinary:
		return e.writeBytes(l, src)
	case kindSlice, kindPointer, kindMap:
		return e.writeContainers(l, src, depth)
	case kindNil:
		if !allZero(t, src) {
			return fmt.Errorf("it holds a %s; give the type that has Clone the methods MarshalBinary and UnmarshalBinary", t)
		}
	default:
		from := len(e.Data)
		e.Data = appendNumbers(e.Data, l, src)
		// The scratch Encoder of sortedEntries has no Types, and needs no names of constants.
		if l.isEnum && e.Types != nil {
			e.Types[e.typeIndexes[t]].addConstants(t, e.Data[from:])
		}
	}
	return nil
}

func allZero(t reflect.Type, src strided) bool {
	typ := schema.Of(t)
	for _, p := range src.all() {
		if !typ.IsZero(p) {
			return false
		}
	}
	return true
}

// writeStructs writes structs field by field. A field tagged `entity:"shared"` is not written,
// and must be zero unless it is also tagged `save:"-"`.
func (e *Encoder) writeStructs(l *layout, src strided, depth int) error {
	for _, f := range l.shared {
		if !allZero(f.Type, src.field(f.Offset)) {
			return fmt.Errorf("%s.%s is shared, and a file cannot hold what it refers to; "+
				"tag it `save:\"-\"` too, and set it again on system.Restored", l.Go, f.SavedName)
		}
	}
	for _, f := range l.saved {
		if err := e.writeColumn(f.Type, src.field(f.Offset), depth); err != nil {
			return inField(f.SavedName, err)
		}
	}
	return nil
}

// writeLength writes a varint: 0 for nil, and otherwise the length plus 1.
func (e *Encoder) writeLength(n int, isNil bool) {
	if isNil {
		n = -1
	}
	e.Data = binary.AppendUvarint(e.Data, uint64(n+1))
}

// writeBytes writes strings, times, and the types that marshal themselves: all the lengths, then all the bytes.
func (e *Encoder) writeBytes(l *layout, src strided) error {
	if l.kind != kindString { // marshal the values, and write the results as strings
		texts := make([]string, src.n)
		for i, p := range src.all() {
			b, err := l.marshalerAt(p).MarshalBinary()
			if err != nil {
				return err
			}
			texts[i] = string(b)
		}
		src = contiguous(reflect.TypeFor[string](), unsafe.Pointer(&texts[0]), src.n)
	}
	total := 0
	for _, p := range src.all() {
		e.writeLength(len(*(*string)(p)), false)
		total = min(total+len(*(*string)(p)), MaxBytes+1) // the cap prevents overflow, and still fails the charge
	}
	if err := cmp.Or(e.Charge(src.n, lengthCost), e.Charge(total, 1)); err != nil {
		return err
	}
	e.Data = slices.Grow(e.Data, total)
	for _, p := range src.all() {
		e.Data = append(e.Data, *(*string)(p)...)
	}
	return nil
}

// writeContainers writes slices, pointers or maps: all the lengths, then all the keys of maps, then all the elements.
func (e *Encoder) writeContainers(l *layout, src strided, depth int) error {
	t, anyNonNil := l.Go, false
	keys, elems := strided{}, strided{runs: make([]Run, 0, src.n), stride: t.Elem().Size()}
	for _, p := range src.all() {
		first, n := *(*unsafe.Pointer)(p), 1 // a slice, a map and a pointer all begin with a pointer, which is nil if they are
		switch {
		case first == nil:
		case l.kind == kindSlice:
			n = (*schema.SliceHeader)(p).Len
			elems.add(first, n)
		case l.kind == kindPointer:
			if err := e.aliases.addPointer(t.Elem(), first); err != nil {
				return err
			}
			elems.add(first, 1)
		default:
			entries := sortedEntries(reflect.NewAt(t, p).Elem())
			n = len(entries)
			if err := e.Charge(n, mapEntryCost(t)); err != nil {
				return err
			}
			for _, entry := range entries { // a run of one value has no use for keys.stride
				keys.add(entry.Key, 1)
				elems.add(entry.Elem, 1)
			}
		}
		e.writeLength(n, first == nil)
		anyNonNil = anyNonNil || first != nil
	}
	if anyNonNil && depth == schema.MaxDepth {
		return fmt.Errorf("%w: the limit is %d slices, maps and pointers", schema.ErrTooDeep, schema.MaxDepth)
	}
	if err := cmp.Or(e.Charge(src.n, lengthCost), e.Charge(elems.n, elems.stride)); err != nil {
		return err
	}
	if l.kind == kindMap {
		if err := e.writeColumn(t.Key(), keys, depth+1); err != nil {
			return err
		}
	}
	return e.writeElements(t.Elem(), elems, depth+1)
}

// mapEntryCost is the memory that loading an entry takes, beside one copy of its element: the decoded key, and the map's own slot.
func mapEntryCost(t reflect.Type) uintptr { return 2*t.Key().Size() + t.Elem().Size() + 8 }

// sortedEntries copies a map's entries, and sorts them so that equal maps give equal files.
// String keys are sorted by their text, and others by their encoded bytes.
func sortedEntries(m reflect.Value) []schema.MapEntry[string] {
	keyType, entries := m.Type().Key(), schema.CopyEntries[string](m)
	var scratch Encoder
	for i, e := range entries {
		if keyType.Kind() == reflect.String {
			entries[i].SortKey = *(*string)(e.Key)
			continue
		}
		scratch = Encoder{Data: scratch.Data[:0]}
		_ = scratch.writeColumn(keyType, contiguous(keyType, e.Key, 1), 0) // the caller meets the same error when it writes the keys
		entries[i].SortKey = string(scratch.Data)
	}
	slices.SortFunc(entries, schema.MapEntry[string].Compare)
	return entries
}
