package particles

import (
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/half"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// Name is the name of the system.
const Name = "particles"

// System returns the particle system, which draws the emitters registered with it and the scene's bursts. It may be added to any number of scenes.
// In a local half it also draws the emitters of the simulated scene, unless that has the system itself.
func System() system.System { return system.New(Name, setup) }

func setup(c *system.Context) error {
	c.RefusePhase()
	setUpScene(c)
	if half.PresentsForSimulation(c, Name) {
		intrinsic.InEveryRun(c.Simulation(), func() { setUpScene(c.Simulation()) })
	}
	return nil
}

func setUpScene(c *system.Context) {
	pool, projections := &cloudPool{c: c}, new(projections)
	system.On(c, func(system.Render) { projections.beginFrame() }, system.In(system.Input))
	setUpEmitters(c, pool, projections, setUpBursts(c, pool, projections))
}
