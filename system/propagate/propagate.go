// Package propagate holds the transform systems, which keep every
// GlobalTransform current. A game runs them for all its entities, first in the
// Propagate phase, so nothing needs to add them or register with them.
package propagate

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Systems returns the system for entities outside any hierarchy, and the one for trees.
func Systems() []system.System {
	return []system.System{
		pass("propagate-flat", transform.Passes.Flat),
		pass("propagate-trees", transform.Passes.Trees),
	}
}

func pass(name string, run func(transform.Passes)) system.System {
	return system.New(name, func(c *system.Context) error {
		passes := transform.PassesOf(c.World())
		system.On(c, func(system.Computation) { run(passes) }, system.In(system.Propagate))
		return nil
	})
}
