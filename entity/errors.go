package entity

import "github.com/diorama/diorama/internal/ecs/entity"

// Errors of this package and of calls that take entities, for use with errors.Is.
var (
	// ErrDead means that an ID names no living entity.
	ErrDead = entity.ErrDead
	// ErrComponent means that a value cannot be used as a component.
	ErrComponent = entity.ErrComponent
	// ErrMissing means that the entity lacks the component.
	ErrMissing = entity.ErrMissing
	// ErrCycle means that an entity would become its own ancestor.
	ErrCycle = entity.ErrCycle
	// ErrUUID means that another entity has the UUID.
	ErrUUID = entity.ErrUUID
)
