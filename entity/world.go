package entity

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// World holds the entities of one game.
type World ecs.World

func (w *World) store() *ecs.World { return (*ecs.World)(w) }

// The generic functions go through these three methods. Generic code is compiled in the
// caller's package, where the store's accessors would be real calls; here they are inlined.

func (w *World) infoOf(t reflect.Type) *ecs.ComponentInfo { return w.store().Registry().InfoOf(t) }

func (w *World) resource(t reflect.Type) unsafe.Pointer {
	return w.store().Resources().Get(w.store().Dispatcher(), t)
}

func (w *World) transient(t reflect.Type) unsafe.Pointer {
	return w.store().Transients().Get(w.store().Dispatcher(), t)
}

// Simulation returns the world of the simulation: the one that a local world belongs to, and otherwise w itself.
// No ID is alive in both. A local entity can be given a simulated parent, by [ChildOf] or [World.SetParent]; see [World.Anchor].
func (w *World) Simulation() *World { return (*World)(w.store().Simulation()) }

// Anchor returns the local entity that stands for a simulated one, and spawns it if need be. An anchor takes its entity's world pose after each tick.
// It is removed, with its descendants, when the entity is, or when a load or a rollback undoes the entity's spawn, so it never
// stands for another entity that gets the same ID. A local child of a simulated entity is really a child of its anchor.
// If a restore brings a removed entity back, that gets a new anchor.
//
// For an entity of w itself, Anchor returns id.
func (w *World) Anchor(id ID) (ID, error) { return w.store().Anchor(id) }

// Anchored returns the simulated entity that a local one is attached to: the entity of the [World.Anchor] at the root of its tree, or zero.
func (w *World) Anchored(id ID) ID { return w.store().Anchored(id) }

// Len is the number of living entities.
func (w *World) Len() int { return w.store().Entities().Len() }

// Alive reports whether id names an entity that has not been removed.
func (w *World) Alive(id ID) bool { return w.store().Entities().Alive(id) }

// SetParent makes child the last child of parent, or a root if parent is zero.
// The child keeps its local pose; transform.Reparent keeps its world pose.
func (w *World) SetParent(child, parent ID) error { return w.store().SetParent(child, parent) }

// Parent returns an entity's parent, or zero.
func (w *World) Parent(id ID) ID { return w.store().Hierarchy().Parent(id) }

// Children yields the children that an entity has when the loop starts, in the
// order in which they were attached. The loop may change the hierarchy, and
// skips entities that are no longer children when their turn comes.
func (w *World) Children(id ID) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		links := w.store().Hierarchy()
		children := make([]ID, 0, 32) // a copy, since the loop may change the links
		for i := entity.IndexOf(w.FirstChild(id)); i != 0; i = links.NextSibling(i) {
			children = append(children, w.store().Entities().IDAt(i))
		}
		for _, child := range children {
			if w.Parent(child) == id && !yield(child) {
				return
			}
		}
	}
}

// FirstChild returns an entity's first child, or zero. With [World.NextSibling] it walks
// a hierarchy that is not changing, and unlike [World.Children] never allocates.
func (w *World) FirstChild(id ID) ID {
	if !w.Alive(id) {
		return 0
	}
	return w.store().Entities().IDAt(w.store().Hierarchy().FirstChild(entity.IndexOf(id)))
}

// NextSibling returns the child of the same parent that was attached after an entity, or zero.
func (w *World) NextSibling(id ID) ID {
	if w.Parent(id) == 0 {
		return 0
	}
	return w.store().Entities().IDAt(w.store().Hierarchy().NextSibling(entity.IndexOf(id)))
}

// UUID returns the UUID that an entity was given, or else one derived from the
// game's seed and the ID. It is uuid.Nil for a dead entity.
func (w *World) UUID(id ID) uuid.UUID { return w.store().Names().UUID(id) }

// Find returns the living entity that has a UUID.
func (w *World) Find(u uuid.UUID) (ID, bool) { return w.store().Names().Find(u) }

// Name returns the [Name] that an entity was given, or "".
func (w *World) Name(id ID) string { return w.store().Names().Name(id) }

// Describe names an entity as every message does: entity "ship" (3v1), or entity 3v1 if it has no name.
func (w *World) Describe(id ID) string { return w.store().Names().Describe(id) }

// Named returns the oldest living entity that has a [Name].
func (w *World) Named(name string) (ID, bool) { return w.store().Names().Named(name) }

// Insert adds or replaces several components or bundles. If one is refused, none is set.
func (w *World) Insert(id ID, components ...any) error { return w.store().Insert(id, components) }

// Components returns deep copies of an entity's components, except those marked [Private].
// Spawning the result, in any game, makes a copy of the entity without its name or its
// place in the hierarchy. IDs in the components' fields are not translated.
//
// A component that was made to contain itself is copied only in part, and spawning refuses it.
func (w *World) Components(id ID) []any { return w.store().CopyComponents(id) }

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
