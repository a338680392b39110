package motion

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Velocity is the component that moves an entity in the XY plane of its parent's space.
type Velocity struct {
	// Linear is in units a second.
	Linear mgl32.Vec2
	// Angular is in radians a second, anticlockwise. Scripts give it in degrees.
	Angular float32 `unit:"radians"`
}

// Velocity3d is the component that moves an entity in its parent's space.
// An entity with a Transform2d stays in its plane: it moves along X and Y, and turns about Z.
type Velocity3d struct {
	// Linear is in units a second.
	Linear mgl32.Vec3
	// Angular points along the axis of the turn, which is anticlockwise as seen from
	// its tip. Its length is in radians a second. Scripts give it in degrees.
	Angular mgl32.Vec3 `unit:"radians"`
}

// The cache types for each pairing of a transform with a velocity: movers3dBy2d is a 3D transform moved by a 2D velocity.
// They are named types because error messages show them.
type (
	movers2d     integratorView[transform.Transform2d, Velocity]
	movers3d     integratorView[transform.Transform3d, Velocity3d]
	movers3dBy2d integratorView[transform.Transform3d, Velocity]
	movers2dBy3d integratorView[transform.Transform2d, Velocity3d]
)

// These functions move each transform by its velocity for delta seconds.
//
// They work on single floats because the compiler keeps a whole vector in memory, not in registers. Each product is
// converted to float32 so that it cannot be fused with the addition, which would round differently on some processors.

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
		move3d(transforms[i:], []Velocity3d{{v.Linear.Vec3(0), mgl32.Vec3{2: v.Angular}}}, delta)
	}
}

func move2dBy3d(transforms []transform.Transform2d, velocities []Velocity3d, delta float32) {
	for i, v := range velocities {
		move2d(transforms[i:], []Velocity{{v.Linear.Vec2(), v.Angular[2]}}, delta)
	}
}
