package collision

import (
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "collision"

// System returns the collision system, which may be added to any number of
// scenes. It moves bodies in the Propagate phase, when all else has moved, and
// finds contacts in the React phase.
func System() system.System { return system.New(Name, setup) }

func setup(c *system.Context) error {
	c.RefusePhase()
	s := SpaceOf(c)
	s.attach(c)
	require(c, system.In(system.Propagate))
	bodies := newBodies(s)
	passes := transform.PassesOf(c.World())
	propagate := func() {
		passes.Flat()
		passes.Trees()
	}
	system.On(c, func(e system.Computation) {
		if bodies.cache.Len() == 0 {
			s.history.clear()
			return
		}
		propagate()
		bodies.moveAll(e)
	}, system.In(system.Propagate))
	// Propagation does nothing in the handler that wrote the transforms, so this is another.
	system.On(c, func(system.Computation) {
		propagate()
		bodies.announce()
	}, system.In(system.Propagate))
	system.On(c, func(system.Computation) {
		propagate()
		s.refresh()
		s.check3d()
		s.updateContacts()
		s.endTick()
		s.trimContacts()
	}, system.In(system.React))
	system.On(c, func(system.Restored) { s.restored() })
	system.On(c, func(e scene.Deactivated) {
		if e.Scene == c.Scene() {
			s.releaseContacts(0)
		}
	}, system.In(system.React))
	return nil
}
