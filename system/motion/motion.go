package motion

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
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

type movers[T, V any] struct {
	ID        []entity.ID
	Transform []T
	Velocity  []V        `cache:"read"`
	_         []External `cache:"without"`
}

// The caches have names of their own, because error messages show them.
type (
	movers2d     movers[transform.Transform2d, Velocity]
	movers3d     movers[transform.Transform3d, Velocity3d]
	movers3dBy2d movers[transform.Transform3d, Velocity]
	movers2dBy3d movers[transform.Transform2d, Velocity3d]
)

// System returns the motion system, which runs in the Move phase unless it is added in another.
// It may be added to any number of scenes. An entity that is in several running ones moves once a tick.
func System() system.System { return system.New(Name, setup) }

// setup is not a literal inside System, because the compiler would copy it to
// each caller, and the copies allocate for their loops over the caches.
func setup(c *system.Context) error {
	var delta float32
	flat := newSweep(c, func(b movers2d) []entity.ID { return b.ID }, func(b movers2d) { move2d(b.Transform, b.Velocity, delta) })
	solid := newSweep(c, func(b movers3d) []entity.ID { return b.ID }, func(b movers3d) { move3d(b.Transform, b.Velocity, delta) })
	sliding := newSweep(c, func(b movers3dBy2d) []entity.ID { return b.ID }, func(b movers3dBy2d) {
		for i, v := range b.Velocity {
			move3d(b.Transform[i:], []Velocity3d{v.solid()}, delta)
		}
	})
	flattened := newSweep(c, func(b movers2dBy3d) []entity.ID { return b.ID }, func(b movers2dBy3d) {
		for i, v := range b.Velocity {
			move2d(b.Transform[i:], []Velocity{v.flat()}, delta)
		}
	})
	flatFalling := newSweep(c, func(b falling2d) []entity.ID { return b.ID }, func(b falling2d) { fall2d(b.Velocity, b.Gravity, delta) })
	solidFalling := newSweep(c, func(b falling3d) []entity.ID { return b.ID }, func(b falling3d) { fall3d(b.Velocity, b.Gravity, delta) })
	phase := system.In(c.PhaseOr(system.Move))
	require(c, phase)
	moveBodies := moveUnclaimedBodies(c, phase)
	log := newStepLog(c)
	tweens := newTweener(c, log)
	system.On(c, func(e system.Computation) {
		delta = e.Delta
		log.begin(e.Tick)
		tweens.start(e.Tick)
		flatFalling.run(e.Tick)
		solidFalling.run(e.Tick)
		flat.run(e.Tick)
		solid.run(e.Tick)
		sliding.run(e.Tick)
		flattened.run(e.Tick)
		moveBodies(e)
		if log.on {
			flat.each(func(b movers2d) { log.drove2d(b.ID, b.Velocity, delta) })
			solid.each(func(b movers3d) { log.drove3d(b.ID, b.Velocity, delta) })
			sliding.each(func(b movers3dBy2d) { log.drove2d(b.ID, b.Velocity, delta) })
			flattened.each(func(b movers2dBy3d) { log.drove3d(b.ID, b.Velocity, delta) })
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
