package scene

import (
	"errors"

	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
)

// Errors of a stage's methods, for use with errors.Is.
var (
	// ErrUnknownScene means that no scene has the ID.
	ErrUnknownScene = ecs.ErrNoScene
	// ErrUnknownSystem means that the scene has no system of that name.
	ErrUnknownSystem = schedule.ErrNoSystem
	// ErrDuplicate means that a scene or a system has been added already.
	ErrDuplicate = errors.New("added already")
	// ErrInvalid means that a scene, a system or a function of theirs is nil or has no name.
	ErrInvalid = schedule.ErrInvalid
	// ErrState means that a scene change does not suit the scene's state.
	ErrState = schedule.ErrState
	// ErrOrder means that Before and After contradict each other or the phases.
	ErrOrder = schedule.ErrOrder
	// ErrRegistered means that the entity is registered with the system already.
	ErrRegistered = ecs.ErrRegistered
	// ErrNotRegistered means that the entity is not in the system, or not in the scene.
	ErrNotRegistered = ecs.ErrNotMember
	// ErrUnfit means that the entity fits none of the system's caches.
	ErrUnfit = ecs.ErrUnfit
)
