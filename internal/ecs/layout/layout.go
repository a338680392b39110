// Package layout allocates, copies and clears values whose type is known only at run time.
// Component columns, singletons and snapshots all handle their values through a [Type].
//
// Three rules keep this safe beside the garbage collector:
//   - Every address passed in points into memory that was allocated with the value's real
//     type, as [Type.Allocate] does, so the collector knows where the pointers are.
//   - A pointer is always written as a pointer. Only pointer-free data is copied as bytes.
//   - The owner of a slot that falls out of use calls [Type.ClearPointers] on it.
package layout

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/codec/schema"
)

// Type is the memory layout of one Go type.
type Type struct {
	Size        uintptr
	HasPointers bool
	// Small means that a value is from 4 to 64 bytes, with no pointers and no Clone method, so [CopySmall] makes an independent copy.
	Small  bool
	Schema *schema.Type
}

// Of returns the layout of a type.
func Of(t reflect.Type) Type {
	s, size := schema.Of(t), t.Size()
	hasPointers := len(s.Pointers) > 0
	return Type{size, hasPointers, !hasPointers && !s.Deep && size >= 4 && size <= 64, s}
}

// Ordinal orders types that share a name, such as two declared in different functions.
// It is the address of the runtime's data for the type, so the order is the same on every run of one program.
func (t *Type) Ordinal() uint64 { return uint64(uintptr(ptrmap.TypeKey(t.Schema.Go))) }

// Allocate returns a new array of n zero values.
func (t *Type) Allocate(n int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(t.Schema.Go), n, n).UnsafePointer()
}

// Elem returns the address of element i of an array. It checks no bounds.
func (t *Type) Elem(array unsafe.Pointer, i uint32) unsafe.Pointer {
	return unsafe.Add(array, uintptr(i)*t.Size)
}

// Bytes returns the memory of n consecutive values.
func (t *Type) Bytes(array unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(array), uintptr(n)*t.Size)
}

// CopySmall copies size bytes, at least 4, that hold no pointers. Loops over the columns
// of a row call it directly for Small types, because it is inlined and [Type.Copy] is not.
func CopySmall(dst, src unsafe.Pointer, size uintptr) {
	if size < 8 {
		*(*[4]byte)(dst) = *(*[4]byte)(src)
		*(*[4]byte)(unsafe.Add(dst, size-4)) = *(*[4]byte)(unsafe.Add(src, size-4))
		return
	}
	for ; size > 8; size -= 8 {
		*(*[8]byte)(unsafe.Add(dst, size-8)) = *(*[8]byte)(unsafe.Add(src, size-8))
	}
	*(*[8]byte)(dst) = *(*[8]byte)(src)
}

// Copy copies one value shallowly, as an assignment does.
func (t *Type) Copy(dst, src unsafe.Pointer) {
	switch {
	case t.Small:
		CopySmall(dst, src, t.Size)
	case t.HasPointers:
		t.copyWords(dst, src)
	default:
		copy(t.Bytes(dst, 1), t.Bytes(src, 1))
	}
}

// copyWords copies a value one word at a time, so that each pointer goes through the collector's write barrier.
func (t *Type) copyWords(dst, src unsafe.Pointer) {
	const wordSize = unsafe.Sizeof(uintptr(0))
	offset := uintptr(0)
	for _, pointer := range t.Schema.Pointers {
		for ; offset < pointer; offset += wordSize {
			copyAs[uintptr](dst, src, offset)
		}
		copyAs[unsafe.Pointer](dst, src, offset)
		offset += wordSize
	}
	for ; offset < t.Size; offset += wordSize {
		copyAs[uintptr](dst, src, offset)
	}
}

func copyAs[T any](dst, src unsafe.Pointer, offset uintptr) {
	*(*T)(unsafe.Add(dst, offset)) = *(*T)(unsafe.Add(src, offset))
}

// Clone copies one value deeply, so that the copy shares no slice or map with the original.
func (t *Type) Clone(dst, src unsafe.Pointer) {
	t.Copy(dst, src)
	if t.Schema.Deep {
		t.Schema.DeepCopyInPlace(dst)
	}
}

// CloneAll clones n consecutive values.
func (t *Type) CloneAll(dst, src unsafe.Pointer, n int) { t.Gather(dst, src, t.Size, n) }

// Gather clones n values that lie stride bytes apart in src to consecutive elements of dst.
func (t *Type) Gather(dst, src unsafe.Pointer, stride uintptr, n int) {
	switch size := t.Size; {
	case stride == size && !t.HasPointers && !t.Schema.Deep:
		copy(t.Bytes(dst, n), t.Bytes(src, n))
	case t.Small:
		for i := range uintptr(n) {
			CopySmall(unsafe.Add(dst, i*size), unsafe.Add(src, i*stride), size)
		}
	default:
		for i := range uintptr(n) {
			t.Clone(unsafe.Add(dst, i*size), unsafe.Add(src, i*stride))
		}
	}
}

// ClearPointers sets the pointers of n consecutive values to nil, so that they keep nothing alive.
func (t *Type) ClearPointers(array unsafe.Pointer, n int) {
	if !t.HasPointers {
		return
	}
	for i := range uint32(n) {
		for _, pointer := range t.Schema.Pointers {
			*(*unsafe.Pointer)(unsafe.Add(t.Elem(array, i), pointer)) = nil
		}
	}
}

// Zero sets one value to its zero value.
func (t *Type) Zero(value unsafe.Pointer) {
	t.ClearPointers(value, 1)
	clear(t.Bytes(value, 1))
}
