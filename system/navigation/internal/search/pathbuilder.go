package search

import (
	"math"
	"slices"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// pathBuilder turns the nodes that a search found into the points of a path.
type pathBuilder struct {
	layer    *grid.Layer
	radius   float64    // in cells
	from, to grid.Point // the ends of a smoothed path, at which the agent fits

	// waypoints is the unsmoothed path. The agent can move straight from each to the next.
	waypoints []waypoint
	anchor    int // the waypoint up to which the path has been smoothed

	points       []grid.Point // the points of the result
	length, cost float64      // of the result, in cells
}

type waypoint struct {
	grid.Point
	cost    float64 // of the path up to here
	terrain uint8
}

func (r *pathBuilder) reset(l *grid.Layer, radius float64) {
	*r = pathBuilder{layer: l, radius: radius, waypoints: r.waypoints[:0], points: r.points[:0]}
}

// tryStraight makes the path one straight line, if that is clear and no terrain could make a detour cheaper.
func (r *pathBuilder) tryStraight(budget *grid.Budget) bool {
	if !r.layer.Uniform || !r.isClear(r.from, r.to, budget) {
		return false
	}
	r.points = append(r.points, r.from)
	r.addPoint(r.to)
	return true
}

func (r *pathBuilder) isClear(a, b grid.Point, budget *grid.Budget) bool {
	ok, rows := r.layer.Map.Sweep(a, b, r.radius)
	budget.Spend(3 + rows/2)
	return ok
}

// addPoint adds a straight move to the result.
func (r *pathBuilder) addPoint(p grid.Point) {
	last := r.points[len(r.points)-1]
	cost, _ := r.layer.LineCost(last, p)
	r.points, r.length, r.cost = append(r.points, p), r.length+last.Distance(p), r.cost+cost
}

// trace lists the nodes of a search that has ended. For a raw path they are the result, and otherwise they are the waypoints.
func (r *pathBuilder) trace(s *jumpSearch, raw bool, budget *grid.Budget) {
	if s.current < 0 {
		return
	}
	l, diagonals := r.layer, 0
	n := s.goal
	r.points = append(r.points, l.Centre(n))
	for at := &s.records[s.current]; at.parent >= 0; at = &s.records[at.parent] {
		parent := s.records[at.parent].node()
		for n != parent {
			// Going backwards, the jump comes before the sweep.
			dx, dy := parent.X-n.X, parent.Y-n.Y
			step, steps := grid.Node{X: sign(dx)}, abs(dx)
			switch excess := abs(dx) - abs(dy); {
			case s.fourWay && dx == 0:
				step, steps = grid.Node{Y: sign(dy)}, abs(dy)
			case s.fourWay:
			case excess > 0:
				steps = excess
			case excess < 0:
				step, steps = grid.Node{Y: sign(dy)}, -excess
			default:
				step.Y, diagonals = sign(dy), diagonals+steps
			}
			for range steps {
				n = grid.Node{X: n.X + step.X, Y: n.Y + step.Y}
				r.points = append(r.points, l.Centre(n))
			}
		}
	}
	slices.Reverse(r.points)
	budget.Spend(len(r.points) / 2)
	if raw {
		r.length = float64(len(r.points)-1-diagonals) + float64(float64(diagonals)*math.Sqrt2)
		r.cost = float64(s.records[s.current].cost) / (2 * halfStraight)
		return
	}
	r.addWaypoint(r.from)
	for _, p := range r.points {
		if p != r.from && p != r.to {
			r.addWaypoint(p)
		}
	}
	r.addWaypoint(r.to)
	r.points = append(r.points[:0], r.from)
}

func sign(x int) int { return min(max(x, -1), 1) }

func (r *pathBuilder) addWaypoint(p grid.Point) {
	w := waypoint{Point: p}
	if n := len(r.waypoints); n > 0 && !r.layer.Uniform {
		w.cost, w.terrain = r.layer.LineCost(r.waypoints[n-1].Point, p)
		w.cost += r.waypoints[n-1].cost
	}
	r.waypoints = append(r.waypoints, w)
}

// smoothNext adds to the result a far waypoint that the anchor has a shortcut to, and reports whether the path is complete.
// It doubles its stride until a shortcut fails and then bisects, so a straight stretch of n nodes takes log n tests.
func (r *pathBuilder) smoothNext(budget *grid.Budget) bool {
	last := len(r.waypoints) - 1
	if r.anchor >= last {
		return true
	}
	good, bad := r.endOfRun(), last+1
	for stride := 1; good+1 < bad; stride *= 2 {
		next := min(good+stride, last)
		if bad <= last {
			next, stride = (good+bad)/2, 0
		}
		if r.hasShortcut(next, budget) {
			good = next
		} else {
			bad = next
		}
	}
	budget.Spend(1 + (good-r.anchor)/4)
	r.anchor = good
	r.addPoint(r.waypoints[good].Point)
	return good == last
}

// endOfRun returns the last waypoint that the path reaches from the anchor without turning.
func (r *pathBuilder) endOfRun() int {
	w := r.waypoints
	i := r.anchor + 1
	for i+1 < len(w) && w[i+1].X-w[i].X == w[i].X-w[i-1].X && w[i+1].Y-w[i].Y == w[i].Y-w[i-1].Y {
		i++
	}
	return i
}

// hasShortcut reports whether the line from the anchor to a waypoint is clear, costs no more than the path between them,
// and crosses no terrain costlier than that path does.
func (r *pathBuilder) hasShortcut(to int, budget *grid.Budget) bool {
	a, b := &r.waypoints[r.anchor], &r.waypoints[to]
	if ok := r.isClear(a.Point, b.Point, budget); !ok || r.layer.Uniform {
		return ok
	}
	budget.Spend(to - r.anchor)
	cost, peak := r.layer.LineCost(a.Point, b.Point)
	const rounding = 1e-6
	return cost <= b.cost-a.cost+rounding &&
		slices.ContainsFunc(r.waypoints[r.anchor+1:to+1], func(w waypoint) bool { return w.terrain >= peak })
}
