package entity

import (
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
)

// Access reaches the components of one type without looking the type up each time.
type Access[T any] struct {
	world *ecs.World
	kind  *ecs.ComponentInfo
}

// Of returns the access to T, which is good for the life of the world.
func Of[T any](w *World) Access[T] {
	return Access[T]{w.store(), w.store().Registry().InfoOf(reflect.TypeFor[T]())}
}

// Get returns the entity's component, or nil. It counts as a write.
func (a Access[T]) Get(id ID) *T { return (*T)(a.world.Write(a.kind, id)) }

// Value returns a shallow copy of the entity's component, if it has one.
func (a Access[T]) Value(id ID) (v T, ok bool) {
	if p := a.world.Read(a.kind, id); p != nil {
		return *(*T)(p), true
	}
	return v, false
}

// Set adds or replaces the entity's component.
func (a Access[T]) Set(id ID, v T) error {
	return a.world.Set(a.kind, id, unsafe.Pointer(&v))
}

// Remove takes the component from the entity. It is an error if it has none.
func (a Access[T]) Remove(id ID) error { return a.world.RemoveComponent(a.kind, id) }

// Get returns an entity's component, or nil. It counts as a write.
func Get[T any](w *World, id ID) *T { return Of[T](w).Get(id) }

// Value returns a shallow copy of an entity's component, if it has one.
func Value[T any](w *World, id ID) (v T, ok bool) {
	if p := (*ecs.World)(w).ReadType(reflect.TypeFor[T](), id); p != nil {
		return *(*T)(p), true
	}
	return v, false
}

// Set adds or replaces an entity's component.
func Set[T any](w *World, id ID, v T) error { return Of[T](w).Set(id, v) }

// Remove takes a component from an entity. It is an error if it has none.
func Remove[T any](w *World, id ID) error { return Of[T](w).Remove(id) }

// Resource returns the game's one value of type T, which starts as zero. The
// pointer is good for the life of the world. Snapshots copy resources by the
// rules for components.
func Resource[T any](w *World) *T { return (*T)(w.store().Resource(reflect.TypeFor[T]())) }

// Transient returns the game's one value of type T that is not part of its
// state, such as loaded pictures or an open device. It starts as zero and may
// hold anything. Snapshots, restores and the hash leave it alone, so Render
// handlers may write it, and the simulation must not depend on it. The pointer
// is good for the life of the world.
func Transient[T any](w *World) *T { return (*T)(w.store().Transient(reflect.TypeFor[T]())) }
