package schema

import (
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/typename"
)

// Type describes one Go type: whether a game may store it, and how to copy and hash its values.
// [Of] builds it on first use. It never changes afterwards, and any goroutine may use it.
type Type struct {
	Go reflect.Type
	// Name is the type's name in files and hashes: its import path and name, or Go's spelling of an unnamed type.
	Name string
	// Fields lists the fields of a struct, in order.
	Fields []Field
	// YAMLFields lists the fields of a struct that have a key in YAML. It includes the fields promoted from embedded
	// structs, except through an embedded pointer, which may be nil. Reach them by Index, not by Offset.
	YAMLFields []Field
	// Err is nil if the type is a plain value: one whose deep copy shares no mutable memory with the original.
	// Otherwise it names the pointer, interface, function or channel that copies would share, and wraps [ErrNotValue].
	Err error
	// Cloned reports whether the type has its own Clone method, which then makes its deep copies.
	Cloned bool
	// Unhashed reports whether the type is a struct with a blank field tagged `entity:"unhashed"`.
	// The game's hash leaves out a resource of such a type, though snapshots and saves hold it.
	Unhashed bool
	// Deep reports whether copying the bytes of a value is not enough, so that [Type.DeepCopyInPlace] must follow.
	Deep bool
	// Recursive reports whether a value can nest without limit, so that DeepCopyInPlace can fail with [ErrTooDeep].
	Recursive bool
	// Pointers holds, in ascending order, the offset of every word that the garbage collector may trace.
	Pointers []uintptr

	size      uintptr    // of a value
	copySteps []copyStep // how to deep-copy a value; empty unless Deep
	treePlan  hashPlan   // how to hash a value whose slices and maps form a tree
	graphPlan hashPlan   // how to hash it inside a type with a Clone or an Err, where pointers can form cycles
}

var typeCache sync.Map // reflect.Type to *Type

// Of returns the description of t.
func Of(t reflect.Type) *Type {
	known, ok := typeCache.Load(t)
	if !ok {
		known, _ = typeCache.LoadOrStore(t, compile(t))
	}
	return known.(*Type)
}

// For returns the description of T.
func For[T any]() *Type { return Of(reflect.TypeFor[T]()) }

// lazyOf puts off [Of] until a value needs it. Describing the element of a slice, map or pointer
// at once would never end for a type that refers to itself.
func lazyOf(t reflect.Type) func() *Type { return sync.OnceValue(func() *Type { return Of(t) }) }

// compile builds the description of t, which [Of] caches.
func compile(t reflect.Type) *Type {
	s := &Type{
		Go: t, Name: typename.Of(t), Fields: Fields(t), YAMLFields: yamlFields(t),
		Cloned: cloneOf(t) != nil, Err: checkPlainValue(t), Pointers: pointerOffsets(t),
		size: t.Size(), copySteps: planCopies(t), treePlan: planHash(t, false), graphPlan: planHash(t, true),
	}
	s.Unhashed = slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Blank() && f.Unhashed })
	s.Deep = len(s.copySteps) > 0
	s.Recursive = s.Deep && isRecursive(t, map[reflect.Type]bool{})
	return s
}

// isRecursive reports whether t, or a type inside it, contains itself by way of slices or maps.
// It is a depth-first search: onPath holds true for the types being searched, and false for those that are done.
func isRecursive(t reflect.Type, onPath map[reflect.Type]bool) (found bool) {
	if cycle, seen := onPath[t]; seen {
		return cycle
	}
	onPath[t] = true
	if k := t.Kind(); k == reflect.Slice || k == reflect.Array || k == reflect.Map {
		found = isRecursive(t.Elem(), onPath)
	}
	for _, f := range Fields(t) {
		found = found || isRecursive(f.Type, onPath)
	}
	onPath[t] = false
	return found
}

// pointerOffsets computes [Type.Pointers].
func pointerOffsets(t reflect.Type) (offsets []uintptr) {
	add := func(base uintptr, inner []uintptr) {
		for _, offset := range inner {
			offsets = append(offsets, base+offset)
		}
	}
	switch t.Kind() {
	case reflect.Interface:
		return []uintptr{0, unsafe.Sizeof(uintptr(0))}
	case reflect.String, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return []uintptr{0}
	case reflect.Struct:
		for _, f := range Fields(t) {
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

// IsTime recognises time.Time and the types defined from it. They hold a pointer to a time zone,
// but a zone never changes, so they count as plain values.
func IsTime(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]())
}

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// SliceHeader is the memory layout of every slice, for code that knows the element type only at run time.
type SliceHeader struct {
	Data     unsafe.Pointer
	Len, Cap int
}
