package navigation

import (
	"github.com/diorama/diorama/system/navigation/internal/crowd"
)

const (
	// sightTestInterval is the number of ticks between an agent's tests of its line of sight. Agents take turns by their indexes.
	sightTestInterval = 8
	// sightCells is how near its goal must be, in cells, for an agent that has a route or a field to test for a straight way.
	sightCells = 16
	// nearCells is how near a goal or a route's point must be, in cells, for an agent to cut straight
	// across even in a scene with terrain, where the straight way may not be the cheapest.
	nearCells = 2
)

// wayfinder tells each agent which way its goal lies: straight ahead if nothing is between, and otherwise by a plan,
// which is its group's flow field or a route of its own. It writes only to the agent and its route, so agents may ask it in parallel.
type wayfinder struct {
	state  *state
	level  *level
	fields *fieldBuilder
	routes *routePlanner
	tick   uint64
}

// agentTick is the working data of one agent during the steer stage of one tick.
type agentTick struct {
	*Agent
	group      *group
	field      *builtField // that of its group, or nil
	at, target crowd.Vec
	distance   float32 // from at to target
	stop       float32 // how near to target it must come
	stride     float32 // the farthest that it can walk in this tick
	fresh      bool    // it has a new goal, or has been teleported
	testsSight bool    // it is this agent's turn to test lines of sight

	// The wayfinder's answer. It is written in place, since returning it cost a fifth of a tick.
	heading   crowd.Vec // of length 1, or zero to wait
	limit     float32   // how far it may walk along the heading
	remaining float32   // how far it has yet to go; infinite if that is not known
	outcome   outcome
}

// outcome is what findWay has learnt about an agent's plan.
type outcome uint8

const (
	onTheWay    outcome = iota
	atPlanEnd           // it is at the end of a route or field that is up to date
	unreachable         // a search has found no way
	needsRoute          // it has no plan, and must ask for a route
)

// wait sets the answer for an agent that is not to walk.
func (t *agentTick) wait(remaining float32, o outcome) {
	t.heading, t.limit, t.remaining, t.outcome = crowd.Vec{}, 0, remaining, o
}

// goStraight sets the answer for an agent that is to walk straight at its target.
func (t *agentTick) goStraight() {
	t.heading, t.limit, t.remaining, t.outcome = crowd.Vec{}, t.distance-t.stop, t.distance, onTheWay
	if t.distance > 0 {
		t.heading = t.target.Sub(t.at).Mul(1 / t.distance)
	}
}

// findWay sets an agent's heading, limit, remaining and outcome.
func (g *wayfinder) findWay(t *agentTick) {
	p := &t.Progress
	if t.Flying || g.level.walls.Width == 0 {
		p.Flags |= direct
		t.goStraight()
		return
	}
	route := linked(g.state.Routes, p.Route)
	if route != nil && route.Agent != p.Agent {
		route = nil
	}
	if t.testsSight || t.fresh || p.Flags&(stalled|direct) == stalled|direct {
		p.Flags.set(direct, g.mayGoStraight(t, t.group.Field != 0 || route != nil) && g.seesTarget(t))
	}
	switch {
	case p.Flags&direct != 0:
		t.goStraight()
		return
	case t.field != nil && g.followField(t):
	case route != nil: // where a field has no way, a search says whether that is still so
		g.routes.kept[p.Route-1] = true
		g.followRoute(t, route)
	case t.field == nil && t.group.Field != 0: // the first build is on its way
		t.wait(infinity, onTheWay)
	default:
		t.wait(infinity, needsRoute)
	}
	// The end of a plan may be short of the goal only because that has moved, or is off the grid.
	if (t.outcome == atPlanEnd || t.remaining <= t.stride || t.distance <= t.stop) && g.seesTarget(t) {
		p.Flags |= direct
		t.goStraight()
	}
}

// mayGoStraight reports whether a clear line to the target would be both the best way and worth the cost of testing.
func (g *wayfinder) mayGoStraight(t *agentTick, planned bool) bool {
	l := g.level
	wasDirect := t.Progress.Flags&direct != 0
	if t.distance <= t.stop+float32(nearCells*l.walls.CellSize) {
		return true
	}
	if l.terrainCells == 0 && (!planned || t.distance <= t.stop+float32(sightCells*l.walls.CellSize)) {
		return true
	}
	// Plans do not lead across the open ground outside the grid.
	startsOff, endsOff := l.nearestOnGrid(t.at, t.Radius) != t.at, l.nearestOnGrid(t.target, t.Radius) != t.target
	return l.terrainCells == 0 && (startsOff || endsOff) || endsOff && (startsOff || wasDirect)
}

// seesTarget reports whether an agent can walk straight to where it would stop, with no wall between there and its target.
func (g *wayfinder) seesTarget(t *agentTick) bool {
	walls, end := &g.level.walls, t.at
	if t.distance > t.stop {
		end = t.target.Add(t.at.Sub(t.target).Mul(t.stop / t.distance))
	}
	return g.canWalk(t, t.at, end) && walls.Fits(end, t.Radius) && (t.stop == 0 || walls.Sees(end, t.target, 0))
}

func (g *wayfinder) canWalk(t *agentTick, from, to crowd.Vec) bool {
	return g.level.walls.Sees(from, to, t.Radius-crowd.Tolerance(from, t.Radius))
}

// tolerance returns how near to a point counts as being there.
func (t *agentTick) tolerance() float32 {
	return float32(0.01*t.Radius) + float32(4*crowd.Tolerance(t.at, t.Radius))
}
