package store

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/schema"
)

// shape moves the values of one type through untyped memory. That memory always
// comes from allocate, so the garbage collector knows where its pointers are,
// and every pointer in it is written as a pointer.
type shape struct {
	size   uintptr
	traced bool // it holds pointers
	typ    *schema.Type
}

const wordSize = unsafe.Sizeof(uintptr(0))

func shapeOf(t *schema.Type) shape { return shape{t.Go.Size(), len(t.Pointers) > 0, t} }

func (s *shape) allocate(n int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(s.typ.Go), n, n).UnsafePointer()
}

func (s *shape) row(base unsafe.Pointer, row uint32) unsafe.Pointer {
	return unsafe.Add(base, uintptr(row)*s.size)
}

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// moveAs copies the T at an offset.
func moveAs[T any](dst, src unsafe.Pointer, offset uintptr) {
	*(*T)(unsafe.Add(dst, offset)) = *(*T)(unsafe.Add(src, offset))
}

// move copies one value shallowly. Small ones take two or four overlapping
// loads and stores, which is several times as fast as a call to memmove.
func (s *shape) move(dst, src unsafe.Pointer) {
	if s.size-8 <= 8 && !s.traced {
		*(*[8]byte)(dst), *(*[8]byte)(unsafe.Add(dst, s.size-8)) = *(*[8]byte)(src), *(*[8]byte)(unsafe.Add(src, s.size-8))
		return
	}
	s.moveOther(dst, src)
}

func (s *shape) moveOther(dst, src unsafe.Pointer) {
	switch n := s.size; {
	case s.traced:
		s.moveTraced(dst, src)
	case n-16 <= 16:
		moveAs[[16]byte](dst, src, 0)
		moveAs[[16]byte](dst, src, n-16)
	case n-32 <= 32:
		moveAs[[16]byte](dst, src, 0)
		moveAs[[16]byte](dst, src, 16)
		moveAs[[16]byte](dst, src, n-32)
		moveAs[[16]byte](dst, src, n-16)
	case n == 4:
		moveAs[[4]byte](dst, src, 0)
	default:
		copy(bytesAt(dst, n), bytesAt(src, n))
	}
}

func (s *shape) moveTraced(dst, src unsafe.Pointer) {
	at := uintptr(0)
	for _, pointer := range s.typ.Pointers {
		for ; at < pointer; at += wordSize {
			moveAs[uintptr](dst, src, at)
		}
		moveAs[unsafe.Pointer](dst, src, at)
		at += wordSize
	}
	for ; at < s.size; at += wordSize {
		moveAs[uintptr](dst, src, at)
	}
}

// take copies a caller's value in, so that the two share nothing.
func (s *shape) take(dst, src unsafe.Pointer) {
	s.move(dst, src)
	if s.typ.Deep {
		s.typ.Detach(dst)
	}
}

// takeAll is take for n consecutive values.
func (s *shape) takeAll(dst, src unsafe.Pointer, n int) {
	if !s.traced && !s.typ.Deep {
		copy(bytesAt(dst, uintptr(n)*s.size), bytesAt(src, uintptr(n)*s.size))
		return
	}
	for i := range uint32(n) {
		s.take(s.row(dst, i), s.row(src, i))
	}
}

// forget clears the pointers of n values, so that they keep nothing alive.
func (s *shape) forget(p unsafe.Pointer, n int) {
	if !s.traced {
		return
	}
	for i := range uint32(n) {
		for _, pointer := range s.typ.Pointers {
			*(*unsafe.Pointer)(unsafe.Add(s.row(p, i), pointer)) = nil
		}
	}
}

func (s *shape) zero(p unsafe.Pointer, n int) {
	s.forget(p, n)
	clear(bytesAt(p, uintptr(n)*s.size))
}

// gather is take for n values that lie stride bytes apart in src.
func (s *shape) gather(dst, src unsafe.Pointer, stride uintptr, n int) {
	for i := range uintptr(n) {
		s.take(unsafe.Add(dst, i*s.size), unsafe.Add(src, i*stride))
	}
}
