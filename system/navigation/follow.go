package navigation

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/crowd"
)

// This file has how an agent follows a plan: its group's flow field, or a route of its own.

// followField sets an agent's answer from its group's flow field. It reports false if the field has no way from where the agent is.
func (g *wayfinder) followField(t *agentTick) bool {
	heading, remaining := t.field.At(mgl32.Vec2{t.at.X, t.at.Y})
	switch step := g.level.walls.CellSize / 2; {
	case remaining == infinity:
		return false
	case remaining <= t.Radius && remaining <= t.tolerance():
		t.wait(remaining, onTheWay)
		if to, _ := g.fields.requestFor(t.group); !g.level.hasDrifted(t.field.request.To, to) {
			t.outcome = atPlanEnd
		}
	default:
		t.heading, t.limit, t.remaining, t.outcome = crowd.Vec{X: heading[0], Y: heading[1]}, remaining, remaining, onTheWay
		if t.stride > step && remaining > step {
			g.traceField(t, step)
		}
	}
	return true
}

// traceField corrects the heading of an agent that walks more than half a cell in a tick, and so would miss a turn of the field.
// It follows the field in short steps, and heads for the farthest point that the agent can walk straight to.
func (g *wayfinder) traceField(t *agentTick, step float32) {
	const maxSteps = 32
	end := t.at.Add(t.heading.Mul(step))
	for i := 1; i < maxSteps && float32(float32(i)*step) < t.stride; i++ {
		heading, remaining := t.field.At(end.Vec2())
		next := end.Add(vec(heading).Mul(min(step, remaining)))
		if !g.level.walls.Sees(t.at, next, t.Radius/2) {
			break
		}
		end = next
	}
	if away := distance(t.at, end); away > 0 {
		t.heading, t.limit = end.Sub(t.at).Mul(1/away), away
	}
}

// followRoute sets an agent's answer from its route. If the route is out of date it asks for a new search, and the agent keeps to the old route meanwhile.
func (g *wayfinder) followRoute(t *agentTick, r *route) {
	to := g.level.nearestOnGrid(t.target, t.Radius).Vec2()
	drifted := g.level.hasDrifted(r.Target, to)
	r.Wanted = t.routeQuery()
	if len(r.Points) == 0 {
		r.Waiting = r.Waiting || drifted || t.fresh || r.Checksum != g.state.Checksum
		if t.wait(infinity, onTheWay); r.Searched && !t.fresh {
			t.outcome = unreachable
		}
		return
	}
	last := int32(len(r.Points) - 1)
	for r.Next = max(0, min(r.Next, last)); r.Next < last && g.canSkipPoint(t, r); {
		r.headFor(r.Next + 1)
	}
	next := vec(r.Points[r.Next])
	away := distance(t.at, next)
	if r.Next == last && away <= t.tolerance() {
		if t.wait(away, atPlanEnd); drifted {
			t.outcome, r.Waiting = onTheWay, true
		}
		return
	}
	t.heading, t.limit, t.remaining, t.outcome = next.Sub(t.at).Mul(1/away), away, away+r.Beyond, onTheWay
	if t.testsSight && !r.Waiting {
		r.Waiting = drifted && distance(vec(r.Target), vec(to)) > t.distance/4 || !g.isRouteValid(t, r) || t.isFlankingSolid()
	}
}

func (t *agentTick) routeQuery() routeQuery {
	return routeQuery{t.at.Vec2(), t.target.Vec2(), t.Radius, t.group.TargetExtent}
}

// canSkipPoint reports whether an agent can leave a route's next point for the one after.
func (g *wayfinder) canSkipPoint(t *agentTick, r *route) bool {
	away := distance(t.at, vec(r.Points[r.Next]))
	if away <= t.tolerance() {
		return true
	}
	near := away <= t.Radius+t.stride+float32(nearCells*g.level.walls.CellSize)
	return (near || t.testsSight && g.level.terrainCells == 0) && g.canWalk(t, t.at, vec(r.Points[r.Next+1]))
}

// isRouteValid reports false if the agent has been pushed off its route, or if an edit of the grid has blocked the route or made it costlier.
func (g *wayfinder) isRouteValid(t *agentTick, r *route) bool {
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
	return g.level.terrainCost(r.Points) <= r.Cost
}
