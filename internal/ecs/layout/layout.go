// Package layout allocates, copies and clears values whose type is known only at run time.
// Component columns, singletons and snapshots all handle their values through a [Type].
//
// Three rules keep this safe beside the garbage collector:
//   - Every address passed in points into memory that was allocated with the value's real
//     type, as [Type.Allocate] does, so the collector knows where the pointers are.
//   - A pointer is always written as a pointer, so that it goes through the write barrier. A copy of
//     bytes may cover a pointer only if it leaves that word as it is; see [Type.Copy].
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
	// Small means that a value is from 4 to 64 bytes, with no pointers and no Clone method, so copying its bytes makes an independent copy.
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

// A piece is a run of bytes, at any alignment, that an assignment copies with one or two moves. Pieces are
// structs because in wasm the compiler calls memmove to assign an array that may overlap its source.
type (
	// Piece4 is a piece of 4 bytes.
	Piece4 struct{ Bytes [4]byte }
	piece8 struct{ Bytes [8]byte }
	// Piece16 is a piece of 16 bytes.
	Piece16 struct{ Bytes [16]byte }
)

// copySmall copies size bytes, at least 4, that hold no pointers. Gather
// calls it directly for Small types, because it is inlined and [Type.Copy] is not.
func copySmall(dst, src unsafe.Pointer, size uintptr) {
	if size < 8 {
		*(*Piece4)(dst) = *(*Piece4)(src)
		*(*Piece4)(unsafe.Add(dst, size-4)) = *(*Piece4)(unsafe.Add(src, size-4))
		return
	}
	for ; size > 8; size -= 8 {
		*(*piece8)(unsafe.Add(dst, size-8)) = *(*piece8)(unsafe.Add(src, size-8))
	}
	*(*piece8)(dst) = *(*piece8)(src)
}

// largeSize is the size above which a call to memmove is quicker than a loop over pieces.
const largeSize = 128

// Copy copies one value shallowly, as an assignment does. The two must not overlap, unless they are the same value.
//
// It first copies the pointers, each through the collector's write barrier, and then all the bytes.
// The second step writes over each pointer the bits that it already has, so the collector misses nothing.
func (t *Type) Copy(dst, src unsafe.Pointer) {
	for _, offset := range t.Schema.Pointers {
		*(*unsafe.Pointer)(unsafe.Add(dst, offset)) = *(*unsafe.Pointer)(unsafe.Add(src, offset))
	}
	switch size := t.Size; {
	case size > largeSize:
		copy(t.Bytes(dst, 1), t.Bytes(src, 1))
	case size >= 16:
		for ; size > 16; size -= 16 {
			*(*Piece16)(unsafe.Add(dst, size-16)) = *(*Piece16)(unsafe.Add(src, size-16))
		}
		*(*Piece16)(dst) = *(*Piece16)(src)
	case size >= 4:
		copySmall(dst, src, size)
	default:
		for i := range size {
			*(*byte)(unsafe.Add(dst, i)) = *(*byte)(unsafe.Add(src, i))
		}
	}
}

// Clone copies one value deeply, so that the copy shares no slice or map with the original.
func (t *Type) Clone(dst, src unsafe.Pointer) {
	t.Copy(dst, src)
	if t.Schema.NeedsDeepCopy(dst) {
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
			copySmall(unsafe.Add(dst, i*size), unsafe.Add(src, i*stride), size)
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
