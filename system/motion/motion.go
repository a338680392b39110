// Package motion moves and turns entities at constant rates.
//
// Add [System] to a scene. It acts on the entities registered with it that have
// a Transform2d and a [Velocity], or a Transform3d and a [Velocity3d]. It runs in
// the Move phase, so it sees the velocities that the tick's Update phase set.
// Results are the same, bit for bit, on every platform.
package motion

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Name is the name of the system.
const Name = "motion"

// Velocity is the component that moves a Transform2d, in its parent's space.
type Velocity struct {
	// Linear is in units a second.
	Linear mgl32.Vec2
	// Angular is in radians a second, anticlockwise. Scripts give it in degrees.
	Angular float32 `unit:"radians"`
}

// Velocity3d is the component that moves a Transform3d, in its parent's space.
type Velocity3d struct {
	// Linear is in units a second.
	Linear mgl32.Vec3
	// Angular points along the axis of the turn, which is anticlockwise as seen from
	// its tip. Its length is in radians a second. Scripts give it in degrees.
	Angular mgl32.Vec3 `unit:"radians"`
}

type movers2d struct {
	Transform []transform.Transform2d
	Velocity  []Velocity `cache:"read"`
}

type movers3d struct {
	Transform []transform.Transform3d
	Velocity  []Velocity3d `cache:"read"`
}

// System returns the motion system. It may be added to any number of scenes;
// an entity that is in two running ones moves twice.
func System() system.System { return system.New(Name, setup) }

// setup is not a literal inside System, because the compiler would copy it to
// each caller, and the copies allocate for their loops over the caches.
func setup(c *system.Context) error {
	flat, solid := system.NewCache[movers2d](c), system.NewCache[movers3d](c)
	system.On(c, func(e system.Computation) {
		for batch := range flat.Batches() {
			move2d(batch.Transform, batch.Velocity, e.Delta)
		}
		for batch := range solid.Batches() {
			move3d(batch.Transform, batch.Velocity, e.Delta)
		}
	}, system.In(system.Move))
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
