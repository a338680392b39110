package entity

import "reflect"

// Resource returns the game's one value of type T, which starts as zero. The
// pointer is good for the life of the world. Snapshots copy resources by the
// rules for components.
func Resource[T any](w *World) *T { return (*T)(w.resource(reflect.TypeFor[T]())) }

// Transient returns the game's one value of type T that is not part of its
// state, such as loaded pictures or an open device. It starts as zero and may
// hold anything. Snapshots, restores and the hash leave it alone, so Render
// handlers may write it, and the simulation must not depend on it. The pointer
// is good for the life of the world.
func Transient[T any](w *World) *T { return (*T)(w.transient(reflect.TypeFor[T]())) }
