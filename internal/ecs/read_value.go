package ecs

import (
	"reflect"
	"unsafe"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// ValueReader copies entities into values of one type, which is a component or a bundle.
// It is the reverse of [Scene.SpawnValue], for tests and tools, and changes nothing in the world.
type ValueReader struct {
	world  *World
	fields []bundleField
}

// NewValueReader returns the reader for a type, or an error if the type or one of its fields is no component.
func (w *World) NewValueReader(t reflect.Type) (ValueReader, error) {
	fields := w.registry.InfoOf(t).contents()
	for _, f := range fields {
		if f.info.class == classComponent && f.info.err != nil {
			return ValueReader{}, f.info.err
		}
	}
	return ValueReader{w, fields}, nil
}

// Fits reports whether a living entity has all the reader's components.
func (r ValueReader) Fits(id ID) bool {
	a := r.world.ArchetypeOf(id)
	for _, f := range r.fields {
		if f.info.class == classComponent && !a.Has(f.info) {
			return false
		}
	}
	return true
}

// Read fills the value at dst, which must be of the reader's type, with deep copies from an entity that fits.
func (r ValueReader) Read(id ID, dst unsafe.Pointer) {
	w := r.world
	for _, f := range r.fields {
		switch field := unsafe.Add(dst, f.offset); f.info.class {
		case className:
			*(*entity.Name)(field) = entity.Name(w.names.Name(id))
		case classParent:
			*(*entity.ChildOf)(field) = entity.ChildOf(w.hierarchy.Parent(id))
		case classUUID:
			*(*uuid.UUID)(field) = w.names.UUID(id)
		default:
			w.copyComponent(f.info, id, field)
		}
	}
}

// copyComponent stores at dst a deep copy of a component that the entity has.
func (w *World) copyComponent(c *ComponentInfo, id ID, dst unsafe.Pointer) {
	c.Copy(dst, w.Read(c, id))
	_ = c.Schema.TryDeepCopyInPlace(dst) // a value that contains itself is copied as deep as it can be
}
