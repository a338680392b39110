package motion

import (
	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "motion"

// System returns the motion system, which runs in the Move phase unless it is added in another.
// It may be added to any number of scenes. An entity that is in several running scenes moves once a tick.
func System() system.System { return system.New(Name, setup) }

// setup builds one scene's motion system. It is not a function literal inside System, because the compiler
// would then copy it into each caller, and in those copies the loops over the caches allocate.
func setup(c *system.Context) error {
	velocity2d, velocity3d := newIntegrator[movers2d](c, move2d), newIntegrator[movers3d](c, move3d)
	velocity2dOn3d, velocity3dOn2d := newIntegrator[movers3dBy2d](c, move3dBy2d), newIntegrator[movers2dBy3d](c, move2dBy3d)
	gravity2d, gravity3d := newIntegrator[falling2d](c, fall2d), newIntegrator[falling3d](c, fall3d)
	gravity3d.skip = gravity2d.cache.All.Has // gravity acts once on an entity that has both velocities
	phase := system.In(c.PhaseOr(system.Move))
	requireComponents(c, phase)
	moveUnclaimedBodies := newBodyFallback(c, phase)
	steps := newStepLog(c)
	// An entity that gets a FadeTo is given an Opacity if it has none.
	lacking := system.NewCache[system.Lacking[FadeTo, renderdata.Opacity]](c)
	lacking.OnEnter(func(id entity.ID) {
		if lacking.Has(id) { // an earlier hook may have changed the entity
			c.Fail(entity.Set(c.World(), id, renderdata.Opacity{}))
		}
	})
	tweens := newTweenPasses(c, steps)
	var ended []TweenEnded // the events of the current tick; the memory is reused
	system.On(c, func(e system.Computation) {
		steps.begin(e.Tick)
		for _, pass := range tweens {
			pass.prepare(e.Tick)
		}
		gravity2d.run(e)
		gravity3d.run(e)
		velocity2d.run(e)
		velocity3d.run(e)
		velocity2dOn3d.run(e)
		velocity3dOn2d.run(e)
		moveUnclaimedBodies(e)
		if len(steps.wanting) > 0 {
			velocity2d.visit(steps.addVelocities2d)
			velocity3d.visit(steps.addVelocities3d)
			velocity2dOn3d.visit(steps.addVelocities2d)
			velocity3dOn2d.visit(steps.addVelocities3d)
		}
		ended = ended[:0]
		for _, pass := range tweens {
			ended = pass.advance(ended)
		}
		// The events follow all the passes, so that a tween which a handler sets starts on the next tick.
		for _, event := range ended {
			if c.World().Alive(event.Entity) {
				system.Emit(c, event)
			}
		}
		steps.deliver()
	}, phase)
	return nil
}

// These cache types match the entities whose velocity or gravity has nothing to act on.
type (
	velocityAlone[V any] struct {
		_ []V
		_ []transform.GlobalTransform `cache:"without"`
		_ []External                  `cache:"without"`
	}
	gravityAlone struct {
		_ []Gravity
		_ []Velocity   `cache:"without"`
		_ []Velocity3d `cache:"without"`
		_ []External   `cache:"without"`
	}
)

// requireComponents fails the game if an entity has a component of this package without the one that it acts on.
func requireComponents(c *system.Context, phase system.Option) {
	r := system.NewRequirements(c, phase)
	system.Require[velocityAlone[Velocity]](r, "a Velocity needs a Transform2d or a Transform3d")
	system.Require[velocityAlone[Velocity3d]](r, "a Velocity3d needs a Transform2d or a Transform3d")
	system.Require[gravityAlone](r, "Gravity needs a Velocity or a Velocity3d")
	system.Require[system.Lacking[MoveTo, transform.Transform2d]](r, "a MoveTo needs a Transform2d; for a Transform3d, use MoveTo3d")
	system.Require[system.Lacking[TurnTo, transform.Transform2d]](r, "a TurnTo needs a Transform2d; for a Transform3d, use TurnTo3d")
	system.Require[system.Lacking[ScaleTo, transform.Transform2d]](r, "a ScaleTo needs a Transform2d; for a Transform3d, use ScaleTo3d")
	system.Require[system.Lacking[MoveTo3d, transform.Transform3d]](r, "a MoveTo3d needs a Transform3d; for a Transform2d, use MoveTo")
	system.Require[system.Lacking[TurnTo3d, transform.Transform3d]](r, "a TurnTo3d needs a Transform3d; for a Transform2d, use TurnTo")
	system.Require[system.Lacking[ScaleTo3d, transform.Transform3d]](r, "a ScaleTo3d needs a Transform3d; for a Transform2d, use ScaleTo")
}
