package ecs

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// This file has the fast paths of entity.Value, entity.Get and entity.Set. They serve a living entity that has no
// deferred move, and leave every other case to access.go. Find and Get are inlined into the game's own code, where
// the size of T and its slot in the registry's cache are constants.
//
// Each starts from a guess at the ComponentInfo of T, such as [CachedInfo] returns. It compares the guess with T before it
// uses any column, which is what makes the conversions to *T sound.
//
// The conditions are spelled out in each function because a shared helper would return a pointer
// to be tested again. That adds a jump, and in WebAssembly every jump goes through the function's branch table.

// Find returns the address of an entity's T and true, or else that of a zero T and false. The caller must not write there.
// Find itself writes nothing, so parallel loops may call it.
func Find[T any](w *World, guess *ComponentInfo, id ID) (*T, bool) {
	return inline.Nested2(func() (*T, bool) {
		if guess.key == ptrmap.KeyFor[T]() && w.entities.Alive(id) {
			if loc := w.entities.Loc(entity.IndexOf(id)); guess.inPage(loc >> RowBits) {
				return elementAt[T](guess, loc), true
			} else if loc&deferredBit == 0 {
				return zeroOf[T](), false
			}
		}
		if value := w.ReadType(reflect.TypeFor[T](), id); value != nil {
			return (*T)(value), true
		}
		return zeroOf[T](), false
	})
}

// Get is [World.Write] for a T.
func Get[T any](w *World, guess *ComponentInfo, id ID) *T {
	return inline.Nested(func() *T {
		if guess.key == ptrmap.KeyFor[T]() && w.entities.Alive(id) && !w.dispatcher.Parallel() {
			if loc := w.entities.Loc(entity.IndexOf(id)); guess.inPage(loc >> RowBits) {
				value := elementAt[T](guess, loc)
				if !guess.tracksRows {
					guess.stampPage(loc>>RowBits, w.dispatcher.Epoch)
					return value
				}
				if !w.auditor.enabled {
					w.changes.recordWrite(guess, loc)
					return value
				}
			} else if loc&deferredBit == 0 {
				return nil
			}
		}
		return (*T)(w.WriteType(reflect.TypeFor[T](), id))
	})
}

// Set is [World.Set] for a T.
func Set[T any](w *World, id ID, v T) error {
	c := CachedInfo[T](w)
	if c.key != ptrmap.KeyFor[T]() {
		c = w.registry.InfoOf(reflect.TypeFor[T]())
	}
	if c.assignable && w.entities.Alive(id) && !w.dispatcher.Parallel() && !w.auditor.enabled {
		if loc := w.entities.Loc(entity.IndexOf(id)); c.inPage(loc >> RowBits) {
			*elementAt[T](c, loc) = v
			if c.tracksRows {
				w.changes.recordWrite(c, loc)
				return nil
			}
			c.stampPage(loc>>RowBits, w.dispatcher.Epoch)
			return nil
		}
	}
	value := v // a second variable, so that v can stay in registers above
	return w.Set(c, id, unsafe.Pointer(&value))
}

// elementAt is [ComponentInfo.At] for a row that has the component, whose type is T.
func elementAt[T any](c *ComponentInfo, loc uint32) *T {
	return (*T)(unsafe.Add(c.columns[loc>>RowBits].base, uintptr(loc&rowMask)*unsafe.Sizeof(*new(T))))
}

// zeros is the zero value of every type that fits in it. It is never written.
var zeros [512]uint64

func zeroOf[T any]() *T {
	if unsafe.Sizeof(*new(T)) > unsafe.Sizeof(zeros) {
		return new(T)
	}
	return (*T)(unsafe.Pointer(&zeros))
}
