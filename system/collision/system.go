package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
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
	system.On(c, func(e system.Computation) {
		if bodies.cache.Len() == 0 {
			s.history.clear()
			return
		}
		intrinsic.Propagate(c.World())
		bodies.moveAll(e)
	}, system.In(system.Propagate))
	// Propagation does nothing in the handler that wrote the transforms, so this is another.
	system.On(c, func(system.Computation) {
		intrinsic.Propagate(c.World())
		bodies.announce()
	}, system.In(system.Propagate))
	system.On(c, func(system.Computation) {
		intrinsic.Propagate(c.World())
		s.refresh()
		s.check3d()
		s.updateContacts()
		s.endTick()
		s.trimContacts()
	}, system.In(system.React))
	system.On(c, func(system.Began) { s.endTick() }, system.In(system.Propagate)) // the system may have been disabled before React
	system.On(c, func(system.Restored) { s.restored() })
	onOwnDeactivation(c, func() { s.releaseContacts(0) })
	return nil
}

type (
	// deactivation is what a scene's collision system does when the scene stops, or nil.
	deactivation func()
	// watchingScenes says that onOwnDeactivation has subscribed.
	watchingScenes bool
)

// onOwnDeactivation has f called when the system's scene is deactivated. It subscribes once
// for the game, since a handler in each scene would make stopping n scenes quadratic.
func onOwnDeactivation(c *system.Context, f deactivation) {
	*system.Transient[deactivation](c) = f
	stage, watching := scene.StageOf(c), entity.Transient[watchingScenes](c.World())
	if *watching {
		return
	}
	*watching = true
	eventbus.Subscribe(c.Bus(), func(e scene.Deactivated) {
		if f, err := scene.Transient[deactivation](stage, e.Scene); err == nil && *f != nil {
			(*f)()
		}
	})
}
