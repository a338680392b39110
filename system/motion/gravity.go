package motion

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform/fmath"
)

// Gravity is the component that accelerates an entity's [Velocity] or [Velocity3d]
// in the XY plane. Each tick changes the velocity first and then moves by the new one,
// so n ticks of dt seconds carry a body v·n·dt + a·dt²·n(n+1)/2.
type Gravity struct {
	// Acceleration is in units a second squared. Y is up, so {0, -900} pulls down.
	Acceleration mgl32.Vec2
	// MaxFall caps the speed in the direction of Acceleration, so at 0 the entity hovers. If it is unset or negative, there is no cap.
	MaxFall optional.Float
}

// Apply returns a linear velocity after one tick of delta seconds.
// It is for systems that move [External] entities.
func (g Gravity) Apply(v mgl32.Vec2, delta float32) mgl32.Vec2 {
	if g.accelerate(&v, delta); g.MaxFall.IsSet() {
		g.capFallSpeed(&v)
	}
	return v
}

// accelerate adds a tick's acceleration to v. The float32 conversions forbid fused multiply-add, which only some processors have.
func (g *Gravity) accelerate(v *mgl32.Vec2, delta float32) {
	v[0] += float32(g.Acceleration[0] * delta)
	v[1] += float32(g.Acceleration[1] * delta)
}

// capFallSpeed limits the component of v along Acceleration to MaxFall, and leaves the sideways component alone.
func (g *Gravity) capFallSpeed(v *mgl32.Vec2) {
	x, y := v[0], v[1]
	magnitude := fmath.Len2(g.Acceleration)
	maxFall := g.MaxFall.Or(0)
	if magnitude == 0 || !(maxFall >= 0) { // a negative or NaN MaxFall is no cap
		return
	}
	downX, downY := g.Acceleration[0]/magnitude, g.Acceleration[1]/magnitude
	fall := float32(x*downX) + float32(y*downY)
	if fall <= maxFall {
		return
	}
	// Subtracting the whole fall and then adding MaxFall, not their difference, gives exactly MaxFall when gravity is along an axis.
	v[0], v[1] = x-float32(fall*downX)+float32(maxFall*downX), y-float32(fall*downY)+float32(maxFall*downY)
}

// The cache types of the two gravity integrators.
type (
	falling2d integratorView[Velocity, Gravity]
	falling3d integratorView[Velocity3d, Gravity]
)

// fall2d is Apply for a batch. It is written out so that accelerate is inlined, and an entity with no MaxFall costs no call.
func fall2d(velocities []Velocity, gravities []Gravity, delta float32) {
	velocities = velocities[:len(gravities)]
	for i := range gravities {
		g, v := &gravities[i], &velocities[i].Linear
		if g.accelerate(v, delta); g.MaxFall.IsSet() {
			g.capFallSpeed(v)
		}
	}
}

func fall3d(velocities []Velocity3d, gravities []Gravity, delta float32) {
	velocities = velocities[:len(gravities)]
	for i := range gravities {
		v := &velocities[i].Linear
		*v = gravities[i].Apply(v.Vec2(), delta).Vec3(v[2])
	}
}
