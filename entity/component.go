package entity

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs"
)

// Access has [Get], [Value], [Has], [Set] and [Remove] for one type as methods, which are as fast as the functions.
type Access[T any] struct {
	world *ecs.World
	info  *ecs.ComponentInfo
}

// Of returns the [Access] for T, which is valid for the life of the world.
func Of[T any](w *World) Access[T] { return Access[T]{w.store(), w.infoOf(reflect.TypeFor[T]())} }

// Get returns the entity's component, or nil. It counts as a write, for change tracking.
func (a Access[T]) Get(id ID) *T { return ecs.Get[T](a.world, a.info, id) }

// Value returns a shallow copy of the entity's component, if it has one.
func (a Access[T]) Value(id ID) (T, bool) {
	p, ok := inline.Call2(func() (*T, bool) { return ecs.Find[T](a.world, a.info, id) })
	return *p, ok
}

// Has reports whether the entity is alive and has the component.
func (a Access[T]) Has(id ID) bool {
	return inline.Call(func() bool {
		_, ok := ecs.Find[T](a.world, a.info, id)
		return ok
	})
}

// Set adds or replaces the entity's component.
func (a Access[T]) Set(id ID, v T) error { return ecs.Set(a.world, id, v) }

// Remove takes the component from the entity. It returns [ErrMissing] if the entity has none.
func (a Access[T]) Remove(id ID) error { return a.world.RemoveComponent(a.info, id) }

// Get returns an entity's component, or nil. It counts as a write, for change tracking; [Value] does not.
func Get[T any](w *World, id ID) *T {
	return inline.Call(func() *T { return ecs.Get[T](w.store(), ecs.CachedInfo[T](w.store()), id) })
}

// Value returns a shallow copy of an entity's component, if it has one.
func Value[T any](w *World, id ID) (T, bool) {
	p, ok := inline.Call2(func() (*T, bool) { return ecs.Find[T](w.store(), ecs.CachedInfo[T](w.store()), id) })
	return *p, ok
}

// Has reports whether an entity is alive and has a T. Like [Value], it counts as no write, and may be called inside Parallel.
func Has[T any](w *World, id ID) bool {
	return inline.Call(func() bool {
		_, ok := ecs.Find[T](w.store(), ecs.CachedInfo[T](w.store()), id)
		return ok
	})
}

// This lets a game's package inline all of the fast paths; see package inline.
var _ = func(w *World) {
	Value[int](w, 0)
	Has[int](w, 0)
	Get[int](w, 0)
	_ = Set(w, 0, 0)
}

// Set adds or replaces an entity's component.
func Set[T any](w *World, id ID, v T) error { return ecs.Set((*ecs.World)(w), id, v) }

// Remove takes a component from an entity. It returns [ErrMissing] if the entity has none.
func Remove[T any](w *World, id ID) error {
	return w.store().RemoveComponent(w.infoOf(reflect.TypeFor[T]()), id)
}

// With lists the living entities that have a T, in any scene or none, in the order of their indexes.
// It looks at every entity, so it suits upgrade steps, tools and tests. A system loops over a cache.
func With[T any](w *World) (ids []ID) {
	info, entities := Of[T](w).info, w.store().Entities()
	for i := range entities.IndexLimit() {
		if id := entities.IDAt(i); entities.Alive(id) && w.store().ArchetypeOf(id).Has(info) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Copy returns a deep copy of v, as a world makes of a component. It is for
// values that a system takes into a resource or its state. A type that
// snapshots could not copy is refused with [ErrComponent].
func Copy[T any](v T) (T, error) {
	t := schema.For[T]()
	if t.Err != nil {
		return v, fmt.Errorf("%w: %w", ErrComponent, t.Err)
	}
	if !t.Deep {
		return v, nil
	}
	clone := v // a second variable, so that v does not escape to the heap when the type needs no deep copy
	if err := t.TryDeepCopyInPlace(unsafe.Pointer(&clone)); err != nil {
		return v, fmt.Errorf("%w: %w", ErrComponent, err)
	}
	return clone, nil
}
