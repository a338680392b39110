// Package entity declares the types and errors that the entity store shares with the public package of the same name.
//
// The public package imports the store, so the store cannot import the public package: both import this leaf.
// The two packages have one name so that reflection and messages print "entity.ID". The public
// package documents each type for users, and every exported method here is part of the public API.
package entity

import (
	"errors"
	"fmt"
)

// ID names an entity. The low half is the index of the entity's record, a slot in
// the table of package entityindex. The high half is that record's generation.
// A living entity's generation is odd and a free record's is even, so no ID matches a free record. Zero is no entity.
type ID uint64

// LocalGeneration is where the generations of local entities start. A record of the simulation
// would have to be reused 1.6 billion times to reach it, so an ID is alive in at most one of a game's two worlds.
const LocalGeneration = 3 << 30

// NewID packs a record's index and generation.
func NewID(index, generation uint32) ID { return ID(generation)<<32 | ID(index) }

// IndexOf is [ID.Index] in the width that the store uses.
func IndexOf(id ID) uint32 { return uint32(id) }

// GenerationOf returns the high half of an ID. It is not a method, since a method would be public.
func GenerationOf(id ID) uint32 { return uint32(id >> 32) }

// Index is a small number that no other living entity has.
func (id ID) Index() int { return int(uint32(id)) }

// String gives the index and the number of entities that have had it, as in "3v1", or "local 3v1" for a local entity.
func (id ID) String() string {
	if id == 0 {
		return "none"
	}
	prefix, generation := "", uint64(GenerationOf(id))
	if generation > LocalGeneration {
		prefix, generation = "local ", generation-LocalGeneration
	}
	return fmt.Sprintf("%s%dv%d", prefix, IndexOf(id), (generation+1)/2)
}

// Bundle is embedded in a struct whose fields are the components of a new entity.
type Bundle struct{}

func (Bundle) isBundle() {}

// AnyBundle is satisfied by the structs that embed a Bundle.
type AnyBundle interface{ isBundle() }

// Private marks a component that is left out when an entity is copied. The component has a blank field of this type.
type Private struct{}

// Name names a new entity when it stands among its components.
type Name string

// ChildOf gives a new entity its parent when it stands among its components.
type ChildOf ID

// Removed is the event that is published for each removed entity.
type Removed struct{ ID ID }

// The errors that the public package exports and documents.
var (
	ErrDead      = errors.New("dead entity")
	ErrComponent = errors.New("bad component")
	ErrMissing   = errors.New("missing component")
	ErrCycle     = errors.New("parent cycle")
	ErrUUID      = errors.New("UUID in use")
)
