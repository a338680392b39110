package ecs

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/schema"
)

// shape moves the values of one type through untyped memory. That memory always
// comes from allocate, so the garbage collector knows where its pointers are,
// and every pointer in it is written as a pointer.
type shape struct {
	size   uintptr
	traced bool // it holds pointers
	quick  bool // moveWords can copy it, and the copy shares nothing
	typ    *schema.Type
}

const wordSize = unsafe.Sizeof(uintptr(0))

func shapeOf(t *schema.Type) shape {
	s := shape{size: t.Go.Size(), traced: len(t.Pointers) > 0, typ: t}
	s.quick = !s.traced && !t.Deep && s.size >= 4 && s.size <= 64
	return s
}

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

// moveWords copies n bytes, at least 4, that hold no pointers. The loops over
// a row's columns call it for quick shapes, because unlike move it is inlined.
func moveWords(dst, src unsafe.Pointer, n uintptr) {
	if n < 8 {
		*(*[4]byte)(dst) = *(*[4]byte)(src)
		*(*[4]byte)(unsafe.Add(dst, n-4)) = *(*[4]byte)(unsafe.Add(src, n-4))
		return
	}
	for ; n > 8; n -= 8 {
		*(*[8]byte)(unsafe.Add(dst, n-8)) = *(*[8]byte)(unsafe.Add(src, n-8))
	}
	*(*[8]byte)(dst) = *(*[8]byte)(src)
}

// move copies one value shallowly.
func (s *shape) move(dst, src unsafe.Pointer) {
	switch {
	case s.quick:
		moveWords(dst, src, s.size)
	case s.traced:
		s.moveTraced(dst, src)
	default:
		copy(bytesAt(dst, s.size), bytesAt(src, s.size))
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
	size := s.size
	if !s.quick {
		for i := range uintptr(n) {
			s.take(unsafe.Add(dst, i*size), unsafe.Add(src, i*stride))
		}
		return
	}
	for i := range uintptr(n) {
		moveWords(unsafe.Add(dst, i*size), unsafe.Add(src, i*stride), size)
	}
}
