// Package propagate holds the transform systems, which keep every
// GlobalTransform current. A game runs them for all its entities, first in the
// Propagate phase, so nothing needs to add them or register with them.
package propagate

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// Systems returns the system for entities outside any hierarchy, and the one for trees.
func Systems() []system.System {
	return []system.System{
		pass("propagate-flat", intrinsic.PropagateFlat),
		pass("propagate-trees", intrinsic.PropagateTrees),
	}
}

func pass(name string, run func(*entity.World)) system.System {
	return system.New(name, func(c *system.Context) error {
		system.On(c, func(system.Computation) { run(c.World()) }, system.In(system.Propagate))
		return nil
	})
}
