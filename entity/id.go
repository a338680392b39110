package entity

import ecsentity "github.com/diorama/diorama/internal/ecs/entity"

// ID names an entity within one game. It is a uint64, and zero is none. The ID of a removed
// entity never names a later one, unless the game is restored to an earlier state.
//
// It has two methods:
//
//	func (id ID) Index() int
//	func (id ID) String() string
//
// Index is a small number that no other living entity has, for a system that
// keeps data of its own in a slice. A removed entity's is given to a later one.
// String gives the form that messages use, such as "3v1", or "none" for zero.
type ID = ecsentity.ID

// Removed is published for each entity that is removed, children first, while
// its components can still be read. Its one field names the entity:
//
//	struct{ ID ID }
type Removed = ecsentity.Removed

// The compiler passes on the inline body of another package's method only if this package has inlined it.
// Without this call, ID.Index would be a real call in each system's inner loops.
var _ = ID(0).Index()
