package navigation

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform/fmath"
)

// steer updates the status of an agent that has a goal, and returns the way that it should walk.
func (g *guide) steer(t *traveller, delta float32) way {
	p := &t.progress
	t.target, t.stop = vec(t.group.Target), t.StopDistance
	if t.group.TargetRadius > 0 {
		t.stop = spatial.Max(t.stop, t.Radius+t.group.TargetRadius)
	}
	t.distance = distance(t.at, t.target)
	if t.Status == AtGoal {
		// The margin keeps an agent that is jostled from leaving and arriving over and over.
		if t.group.Goal.HasPoint && !t.fresh || t.distance <= spatial.Max(p.Reach, t.stop)+t.Radius {
			return way{}
		}
		t.Status, t.fresh = Moving, true
	}
	t.stride = float32(t.Speed * delta)
	// One that has no way may be asleep, and so cannot wait for its turn.
	t.looks = t.Status == NoWay || (g.tick+uint64(p.Agent.Index()))%lookEvery == 0
	w := g.wayFor(t)

	near := t.stop + t.tolerance()
	if t.Acceleration.IsSet() { // it cannot land exactly
		near += float32(length(vec(p.Pace)) * delta)
	}
	switch {
	case w.atEnd || w.left <= near && t.distance <= near || p.Flags&queued != 0 && !t.fresh:
		t.Status, p.Reach = AtGoal, t.distance
		return way{}
	case w.none:
		t.Status = NoWay
	case t.Status == Idle || !w.heading.IsZero():
		t.Status = Moving
	}
	return w
}

// walk returns the heading and the length of an agent's step along a way, within its speed and acceleration.
func (t *traveller) walk(w *way, delta float32) (heading crowd.Vec, stride float32) {
	if !t.Acceleration.IsSet() || t.Status == AtGoal {
		if stride = spatial.Min(t.stride, w.limit); stride > 0 {
			return w.heading, stride
		}
		return crowd.Vec{}, 0
	}
	acceleration, speed := t.Acceleration.Or(0), t.Speed
	if w.left < infinity { // plan to brake with less than the whole acceleration, which leaves some for turning
		speed = spatial.Min(speed, fmath.Sqrt(float32(1.5*acceleration)*spatial.Max(w.left-t.stop, t.tolerance())))
	}
	velocity := vec(t.progress.Pace)
	change := w.heading.Mul(speed).Sub(velocity)
	if most, wanted := float32(acceleration*delta), length(change); wanted > most {
		change = change.Mul(most / wanted)
	}
	velocity = velocity.Add(change)
	if speed = length(velocity); speed > float32(1e-3*t.Radius) {
		return velocity.Mul(1 / speed), float32(speed * delta)
	}
	return crowd.Vec{}, 0
}
