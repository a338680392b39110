package navigation

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/crowd"
)

const (
	// lookEvery is the number of ticks between an agent's tests of its line of sight. Agents take turns by their indexes.
	lookEvery = 8
	// lookCells is how near its goal must be, in cells, for an agent that has a plan to look for a straight way.
	lookCells = 16
	// endCells is the same among terrain, where the straight way may not be the cheapest.
	endCells = 2
)

var infinity = float32(math.Inf(1))

// guide tells each agent which way its goal lies: straight ahead if nothing is between,
// and otherwise by its group's flow field or by a route of its own. Agents may ask it in parallel.
type guide struct {
	state  *state
	level  *level
	fields *fieldBuilder
	router *router
	tick   uint64
}

// traveller is one agent during one tick.
type traveller struct {
	*Agent
	group      *group
	field      *builtField // that of its group, or nil
	at, target crowd.Vec
	distance   float32 // from at to target
	stop       float32 // how near to target it must come
	stride     float32 // the farthest that it can walk in this tick
	fresh      bool    // it has a new goal, or has been teleported
	looks      bool    // it is this agent's turn to test lines of sight

	// The guide's answer. It is written in place, since returning it cost a fifth of a tick.
	heading crowd.Vec // of length 1, or zero to wait
	limit   float32   // how far it may walk along the heading
	left    float32   // how far it has yet to go; infinite if that is not known
	outcome outcome
}

type outcome uint8

const (
	onTheWay    outcome = iota
	atPlansEnd          // of a plan that is up to date
	unreachable         // a search has found no way
	needsRoute          // and has none
)

// wait sets the answer for an agent that is not to walk.
func (t *traveller) wait(left float32, o outcome) {
	t.heading, t.limit, t.left, t.outcome = crowd.Vec{}, 0, left, o
}

func (t *traveller) goStraight() {
	t.heading, t.limit, t.left, t.outcome = crowd.Vec{}, t.distance-t.stop, t.distance, onTheWay
	if t.distance > 0 {
		t.heading = t.target.Sub(t.at).Mul(1 / t.distance)
	}
}

// findWay sets a traveller's answer.
func (g *guide) findWay(t *traveller) {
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
	if t.looks || t.fresh || p.Flags&(stalled|direct) == stalled|direct {
		p.Flags.set(direct, g.mayGoStraight(t, t.group.Field != 0 || route != nil) && g.seesTarget(t))
	}
	switch {
	case p.Flags&direct != 0:
		t.goStraight()
		return
	case t.field != nil && g.byField(t):
	case route != nil: // where a field has no way, a search says whether that is still so
		g.router.kept[p.Route-1] = true
		g.byRoute(t, route)
	case t.field == nil && t.group.Field != 0: // the first build is on its way
		t.wait(infinity, onTheWay)
	default:
		t.wait(infinity, needsRoute)
	}
	// The end of a plan may be short of the goal only because that has moved, or is off the grid.
	if (t.outcome == atPlansEnd || t.left <= t.stride || t.distance <= t.stop) && g.seesTarget(t) {
		p.Flags |= direct
		t.goStraight()
	}
}

// mayGoStraight reports whether a clear line to the target would be both the best way and worth the cost of testing.
func (g *guide) mayGoStraight(t *traveller, planned bool) bool {
	l := g.level
	wasDirect := t.Progress.Flags&direct != 0
	if t.distance <= t.stop+float32(endCells*l.walls.CellSize) {
		return true
	}
	if l.uneven == 0 && (!planned || t.distance <= t.stop+float32(lookCells*l.walls.CellSize)) {
		return true
	}
	// Plans do not lead across the open ground outside the grid.
	startsOff, endsOff := l.nearestOnGrid(t.at, t.Radius) != t.at, l.nearestOnGrid(t.target, t.Radius) != t.target
	return l.uneven == 0 && (startsOff || endsOff) || endsOff && (startsOff || wasDirect)
}

// seesTarget reports whether an agent can walk straight to where it would stop, with no wall between there and its target.
func (g *guide) seesTarget(t *traveller) bool {
	walls, end := &g.level.walls, t.at
	if t.distance > t.stop {
		end = t.target.Add(t.at.Sub(t.target).Mul(t.stop / t.distance))
	}
	return g.canWalk(t, t.at, end) && walls.Fits(end, t.Radius) && (t.stop == 0 || walls.Sees(end, t.target, 0))
}

func (g *guide) canWalk(t *traveller, from, to crowd.Vec) bool {
	return g.level.walls.Sees(from, to, t.Radius-crowd.Tolerance(from, t.Radius))
}

// byField reports false if the field has no way from where the agent is.
func (g *guide) byField(t *traveller) bool {
	heading, left := t.field.At(mgl32.Vec2{t.at.X, t.at.Y})
	switch step := g.level.walls.CellSize / 2; {
	case left == infinity:
		return false
	case left <= t.Radius && left <= t.tolerance():
		t.wait(left, onTheWay)
		if to, _ := g.fields.requestFor(t.group); !g.level.hasDrifted(t.field.request.To, to) {
			t.outcome = atPlansEnd
		}
	default:
		t.heading, t.limit, t.left, t.outcome = crowd.Vec{X: heading[0], Y: heading[1]}, left, left, onTheWay
		if t.stride > step && left > step {
			g.traceField(t, step)
		}
	}
	return true
}

// traceField is for a fast agent, since a field may turn in each cell. It follows the
// field in short steps, and heads for the farthest point that it can walk straight to.
func (g *guide) traceField(t *traveller, step float32) {
	const maxSteps = 32
	end := t.at.Add(t.heading.Mul(step))
	for i := 1; i < maxSteps && float32(float32(i)*step) < t.stride; i++ {
		heading, left := t.field.At(end.Vec2())
		next := end.Add(vec(heading).Mul(min(step, left)))
		if !g.level.walls.Sees(t.at, next, t.Radius/2) {
			break
		}
		end = next
	}
	if away := distance(t.at, end); away > 0 {
		t.heading, t.limit = end.Sub(t.at).Mul(1/away), away
	}
}

// byRoute also asks for a new search if the route is out of date. The agent keeps to the old one meanwhile.
func (g *guide) byRoute(t *traveller, r *route) {
	to := g.level.nearestOnGrid(t.target, t.Radius).Vec2()
	drifted := g.level.hasDrifted(r.Target, to)
	r.Wanted = t.wish()
	if len(r.Points) == 0 {
		r.Waiting = r.Waiting || drifted || t.fresh || r.Checksum != g.state.Checksum
		if t.wait(infinity, onTheWay); r.Searched && !t.fresh {
			t.outcome = unreachable
		}
		return
	}
	last := int32(len(r.Points) - 1)
	for r.Next = max(0, min(r.Next, last)); r.Next < last && g.mayTurn(t, r); {
		r.headFor(r.Next + 1)
	}
	next := vec(r.Points[r.Next])
	away := distance(t.at, next)
	if r.Next == last && away <= t.tolerance() {
		if t.wait(away, atPlansEnd); drifted {
			t.outcome, r.Waiting = onTheWay, true
		}
		return
	}
	t.heading, t.limit, t.left, t.outcome = next.Sub(t.at).Mul(1/away), away, away+r.Beyond, onTheWay
	if t.looks && !r.Waiting {
		r.Waiting = drifted && distance(vec(r.Target), vec(to)) > t.distance/4 || !g.isGood(t, r)
	}
}

func (t *traveller) wish() wish { return wish{t.at.Vec2(), t.target.Vec2(), t.Radius} }

// mayTurn reports whether an agent can leave a route's next point for the one after.
func (g *guide) mayTurn(t *traveller, r *route) bool {
	away := distance(t.at, vec(r.Points[r.Next]))
	if away <= t.tolerance() {
		return true
	}
	near := away <= t.Radius+t.stride+float32(endCells*g.level.walls.CellSize)
	return (near || t.looks && g.level.uneven == 0) && g.canWalk(t, t.at, vec(r.Points[r.Next+1]))
}

// isGood reports false if the agent has been pushed off its route, or the grid has changed across the route.
func (g *guide) isGood(t *traveller, r *route) bool {
	// An agent slides round a corner that it only grazes, so the line needs only half of its width.
	if t.Progress.Flags&stalled != 0 || !g.level.walls.Sees(t.at, vec(r.Points[r.Next]), t.Radius/2) {
		return false
	}
	if r.Checksum == g.state.Checksum {
		return true
	}
	for i := int(r.Next) + 1; i < len(r.Points); i++ {
		if !g.canWalk(t, vec(r.Points[i-1]), vec(r.Points[i])) {
			return false
		}
	}
	r.Checksum = g.state.Checksum
	return g.level.costOf(r.Points) <= r.Cost
}

// tolerance returns how near to a point counts as being there.
func (t *traveller) tolerance() float32 {
	return float32(0.01*t.Radius) + float32(4*crowd.Tolerance(t.at, t.Radius))
}
