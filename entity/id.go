package entity

import (
	"github.com/diorama/diorama/internal/ecs"
)

// ID names an entity within one game. Zero is none. The ID of a removed entity
// never names a later one, unless the game is restored to an earlier state.
type ID uint64

func (id ID) String() string { return ecs.ID(id).String() }

// Index is a small number that no other living entity has, for a system that
// keeps data of its own in a slice. A removed entity's is given to a later one.
func (id ID) Index() int { return int(uint32(id)) }
