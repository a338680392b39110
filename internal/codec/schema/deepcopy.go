package schema

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// MaxDepth is how deep slices and maps may nest within one value.
const MaxDepth = 1000

// ErrTooDeep is wrapped by the error for a value that nests past [MaxDepth].
var ErrTooDeep = errors.New("value is nested too deep")

// DeepCopyInPlace turns the shallow copy at p into a deep one: it replaces each slice and map in *p by a copy,
// and each value that has a Clone method by its clone. The caller has already copied the value's bytes to p.
//
// Nil stays nil, and a copied slice has no spare capacity. Fields tagged `entity:"shared"` are not copied. Pointers
// without a Clone method are not followed: [Type.Err] rejects the types that have them.
// It panics where [Type.TryDeepCopyInPlace] returns an error.
func (t *Type) DeepCopyInPlace(p unsafe.Pointer) { t.DeepCopyInPlaceSharing(p, nil) }

// NeedsDeepCopy reports whether [Type.DeepCopyInPlace] could change the value at p. It is
// inlined, so a value whose slices and maps are all nil, as most are, costs no call.
func (t *Type) NeedsDeepCopy(p unsafe.Pointer) bool {
	for i := range t.copySteps {
		if !t.copySteps[i].isNil(p) {
			return true
		}
	}
	return false
}

// MayBeTooDeep reports whether a deep copy of the value at p could fail with [ErrTooDeep].
// It is false if every slice and map through which the type can nest without limit is nil.
func (t *Type) MayBeTooDeep(p unsafe.Pointer) bool {
	for i := range t.copySteps {
		if s := &t.copySteps[i]; s.recursive && !s.isNil(p) {
			return true
		}
	}
	return false
}

// DeepCopyInPlaceSharing is [Type.DeepCopyInPlace] for snapshots. previous is nil, or the previous snapshot's copy
// of the same value. Where a slice is unchanged since then, *p shares the slice of *previous. That allocates nothing,
// unless its elements need deep copying too.
// Neither value may be modified afterwards.
func (t *Type) DeepCopyInPlaceSharing(p, previous unsafe.Pointer) {
	if !t.deepCopy(p, previous, 0) {
		panic(t.tooDeep())
	}
}

// TryDeepCopyInPlace is [Type.DeepCopyInPlace] that returns [ErrTooDeep] instead of panicking.
// Then *p is only partly copied.
func (t *Type) TryDeepCopyInPlace(p unsafe.Pointer) error {
	if !t.deepCopy(p, nil, 0) {
		return t.tooDeep()
	}
	return nil
}

func (t *Type) tooDeep() error {
	return fmt.Errorf("%w: a %s has slices or maps more than %d deep, or contains itself", ErrTooDeep, t.Go, MaxDepth)
}

// Copy returns a deep copy of v, as [Type.DeepCopyInPlace] makes it.
func Copy[T any](v T) T {
	t := For[T]()
	if !t.Deep {
		return v
	}
	c := v // c escapes to the heap in place of v, so the early return allocates nothing
	t.DeepCopyInPlace(unsafe.Pointer(&c))
	return c
}

// deepCopy runs the type's copy steps on *p. depth counts the slices and maps that enclose *p. It returns false past MaxDepth.
func (t *Type) deepCopy(p, previous unsafe.Pointer, depth int) bool {
	for i := range t.copySteps {
		s := &t.copySteps[i]
		if s.isNil(p) {
			continue
		}
		var previousField unsafe.Pointer
		if previous != nil {
			previousField = unsafe.Add(previous, s.offset)
		}
		if !s.deepCopy(unsafe.Add(p, s.offset), previousField, depth) {
			return false
		}
	}
	return true
}

// deepCopyElements is deepCopy for each element of a slice or an array. previous may be nil, or have another length.
func (t *Type) deepCopyElements(values, previous SliceHeader, depth int) bool {
	size := t.Go.Size()
	for i := range values.Len {
		var previousElem unsafe.Pointer
		if previous.Data != nil && i < previous.Len {
			previousElem = unsafe.Add(previous.Data, uintptr(i)*size)
		}
		if !t.deepCopy(unsafe.Add(values.Data, uintptr(i)*size), previousElem, depth) {
			return false
		}
	}
	return true
}

// copyStep deep-copies one slice, map, array or clonable value, at an offset inside a larger value.
// Its function has the parameters and the result of [Type.deepCopy], and is not called for a nil slice or map.
type copyStep struct {
	offset, size uintptr
	deepCopy     func(p, previous unsafe.Pointer, depth int) bool
	isDeepCopy   func(a, b unsafe.Pointer) bool // for [Type.IsDeepCopy]; nil if that compares only the bytes
	nillable     bool                           // it copies a slice or a map, whose first word is nil if there is nothing to do
	recursive    bool                           // what it copies can nest without limit
}

// newCopyStep returns the step that copies a t at offset zero.
func newCopyStep(t reflect.Type, deepCopy func(p, previous unsafe.Pointer, depth int) bool) copyStep {
	return copyStep{size: t.Size(), deepCopy: deepCopy, nillable: t.Kind() == reflect.Slice || t.Kind() == reflect.Map, recursive: isRecursive(t, map[reflect.Type]bool{})}
}

// isNil reports whether the step's part of the larger value at p is a nil slice or map, which stays nil.
func (s *copyStep) isNil(p unsafe.Pointer) bool {
	return s.nillable && *(*unsafe.Pointer)(unsafe.Add(p, s.offset)) == nil
}

// planCopies lists the steps that deep-copy a t. Nested structs are flattened into one list,
// which is empty if copying the bytes is enough.
func planCopies(t reflect.Type) (steps []copyStep) {
	if t.Size() == 0 {
		return nil
	}
	if clone := cloneOf(t); clone != nil {
		return []copyStep{cloneStep(t, *clone)}
	}
	switch t.Kind() {
	case reflect.Slice:
		step := sliceStep(t)
		step.isDeepCopy = sliceComparer(t)
		return []copyStep{step}
	case reflect.Map:
		return []copyStep{mapStep(t)}
	case reflect.Array:
		if elem, n := Of(t.Elem()), t.Len(); elem.Deep {
			step := newCopyStep(t, func(p, previous unsafe.Pointer, depth int) bool {
				return elem.deepCopyElements(SliceHeader{p, n, n}, SliceHeader{previous, n, n}, depth)
			})
			step.isDeepCopy = func(a, b unsafe.Pointer) bool { return elem.areDeepCopies(a, b, n) }
			return []copyStep{step}
		}
	case reflect.Struct:
		for _, f := range Fields(t) {
			if f.Shared {
				continue
			}
			for _, s := range Of(f.Type).copySteps {
				s.offset += f.Offset
				steps = append(steps, s)
			}
		}
	}
	return steps
}

// cloneStep replaces a t by what its Clone method returns.
func cloneStep(t reflect.Type, clone reflect.Value) copyStep {
	return newCopyStep(t, func(p, _ unsafe.Pointer, _ int) bool {
		v := reflect.NewAt(t, p)
		v.Elem().Set(reflect.Indirect(clone.Call([]reflect.Value{v})[0]))
		return true
	})
}

// sliceStep copies a slice's elements to new memory, or shares the previous snapshot's if they are the same bytes.
func sliceStep(t reflect.Type) copyStep {
	elemType, size, ofStrings := lazyOf(t.Elem()), t.Elem().Size(), t.Elem().Kind() == reflect.String
	return newCopyStep(t, func(p, previous unsafe.Pointer, depth int) bool {
		s := (*SliceHeader)(p)
		if depth == MaxDepth {
			return false
		}
		var previousSlice SliceHeader
		if previous != nil {
			previousSlice = *(*SliceHeader)(previous)
		}
		elem, n := elemType(), uintptr(s.Len)*size
		equalsPrevious := func() bool {
			return previousSlice.Data != nil && previousSlice.Len == s.Len && bytes.Equal(bytesAt(s.Data, n), bytesAt(previousSlice.Data, n))
		}
		var data unsafe.Pointer
		switch {
		case !elem.Deep && equalsPrevious():
			data = previousSlice.Data
		case len(elem.Pointers) == 0: // allocate without reflection; uint64 is aligned for every type
			data = unsafe.Pointer(unsafe.SliceData(make([]uint64, (n+7)/8)))
			copy(bytesAt(data, n), bytesAt(s.Data, n))
		case ofStrings:
			strings := make([]string, s.Len)
			copy(strings, *(*[]string)(p))
			data = unsafe.Pointer(unsafe.SliceData(strings))
		default:
			v := reflect.MakeSlice(t, s.Len, s.Len)
			reflect.Copy(v, reflect.NewAt(t, p).Elem())
			data = v.UnsafePointer()
		}
		s.Data, s.Cap = data, s.Len
		if !elem.Deep {
			return true
		}
		ok := elem.deepCopyElements(*s, previousSlice, depth+1)
		if ok && equalsPrevious() { // the copied elements are byte for byte the previous snapshot's, so share its array
			s.Data = previousSlice.Data
		}
		return ok
	})
}

// mapStep copies a map entry by entry. Maps are never shared with the previous snapshot.
func mapStep(t reflect.Type) copyStep {
	keyType, elemType := lazyOf(t.Key()), lazyOf(t.Elem())
	return newCopyStep(t, func(p, _ unsafe.Pointer, depth int) bool {
		old := reflect.NewAt(t, p).Elem()
		if depth == MaxDepth {
			return false
		}
		clone := reflect.MakeMapWithSize(t, old.Len())
		key, elem := reflect.New(t.Key()), reflect.New(t.Elem())
		for it := old.MapRange(); it.Next(); {
			key.Elem().SetIterKey(it)
			elem.Elem().SetIterValue(it)
			if !keyType().deepCopy(key.UnsafePointer(), nil, depth+1) || !elemType().deepCopy(elem.UnsafePointer(), nil, depth+1) {
				return false
			}
			clone.SetMapIndex(key.Elem(), elem.Elem())
		}
		old.Set(clone)
		return true
	})
}
