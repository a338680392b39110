// Package half is for built-in systems that may be added to a scene's local half (see scene.Local), and then also present the simulated scene.
package half

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// Is reports whether a system is in a local half.
func Is(c *system.Context) bool { return c.IsLocal() && c.Simulation().Scene() != "" }

// PresentsForSimulation reports whether a system is in a local half whose simulated scene has no system of the given name.
func PresentsForSimulation(c *system.Context, name string) bool {
	return Is(c) && !scene.StageOf(c.Simulation()).HasSystem(c.Scene(), name)
}

// SimulatedOrSelf returns the view of the simulated scene for a system in a local half, and otherwise c.
func SimulatedOrSelf(c *system.Context) *system.Context {
	if Is(c) {
		return c.Simulation()
	}
	return c
}

// Cameras is a transient value of a simulated scene, through which the sound system, which does not import the
// render system, finds the cameras of the scene's local half. It is zero unless that half has the render system.
type Cameras struct {
	World  *entity.World                 // the local one
	Append func([]entity.ID) []entity.ID // appends the cameras that draw on the screen
}
