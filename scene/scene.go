package scene

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Scene describes a scene. It holds no state, so several games can add the same one.
type Scene struct {
	id       string
	populate []func(*system.Context) error
}

// Option configures a scene.
type Option func(*Scene)

// New returns a scene with an ID that is unique in its game.
func New(id string, opts ...Option) *Scene {
	s := &Scene{id: id}
	for _, apply := range opts {
		if apply != nil {
			apply(s)
		}
	}
	return s
}

// ID returns the scene's ID.
func (s *Scene) ID() string { return s.id }

// Populate has f make the scene's entities, just before its first activation
// and at each restart. Its subscriptions last until the next restart. If it
// fails, its entities, subscriptions, random draws, scene changes and writes to
// the scene's state are undone, as they are for a system's Setup. What it did to
// older entities and to resources stays, and the IDs of its entities are used up.
func Populate(f func(*system.Context) error) Option {
	return func(s *Scene) { s.populate = append(s.populate, f) }
}

// Lifecycle events. The systems of every active scene hear them, paused or not,
// and a scene hears its own, from Activated to Deactivated.
type (
	// Activated is published when a scene starts, and at the end of an active one's restart.
	Activated struct{ Scene string }
	// Deactivated is published when a scene stops, and at the start of an active one's restart.
	Deactivated struct{ Scene string }
	// Paused is published when another scene is pushed over this one.
	Paused struct{ Scene string }
	// Resumed is published when a paused scene runs again.
	Resumed struct{ Scene string }
	// Transferred is published when an entity and its descendants have crossed to another scene.
	Transferred struct {
		Entity   entity.ID
		From, To string
	}
)
