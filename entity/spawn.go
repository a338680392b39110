package entity

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Bundle is an empty struct that is embedded in another to make its fields stand for the components of a
// new entity. A field may also be another bundle, a [Name], a [ChildOf] or a
// uuid.UUID; the last three count only when they are not zero. Of two
// components of one type, the later wins.
type Bundle = entity.Bundle

// AnyBundle is the constraint that a struct meets by embedding a [Bundle], or another struct that does.
// One that embeds two such structs must also embed Bundle itself.
type AnyBundle = entity.AnyBundle

// Private is an empty struct that marks a component as one system's bookkeeping about one entity, which would be
// wrong on a copy of that entity. [World.Components] leaves it out. Give the component
// a first field of this type, named _. It is saved and hashed like any other.
type Private = entity.Private

// Name is a string that names a new entity when it stands among its components. Names need not be unique.
type Name = entity.Name

// ChildOf gives a new entity its parent when it stands among its components.
// It is a type of its own, converted from an [ID]: entity.ChildOf(parent).
type ChildOf = entity.ChildOf

// Home is where new entities go: the game, or a scene, which owns them and has
// them entered. [Spawn], prefabs and spawners take one; a system's context, a stage and
// a game hand them out.
type Home ecs.Scene

// Spawn makes an entity from a bundle. If it returns an error, it has made none.
//
// Passing the bundle allocates nothing. The calls that take a list
// of components, such as a context's Spawn, cost an allocation for each that is not a constant.
func Spawn[B AnyBundle](home *Home, bundle B) (ID, error) {
	if home == nil {
		return 0, errNoHome
	}
	return (*ecs.Scene)(home).SpawnValue(reflect.TypeFor[B](), unsafe.Pointer(&bundle))
}

var errNoHome = fmt.Errorf("new entity: %w: the home is nil", ecs.ErrNoScene)
