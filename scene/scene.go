package scene

import (
	"slices"

	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// Scene describes a scene. It holds no state, so several games can add the same one.
type Scene struct {
	id       string
	systems  []system.System
	populate []func(*system.Context) error
	local    []Option // of the local half, if there is one
}

// Option configures a scene.
type Option func(*Scene)

// New returns a scene with an ID that is unique in its game.
func New(id string, opts ...Option) *Scene {
	return new(option.Apply(Scene{id: id}, opts))
}

// ID returns the scene's ID.
func (s *Scene) ID() string { return s.id }

// Populate has f make the scene's entities, just before its first activation
// and at each restart. Its subscriptions and caches last until the next restart, and
// a game cannot be saved while it has any, so make those in a system. If it
// fails, its entities, subscriptions, random draws, scene changes and writes to
// the scene's state are undone, as they are for a system's Setup. What it did to
// older entities and to resources stays, and the IDs of its entities are used up.
func Populate(f func(*system.Context) error) Option {
	return func(s *Scene) { s.populate = append(s.populate, f) }
}

// Entity is a [Populate] that spawns one entity.
func Entity(components ...any) Option {
	components = slices.Clone(components)
	return Populate(func(c *system.Context) error {
		_, err := c.Spawn(components...)
		return err
	})
}

// Systems has [Stage.AddScene] add systems to the scene, in order. If one is refused, so is the scene.
func Systems(systems ...system.System) Option {
	return func(s *Scene) { s.systems = append(s.systems, systems...) }
}

// Local gives the scene a local half: systems and entities that each player has for themselves, such as a camera and a HUD.
// They are in the local game (see game.Local), as a scene of the same ID, and so outside snapshots, saves and the hash.
// They reach the simulated scene through [system.Context.Simulation].
//
// The half starts, pauses, restarts and ends with the scene, at the end of the tick in which the scene does, or else before the
// next tick or frame. Pushing a local scene does not pause it.
//
// It also restarts when this machine's players get other numbers (see input.Seat), and when a load or a rollback undoes
// the scene's start. A rollback that then repeats that start restarts only a half whose Populate uses Context.Simulation.
func Local(opts ...Option) Option {
	return func(s *Scene) { s.local = append(s.local, opts...) }
}

// halfAdder returns the function that adds the scene's local half to the local game, or nil if it has none.
func (s *Scene) halfAdder() func(*schedule.SceneSet) error {
	if len(s.local) == 0 {
		return nil
	}
	return func(local *schedule.SceneSet) error { return (*Stage)(local).AddScene(New(s.id, s.local...)) }
}

// runPopulate calls the functions given to Populate, in order.
func (s *Scene) runPopulate(populateSystem *schedule.System) error {
	for _, populate := range s.populate {
		if err := populate((*system.Context)(populateSystem)); err != nil {
			return err
		}
	}
	return nil
}
