// Package ptrmap is a hash table keyed by address, with open addressing and linear probing. It finds a
// component or an event by its Go type in about a fifth of the time of a built-in map.
//
// Hashing an address is sound because keys point to memory that never moves, such as type descriptors.
package ptrmap

import (
	"reflect"
	"slices"
	"unsafe"
)

// Key is the address of something that outlives its entry. It is never nil.
type Key unsafe.Pointer

// TypeKey identifies a type by the address of its descriptor, which the runtime
// neither moves nor duplicates. That address is the data word of the reflect.Type interface.
func TypeKey(t reflect.Type) Key { return (*[2]Key)(unsafe.Pointer(&t))[1] }

// KeyFor is the [TypeKey] of T.
func KeyFor[T any]() Key { return TypeKey(reflect.TypeFor[T]()) }

// TypeHash returns the hash that the compiler stores in a type's descriptor, after two words. k is a [TypeKey].
// Where the type is known at compile time, so is the result. Different types may have the same hash.
func TypeHash(k Key) uint32 { return *(*uint32)(unsafe.Add(unsafe.Pointer(k), 2*unsafe.Sizeof(k))) }

// Map maps keys to pointers. The zero value is empty and ready.
type Map[V any] struct {
	slots []slot[V] // a power of two long, and at most half full
	used  int       // the number of slots that have a key, even with a nil value
}

type slot[V any] struct {
	key   Key
	value *V
}

// hash is Fibonacci hashing: it multiplies by 2⁶⁴ divided by the golden ratio, and keeps the high bits.
func hash(k Key) int { return int(uint64(uintptr(k)) * 0x9e3779b97f4a7c15 >> 40) }

// Get returns the value under k, or nil.
func (m *Map[V]) Get(k Key) *V {
	for i := hash(k); m.used > 0; i++ { // an empty map has no slots; in any other, the probe ends at the key or at an empty slot
		if s := &m.slots[i&(len(m.slots)-1)]; s.key == k || s.key == nil {
			return s.value
		}
	}
	return nil
}

// Put stores v under k. A nil v makes k read as absent, and its slot is
// reclaimed when the table next fills.
func (m *Map[V]) Put(k Key, v *V) {
	if 2*(m.used+1) > len(m.slots) {
		m.rehash()
	}
	for i := hash(k); ; i++ {
		s := &m.slots[i&(len(m.slots)-1)]
		if s.key == nil {
			m.used++
		} else if s.key != k {
			continue
		}
		*s = slot[V]{k, v}
		return
	}
}

// rehash moves the entries whose values are not nil to a table that is at most a quarter full.
func (m *Map[V]) rehash() {
	live := slices.DeleteFunc(m.slots, func(s slot[V]) bool { return s.value == nil })
	size := 8
	for size < 4*len(live) {
		size *= 2
	}
	*m = Map[V]{slots: make([]slot[V], size)}
	for _, s := range live {
		m.Put(s.key, s.value)
	}
}
