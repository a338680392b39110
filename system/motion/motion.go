package motion

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Name is the name of the system.
const Name = "motion"

// Velocity is the component that moves an entity in the XY plane of its parent's space.
type Velocity struct {
	// Linear is in units a second.
	Linear mgl32.Vec2
	// Angular is in radians a second, anticlockwise. Scripts give it in degrees.
	Angular float32 `unit:"radians"`
}

// Velocity3d is the component that moves an entity in its parent's space.
// A Transform2d takes the part in its plane: it moves along X and Y, and turns about Z.
type Velocity3d struct {
	// Linear is in units a second.
	Linear mgl32.Vec3
	// Angular points along the axis of the turn, which is anticlockwise as seen from
	// its tip. Its length is in radians a second. Scripts give it in degrees.
	Angular mgl32.Vec3 `unit:"radians"`
}

func (v Velocity) solid() Velocity3d { return Velocity3d{v.Linear.Vec3(0), mgl32.Vec3{2: v.Angular}} }

func (v Velocity3d) flat() Velocity { return Velocity{v.Linear.Vec2(), v.Angular[2]} }

// The caches have names of their own, because error messages show them.
type (
	movers2d     columns[transform.Transform2d, Velocity]
	movers3d     columns[transform.Transform3d, Velocity3d]
	movers3dBy2d columns[transform.Transform3d, Velocity]
	movers2dBy3d columns[transform.Transform2d, Velocity3d]
)

// System returns the motion system, which runs in the Move phase unless it is added in another.
// It may be added to any number of scenes. An entity that is in several running ones moves once a tick.
func System() system.System { return system.New(Name, setup) }

// setup is not a literal inside System, because the compiler would copy it to
// each caller, and the copies allocate for their loops over the caches.
func setup(c *system.Context) error {
	flat, solid := newSweep[movers2d](c, move2d), newSweep[movers3d](c, move3d)
	sliding, flattened := newSweep[movers3dBy2d](c, move3dBy2d), newSweep[movers2dBy3d](c, move2dBy3d)
	flatFalling, solidFalling := newSweep[falling2d](c, fall2d), newSweep[falling3d](c, fall3d)
	solidFalling.except = flatFalling.cache.Has // an entity with both velocities falls once
	phase := system.In(c.PhaseOr(system.Move))
	require(c, phase)
	moveBodies := moveUnclaimedBodies(c, phase)
	log := newStepLog(c)
	tweens := newTweener(c, log)
	system.On(c, func(e system.Computation) {
		log.begin(e.Tick)
		tweens.start(e.Tick)
		flatFalling.run(e)
		solidFalling.run(e)
		flat.run(e)
		solid.run(e)
		sliding.run(e)
		flattened.run(e)
		moveBodies(e)
		if log.on {
			flat.record(log.drove2d)
			solid.record(log.drove3d)
			sliding.record(log.drove2d)
			flattened.record(log.drove3d)
		}
		tweens.advance()
		log.end()
	}, phase)
	return nil
}

// The loops index single floats because the compiler keeps arrays in memory,
// and convert each product so that it is not fused with the sum.

func move2d(transforms []transform.Transform2d, velocities []Velocity, delta float32) {
	transforms = transforms[:len(velocities)]
	for i := range velocities {
		t, v := &transforms[i], &velocities[i]
		t.Position[0] += float32(v.Linear[0] * delta)
		t.Position[1] += float32(v.Linear[1] * delta)
		if v.Angular != 0 {
			t.Rotate(float32(v.Angular * delta))
		}
	}
}

func move3d(transforms []transform.Transform3d, velocities []Velocity3d, delta float32) {
	transforms = transforms[:len(velocities)]
	for i := range velocities {
		t, v := &transforms[i], &velocities[i]
		t.Position[0] += float32(v.Linear[0] * delta)
		t.Position[1] += float32(v.Linear[1] * delta)
		t.Position[2] += float32(v.Linear[2] * delta)
		if v.Angular != (mgl32.Vec3{}) {
			t.Rotate(v.Angular, float32(fmath.Len3(v.Angular)*delta))
		}
	}
}

func move3dBy2d(transforms []transform.Transform3d, velocities []Velocity, delta float32) {
	for i, v := range velocities {
		move3d(transforms[i:], []Velocity3d{v.solid()}, delta)
	}
}

func move2dBy3d(transforms []transform.Transform2d, velocities []Velocity3d, delta float32) {
	for i, v := range velocities {
		move2d(transforms[i:], []Velocity{v.flat()}, delta)
	}
}
