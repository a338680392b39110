package particles

import (
	"github.com/diorama/diorama/system"
)

// Name is the name of the system.
const Name = "particles"

// System returns the particle system, which draws the emitters registered with it and the scene's bursts. It may be added to any number of scenes.
func System() system.System { return system.New(Name, setup) }

func setup(c *system.Context) error {
	c.RefusePhase()
	pool, projections := &cloudPool{c: c}, new(projections)
	system.On(c, func(system.Render) { projections.beginFrame() }, system.In(system.Input))
	setUpEmitters(c, pool, projections, setUpBursts(c, pool, projections))
	return nil
}
