package entity

import "reflect"

// With lists the living entities that have a T, in any scene or none, in the order of their indexes.
// It looks at every entity, so it suits upgrade steps, tools and tests. A system loops over a cache.
func With[T any](w *World) []ID {
	return w.store().EntitiesWith(w.store().Registry().InfoOf(reflect.TypeFor[T]()))
}
