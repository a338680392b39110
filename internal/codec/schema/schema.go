// Package schema holds what reflection knows about a value type, worked out
// once: whether it is a value at all, how to copy it deeply, and how to hash it.
//
// Every unsafe.Pointer passed to a method of a [Type] must point at a value of
// that type.
package schema

import (
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/typename"
)

// Type describes one Go type. It never changes, and any goroutine may use it.
type Type struct {
	Go reflect.Type
	// Name is the import path and the name, or Go's spelling of an unnamed type.
	Name string
	// Err says why copies of the type would share state. It wraps [ErrNotValue].
	Err error
	// Cloned reports whether the type itself has a Clone method.
	Cloned bool
	// Unhashed reports whether it is a struct with a blank field tagged `entity:"unhashed"`.
	// The game's hash leaves out a resource of such a type, though snapshots and saves hold it.
	Unhashed bool
	// Deep reports whether Detach has work to do.
	Deep bool
	// Recursive reports whether a value could nest without end, which Detach refuses.
	Recursive bool
	// Pointers holds, in ascending order, the offset of every word that the
	// garbage collector may trace.
	Pointers []uintptr

	copies []copyStep
	tree   plan // how to hash it as part of a plain value
	graph  plan // and where pointers may occur
}

var compiled sync.Map // reflect.Type to *Type

// Of returns the description of t.
func Of(t reflect.Type) *Type {
	known, ok := compiled.Load(t)
	if !ok {
		known, _ = compiled.LoadOrStore(t, compile(t))
	}
	return known.(*Type)
}

// For returns the description of T.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// later defers [Of] until a value needs it, which is what lets a type refer to itself.
func later(t reflect.Type) func() *Type { return sync.OnceValue(func() *Type { return Of(t) }) }

func compile(t reflect.Type) *Type {
	s := &Type{
		Go: t, Name: typename.Of(t), Cloned: cloneOf(t) != nil, Err: check(t), Pointers: pointers(t),
		copies: planCopies(t), tree: planHash(t, false), graph: planHash(t, true),
	}
	s.Deep, s.Unhashed = len(s.copies) > 0, isUnhashed(t)
	s.Recursive = s.Deep && recurs(t, map[reflect.Type]bool{})
	return s
}

func isUnhashed(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Name == "_" && f.Tag.Get("entity") == "unhashed" {
				return true
			}
		}
	}
	return false
}

// recurs reports whether t leads to a type that holds itself. The map has the
// types being visited as true, and those found not to as false.
func recurs(t reflect.Type, open map[reflect.Type]bool) (found bool) {
	if visiting, seen := open[t]; seen {
		return visiting
	}
	open[t] = true
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		found = recurs(t.Elem(), open)
	case reflect.Struct:
		for f := range t.Fields() {
			found = found || recurs(f.Type, open)
		}
	}
	open[t] = false
	return found
}

func pointers(t reflect.Type) (offsets []uintptr) {
	add := func(at uintptr, inner []uintptr) {
		for _, o := range inner {
			offsets = append(offsets, at+o)
		}
	}
	switch t.Kind() {
	case reflect.Interface:
		return []uintptr{0, unsafe.Sizeof(uintptr(0))}
	case reflect.String, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return []uintptr{0}
	case reflect.Struct:
		for f := range t.Fields() {
			add(f.Offset, Of(f.Type).Pointers)
		}
	case reflect.Array:
		inner := Of(t.Elem()).Pointers
		for i := 0; i < t.Len() && len(inner) > 0; i++ {
			add(uintptr(i)*t.Elem().Size(), inner)
		}
	}
	return offsets
}

// IsShared reports whether copies of a struct share what the field refers to.
func IsShared(f reflect.StructField) bool { return f.Tag.Get("entity") == "shared" }

// IsTime recognises time.Time and the types defined from it. The location that
// they point to never changes, so they are values.
func IsTime(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]())
}

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}
