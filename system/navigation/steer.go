package navigation

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform/fmath"
)

// steer finds the way of an agent that has a goal, and updates its status.
func (g *guide) steer(t *traveller, delta float32) {
	p := &t.Progress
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
	case t.outcome == atPlansEnd || p.Flags&queued != 0 && !t.fresh || t.isWithinStop():
		t.Status, p.Reach = AtGoal, t.distance
		t.wait(0, onTheWay)
	case t.outcome == unreachable:
		t.Status = NoWay
	case t.Status == Idle || t.Status != Moving && !t.heading.IsZero():
		t.Status = Moving
	case t.left == infinity && t.Status == Moving && !t.fresh && p.Pace != (xy{}):
		// It has just lost sight of its goal. Standing until it has a plan would be a stutter.
		outcome := t.outcome
		t.goStraight()
		t.left, t.outcome = infinity, outcome
	}
}

// isWithinStop reports whether an agent is within its stopping distance, both in a straight line and along its way.
// One that others are pushing cannot land exactly, so it need only cover the place.
func (t *traveller) isWithinStop() bool {
	beyond := spatial.Max(t.left, t.distance) - t.stop
	return beyond <= 2*t.Radius && (beyond <= t.tolerance() || t.Progress.Flags&pushed != 0 && beyond <= t.Radius/2)
}

// patience is the number of seconds for which an agent that gets nowhere goes on giving way to those with other goals.
// Two can otherwise step aside for each other for ever, where their ways bend.
const patience = 2

// isImpatient must be called on each tick on which the agent is Moving. The agent gets somewhere if it comes a radius
// nearer to a point than it has been. One that follows an entity may rightly come no nearer, so it need only move.
func (t *traveller) isImpatient(delta float32) bool {
	p := &t.Progress
	if !t.looks && !t.fresh {
		return p.Waited > patience
	}
	p.Waited += float32(lookEvery * delta)
	advanced := distance(t.at, crowd.Vec(p.Anchor)) > 2*t.Radius
	if t.group.Goal.HasPoint { // its way may have become longer, so after a spell of impatience moving is enough
		advanced = t.left < p.Nearest-t.Radius || advanced && p.Waited > 2*patience
	}
	if advanced || t.fresh {
		p.Anchor, p.Nearest, p.Waited = xy(t.at), t.left, 0
	}
	return p.Waited > patience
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

// accelerate limits only the speed, so that the agent never drifts off its way. A turn keeps the part of the speed that lies along the new heading.
func (t *traveller) accelerate(delta float32) (heading crowd.Vec, stride float32) {
	acceleration, pace := t.Acceleration.Or(0), crowd.Vec(t.Progress.Pace)
	change := float32(acceleration * delta)
	if t.heading.IsZero() { // it has nowhere to go, and brakes
		if speed := length(pace); speed > change {
			return pace.Mul(1 / speed), float32((speed - change) * delta)
		}
		return crowd.Vec{}, 0
	}
	wanted := spatial.Min(t.Speed, fmath.Sqrt(float32(2*acceleration)*spatial.Max(t.left-t.stop, t.tolerance())))
	speed := spatial.Max(pace.Dot(t.heading), 0)
	speed = spatial.Max(speed-change, spatial.Min(wanted, speed+change))
	if stride = spatial.Min(float32(speed*delta), t.limit); stride > 0 {
		return t.heading, stride
	}
	return crowd.Vec{}, 0
}
