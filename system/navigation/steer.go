package navigation

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform/fmath"
)

// steer finds the way of an agent that has a goal, and updates its status.
func (g *guide) steer(t *traveller, delta float32) {
	p := &t.progress
	t.stop = t.StopDistance
	if t.group.TargetRadius > 0 {
		t.stop = spatial.Max(t.stop, t.Radius+t.group.TargetRadius)
	}
	t.distance = distance(t.at, t.target)
	if t.Status == AtGoal {
		// The margin keeps an agent that is jostled from leaving and arriving over and over.
		if t.group.Goal.HasPoint && !t.fresh || t.distance <= spatial.Max(p.Reach, t.stop)+t.Radius {
			t.wait(0, onTheWay)
			return
		}
		t.Status, t.fresh = Moving, true
	}
	t.stride = float32(t.Speed * delta)
	// One that has no way may be asleep, and so cannot wait for its turn.
	t.looks = t.Status == NoWay || (g.tick+uint64(p.Agent.Index()))%lookEvery == 0
	switch g.findWay(t); {
	case t.outcome == atPlansEnd || p.Flags&queued != 0 && !t.fresh || t.isWithinStop(delta):
		t.Status, p.Reach = AtGoal, t.distance
		t.wait(0, onTheWay)
	case t.outcome == unreachable:
		t.Status = NoWay
	case t.Status == Idle || t.Status != Moving && !t.heading.IsZero():
		t.Status = Moving
	}
}

// isWithinStop reports whether an agent is within its stopping distance, both in a straight line and along its way.
func (t *traveller) isWithinStop(delta float32) bool {
	beyond := spatial.Max(t.left, t.distance) - t.stop
	if t.Acceleration.IsSet() { // it cannot land exactly
		beyond -= float32(length(crowd.Vec(t.progress.Pace)) * delta)
	}
	return beyond <= 2*t.Radius && beyond <= t.tolerance()
}

// walk returns the heading and the length of an agent's step along its way, within its speed and acceleration.
func (t *traveller) walk(delta float32) (heading crowd.Vec, stride float32) {
	if t.Acceleration.IsSet() && t.Status != AtGoal {
		return t.accelerate(delta)
	}
	if stride = spatial.Min(t.stride, t.limit); stride > 0 {
		return t.heading, stride
	}
	return crowd.Vec{}, 0
}

func (t *traveller) accelerate(delta float32) (heading crowd.Vec, stride float32) {
	acceleration, speed := t.Acceleration.Or(0), t.Speed
	if t.left < infinity { // plan to brake with less than the whole acceleration, which leaves some for turning
		speed = spatial.Min(speed, fmath.Sqrt(float32(1.5*acceleration)*spatial.Max(t.left-t.stop, t.tolerance())))
	}
	velocity := crowd.Vec(t.progress.Pace)
	change := t.heading.Mul(speed).Sub(velocity)
	if most, wanted := float32(acceleration*delta), length(change); wanted > most {
		change = change.Mul(most / wanted)
	}
	velocity = velocity.Add(change)
	if speed = length(velocity); speed > float32(1e-3*t.Radius) {
		return velocity.Mul(1 / speed), float32(speed * delta)
	}
	return crowd.Vec{}, 0
}
