package schema

import (
	"bytes"
	"reflect"
	"unsafe"
)

// IsDeepCopy reports whether the values at a and b are as alike as a deep copy and its original: the same bytes,
// except that their slices may lie elsewhere. A restore uses it to leave such a value in place.
//
// It errs towards false. Padding and the addresses of strings count, and it does not look into maps or
// into values that have a Clone method. At least one of the values must not contain itself.
func (t *Type) IsDeepCopy(a, b unsafe.Pointer) bool {
	var from uintptr // the start of the bytes that are yet to be compared
	for i := range t.copySteps {
		s := &t.copySteps[i]
		if s.isDeepCopy == nil || s.isNil(a) { // its bytes are compared with those around it
			continue
		}
		if !sameBytes(a, b, from, s.offset) || !s.isDeepCopy(unsafe.Add(a, s.offset), unsafe.Add(b, s.offset)) {
			return false
		}
		from = s.offset + s.size
	}
	return sameBytes(a, b, from, t.size)
}

// sameBytes reports whether two values agree from one offset up to another.
func sameBytes(a, b unsafe.Pointer, from, to uintptr) bool {
	return bytes.Equal(bytesAt(a, to)[from:], bytesAt(b, to)[from:])
}

// areDeepCopies is IsDeepCopy for each of n consecutive values.
func (t *Type) areDeepCopies(a, b unsafe.Pointer, n int) bool {
	if !t.Deep {
		return sameBytes(a, b, 0, uintptr(n)*t.size)
	}
	for i := range uintptr(n) {
		if !t.IsDeepCopy(unsafe.Add(a, i*t.size), unsafe.Add(b, i*t.size)) {
			return false
		}
	}
	return true
}

// sliceComparer returns IsDeepCopy for a type of slice. The first slice must not be nil.
func sliceComparer(t reflect.Type) func(a, b unsafe.Pointer) bool {
	elemType := lazyOf(t.Elem())
	return func(a, b unsafe.Pointer) bool {
		x, y := (*SliceHeader)(a), (*SliceHeader)(b)
		return x.Len == y.Len && y.Data != nil && elemType().areDeepCopies(x.Data, y.Data, x.Len)
	}
}
