package binary

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// Encoder gathers the shapes and the data of one file. The zero value is ready.
type Encoder struct {
	Shapes []Shape
	Data   []byte

	budget
	indexes   map[reflect.Type]int
	roots     map[string]reflect.Type
	aliases   aliases
	constants map[int]map[uint64]bool // the numbers met so far, by the index of their enum's shape
}

// Encode writes runs of values of type t as one column.
func (e *Encoder) Encode(t reflect.Type, runs ...Run) (Values, error) {
	all := view{runs: runs, stride: t.Size()}
	for _, r := range runs {
		all.n += r.N
	}
	name := schema.Of(t).Name
	if other := e.roots[name]; other != nil && other != t {
		return Values{}, Unsavable(name, errors.New("the game uses two types of that name"))
	}
	if e.roots == nil {
		e.roots = map[string]reflect.Type{}
	}
	e.roots[name], e.aliases = t, aliases{}
	v := Values{Shape: e.describe(t), Count: all.n, At: len(e.Data)}
	err := e.Charge(all.n, t.Size())
	if err == nil {
		err = e.elements(t, all, 0)
	}
	if err == nil {
		err = e.aliases.check()
	}
	if err != nil && !errors.Is(err, ErrLimit) {
		return v, Unsavable(t, err)
	}
	v.Size = len(e.Data) - v.At
	return v, err
}

// EncodeZero writes the zero value of a type, and reports whether it can be written.
func (e *Encoder) EncodeZero(t reflect.Type) (v Values, ok bool) {
	if schema.Of(t).Err != nil || t.Size() > maxZeroSize {
		return v, false
	}
	v = Values{Shape: e.describe(t), Count: 1, At: len(e.Data)}
	defer func() {
		if recover() != nil || !ok { // a MarshalBinary need not expect the zero value
			e.Data, ok = e.Data[:v.At], false
		}
	}()
	err := cmp.Or(e.Charge(1, t.Size()), e.column(t, viewOf(t, reflect.New(t).UnsafePointer(), 1), 0))
	v.Size = len(e.Data) - v.At
	return v, err == nil
}

// maxZeroSize keeps a large array that is not in use from slowing every save.
const maxZeroSize = 1 << 20

// Write is Encode for a slice.
func Write[T any](e *Encoder, values []T) (Values, error) {
	return e.Encode(reflect.TypeFor[T](), Run{unsafe.Pointer(unsafe.SliceData(values)), len(values)})
}

// elements writes values that are not part of another's memory.
func (e *Encoder) elements(t reflect.Type, v view, depth int) error {
	e.aliases.note(t, v)
	return e.column(t, v, depth)
}

// column writes values that lie within depth slices, maps and pointers.
func (e *Encoder) column(t reflect.Type, v view, depth int) error {
	if v.n == 0 {
		return nil
	}
	l := layoutOf(t)
	if err := cmp.Or(l.err, e.Charge(1, treeCost)); err != nil {
		return err
	}
	switch l.kind {
	case kindStruct:
		return e.structs(l, v, depth)
	case kindArray:
		if t.Len() > shortArray {
			return e.column(t.Elem(), v.elements(t.Elem(), t.Len()), depth)
		}
		for i := range uintptr(t.Len()) {
			if err := e.column(t.Elem(), v.part(i*t.Elem().Size()), depth); err != nil {
				return err
			}
		}
	case kindString, kindTime, kindBinary:
		return e.texts(l, v)
	case kindSlice, kindPointer, kindMap:
		return e.containers(l, v, depth)
	case kindNil:
		if !allZero(t, v) {
			return fmt.Errorf("it holds a %s; give the type that has Clone the methods MarshalBinary and UnmarshalBinary", t)
		}
	default:
		from := len(e.Data)
		if e.Data = appendNumbers(e.Data, l, v); l.enum {
			e.nameConstants(l, e.Data[from:])
		}
	}
	return nil
}

func allZero(t reflect.Type, v view) bool {
	typ := schema.Of(t)
	for _, p := range v.all() {
		if !typ.IsZero(p) {
			return false
		}
	}
	return true
}

func (e *Encoder) structs(l *layout, v view, depth int) error {
	for _, f := range l.shared {
		if !allZero(f.typ, v.part(f.offset)) {
			return fmt.Errorf("%s.%s is shared, and a file cannot hold what it refers to; "+
				"tag it `save:\"-\"` too, and set it again on system.Restored", l.Go, f.name)
		}
	}
	for _, f := range l.fields {
		if err := e.column(f.typ, v.part(f.offset), depth); err != nil {
			return inField(f.name, err)
		}
	}
	return nil
}

// length writes a length, or that there is nothing.
func (e *Encoder) length(n int, isNil bool) {
	if isNil {
		n = -1
	}
	e.Data = binary.AppendUvarint(e.Data, uint64(n+1))
}

func (e *Encoder) texts(l *layout, v view) error {
	if l.kind != kindString {
		texts := make([]string, v.n)
		for i, p := range v.all() {
			b, err := l.marshaler(p).MarshalBinary()
			if err != nil {
				return err
			}
			texts[i] = string(b)
		}
		v = viewOf(reflect.TypeFor[string](), unsafe.Pointer(&texts[0]), v.n)
	}
	total := 0
	for _, p := range v.all() {
		e.length(len(*(*string)(p)), false)
		total = min(total+len(*(*string)(p)), MaxBytes+1)
	}
	if err := cmp.Or(e.Charge(v.n, lengthCost), e.Charge(total, 1)); err != nil {
		return err
	}
	e.Data = slices.Grow(e.Data, total)
	for _, p := range v.all() {
		e.Data = append(e.Data, *(*string)(p)...)
	}
	return nil
}

func (e *Encoder) containers(l *layout, v view, depth int) error {
	t, some := l.Go, false
	keys, elems := view{}, view{runs: make([]Run, 0, v.n), stride: t.Elem().Size()}
	for _, p := range v.all() {
		first, n := *(*unsafe.Pointer)(p), 1 // the first word of each kind is a pointer
		switch {
		case first == nil:
		case l.kind == kindSlice:
			n = (*sliceHeader)(p).len
			elems.add(first, n)
		case l.kind == kindPointer:
			if err := e.aliases.follow(t.Elem(), first); err != nil {
				return err
			}
			elems.add(first, 1)
		default:
			k, el := sortedEntries(reflect.NewAt(t, p).Elem())
			n, keys.stride = k.Len(), t.Key().Size()
			if err := e.Charge(n, entryCost(t)); err != nil {
				return err
			}
			keys.add(k.UnsafePointer(), n)
			elems.add(el.UnsafePointer(), n)
		}
		e.length(n, first == nil)
		some = some || first != nil
	}
	if some && depth == schema.MaxDepth {
		return fmt.Errorf("%w: the limit is %d slices, maps and pointers", schema.ErrTooDeep, schema.MaxDepth)
	}
	if err := cmp.Or(e.Charge(v.n, lengthCost), e.Charge(elems.n, elems.stride)); err != nil {
		return err
	}
	if l.kind == kindMap {
		if err := e.column(t.Key(), keys, depth+1); err != nil {
			return err
		}
	}
	return e.elements(t.Elem(), elems, depth+1)
}

// entryCost is what an entry takes beside its element: its key while it is read, and its place in the map.
func entryCost(t reflect.Type) uintptr { return 2*t.Key().Size() + t.Elem().Size() + 8 }

// sortedEntries copies a map's keys and elements into two slices, in an order that depends only on the keys.
func sortedEntries(m reflect.Value) (keys, elems reflect.Value) {
	type entry struct {
		order     string
		key, elem reflect.Value
	}
	t, entries := m.Type(), make([]entry, 0, m.Len())
	keys, elems = makeSlice(t.Key(), m.Len()), makeSlice(t.Elem(), m.Len())
	var scratch Encoder
	for key, elem := range m.Seq2() {
		e := entry{key: key, elem: elem}
		if key.Kind() == reflect.String {
			e.order = key.String()
		} else {
			keys.Index(0).Set(key)
			scratch = Encoder{Data: scratch.Data[:0]}
			_ = scratch.column(t.Key(), viewOf(t.Key(), keys.UnsafePointer(), 1), 0) // writing the key reports its faults
			e.order = string(scratch.Data)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.order, b.order) })
	for i, e := range entries {
		keys.Index(i).Set(e.key)
		elems.Index(i).Set(e.elem)
	}
	return keys, elems
}
