package navigation

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform/fmath"
)

// steer finds the way of an agent that has a goal, and updates its status.
func (g *wayfinder) steer(t *agentTick, delta float32) {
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
	// An agent with no way tests on every tick that runs, since the ticks of a scene at rest are skipped and its turn may never come.
	t.testsSight = t.Status == NoWay || (g.tick+uint64(p.Agent.Index()))%sightTestInterval == 0
	switch g.findWay(t); {
	case t.outcome == atPlanEnd || p.Flags&queued != 0 && !t.fresh || t.isWithinStop() || t.group.TargetExtent > 0 && g.touchesTarget(t):
		t.Status, p.Reach = AtGoal, t.distance
		p.Flags.set(stoppedShort, t.outcome != atPlanEnd && p.Flags&queued != 0)
		t.wait(0, onTheWay)
	case t.outcome == unreachable:
		t.Status = NoWay
	case t.Status == Idle || t.Status != Moving && !t.heading.IsZero():
		t.Status = Moving
	case t.remaining == infinity && t.Status == Moving && !t.fresh && p.Pace != (xy{}):
		// It has just lost sight of its goal. Standing until it has a plan would be a stutter.
		outcome := t.outcome
		t.goStraight()
		t.remaining, t.outcome = infinity, outcome
	}
}

// isAwayFromGoal reports whether an agent that has arrived at a point would get nearer to it by setting off again.
// It would not from within the circle that the others which have arrived need round the point.
func (t *agentTick) isAwayFromGoal(stats *groupStats) bool {
	if t.Status != AtGoal || !t.group.Goal.HasPoint {
		return false
	}
	const looseness = 1.5 // the radius of a crowd at rest, over that of a circle with the sum of its members' areas
	nearest := t.StopDistance
	if t.Progress.Flags&stoppedShort == 0 { // a goal in a wall lets it come no nearer than it did
		nearest = spatial.Max(nearest, t.Progress.Reach)
	}
	others := fmath.Sqrt(spatial.Max(stats.arrivedArea-float32(t.Radius*t.Radius), 0))
	return distance(t.at, t.target) > nearest+float32(looseness*others)+float32(t.Radius/4)
}

// isWithinStop reports whether an agent is within its stopping distance, both in a straight line and along its way.
// An agent that others are pushing cannot land exactly, so it may be half a radius further away.
func (t *agentTick) isWithinStop() bool {
	beyond := spatial.Max(t.remaining, t.distance) - t.stop
	return beyond <= 2*t.Radius && (beyond <= t.tolerance() || t.Progress.Flags&pushed != 0 && beyond <= t.Radius/2)
}

// touchesTarget reports whether an agent that follows a solid is against it. Several plans may end at one place, where only
// one agent fits, so any place against a wall will do if it is near both the solid and the end of the plan.
func (g *wayfinder) touchesTarget(t *agentTick) bool {
	const nearEnd = 6 // in radii
	walls := &g.level.walls
	return t.remaining <= float32(nearEnd*t.Radius) && t.distance <= t.group.TargetExtent+t.Radius+walls.CellSize &&
		!walls.Fits(t.at.Add(t.target.Sub(t.at).Mul(t.Radius/4/spatial.Max(t.distance, t.Radius))), t.Radius)
}

// patience is the number of seconds for which an agent that gets nowhere goes on giving way to those with other goals.
// Two can otherwise step aside for each other for ever, where their ways bend.
const patience = 2

// isImpatient reports whether an agent has made no progress for longer than patience. It updates Anchor, Nearest
// and Waited in the agent's Progress, so it must be called on each tick on which the agent is Moving.
//
// Progress towards a point is coming a radius nearer to it than before. An agent that follows
// an entity may rightly come no nearer, so for it progress is moving by its own width.
func (t *agentTick) isImpatient(delta float32) bool {
	p := &t.Progress
	if !t.testsSight && !t.fresh {
		return p.Waited > patience
	}
	p.Waited += float32(sightTestInterval * delta)
	advanced := distance(t.at, crowd.Vec(p.Anchor)) > 2*t.Radius
	if t.group.Goal.HasPoint { // its way may have become longer, so after a spell of impatience moving is enough
		advanced = t.remaining < p.Nearest-t.Radius || advanced && p.Waited > 2*patience
	}
	if advanced || t.fresh {
		p.Anchor, p.Nearest, p.Waited = xy(t.at), t.remaining, 0
	}
	return p.Waited > patience
}

// walk returns the heading and the length of an agent's step along its way, within its speed and acceleration.
func (t *agentTick) walk(delta float32) (heading crowd.Vec, stride float32) {
	stride = t.stride
	if t.Acceleration.IsSet() && t.Status != AtGoal {
		if t.heading.IsZero() {
			return t.brake(delta)
		}
		stride = float32(t.acceleratedSpeed(delta) * delta)
	}
	if stride = spatial.Min(stride, t.limit); stride > 0 {
		return t.heading, stride
	}
	return crowd.Vec{}, 0
}

// brake is walk for an agent that has an Acceleration and nowhere to go. It slows down along its last heading.
func (t *agentTick) brake(delta float32) (heading crowd.Vec, stride float32) {
	pace, change := crowd.Vec(t.Progress.Pace), float32(t.Acceleration.Or(0)*delta)
	if speed := length(pace); speed > change {
		return pace.Mul(1 / speed), float32((speed - change) * delta)
	}
	return crowd.Vec{}, 0
}

// acceleratedSpeed returns this tick's speed for an agent that has an Acceleration, and slows it in time to stop at its goal.
// Only the speed is limited, so that the agent never drifts off its way. A turn keeps the part of the speed that lies along the new heading.
func (t *agentTick) acceleratedSpeed(delta float32) float32 {
	acceleration := t.Acceleration.Or(0)
	change := float32(acceleration * delta)
	wanted := spatial.Min(t.Speed, fmath.Sqrt(float32(2*acceleration)*spatial.Max(t.remaining-t.stop, t.tolerance())))
	speed := spatial.Max(crowd.Vec(t.Progress.Pace).Dot(t.heading), 0)
	return spatial.Max(speed-change, spatial.Min(wanted, speed+change))
}
