// Package search finds shortest paths on a [grid.Map], in steps of counted work.
//
// There is one algorithm: A* with jump points. Where a node's neighbours all cost the same, it jumps along rows and
// columns by scanning bitmaps. Where the cost changes, it visits each neighbour, as plain A* does.
// Costs are integers, so ties break the same way on every platform.
package search

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// Request is a path to find. Its numbers must be finite, and its radius must be from 0 to that of [grid.MaxSize].
type Request struct {
	From, To mgl32.Vec2
	Radius   float32
	// FourWay forbids diagonal moves.
	FourWay bool
	// Raw asks for every node of the path, unsmoothed.
	Raw bool
	// Closest asks, if the goal is unreachable, for a path to the nearest place that can be reached.
	Closest bool
	// Extent, if above 0, is the radius of an obstacle round To, any side of which will do.
	Extent float32
}

// Result describes a path. Length and Cost are in world units.
type Result struct {
	Found        bool
	Length, Cost float32
}

// The work of a search's parts, in units of roughly 10 ns.
const (
	beginWork   = 16
	closestWork = 1024 // to find the nearest node that can be reached
	pushWork    = 4
	sweepWork   = 2 // for one step of a sweep, with its two jumps
)

// nearSideBias weighs the distance from the start against that from a goal in a wall, when a search chooses among the nodes beside the wall.
// It is enough to choose the near face of a square, and too little to move the end far along one face.
const nearSideBias = 0.25

type phase uint8

const (
	finished phase = iota
	searching
	smoothing
)

// Search is one search at a time, and the memory that it reuses. The zero value is ready for Begin.
// It takes 4 bytes for each cell of the map, and about 40 for each node that a search visits.
type Search struct {
	request Request
	layer   *grid.Layer
	budget  grid.Budget
	phase   phase
	found   bool
	goals   []grid.Node // scratch for locate
	jumps   jumpSearch
	path    pathBuilder
}

// Begin starts a search, and abandons any other. If the map changes before the search is done, call Begin again.
//
// The work that a search takes depends only on the request and on the map's frame and costs.
// Building and repairing the map's indexes, which Begin may have to do, is not counted.
func (s *Search) Begin(m *grid.Map, r Request) {
	s.request, s.layer, s.budget, s.phase = r, m.Layer(m.Size(r.Radius)), grid.Budget{}, finished
	s.budget.Spend(beginWork)
	s.path.reset(s.layer, m.Radius(r.Radius))
	from, to := m.Clamp(m.ToCells(r.From)), m.ToCells(r.To)
	start, goal, placed := s.locate(from, to, m.Radius(r.Extent))
	if m.IsWall(to) {
		s.budget.Spend(grid.WallGoalWork)
	}
	if !placed || !s.found && !r.Closest {
		return
	}
	if !s.found {
		s.budget.Spend(closestWork)
		goal = s.layer.NearestConnected(start, to)
	}
	s.path.from, s.path.to = s.layer.Fit(start, from, s.path.radius), s.layer.Fit(goal, to, s.path.radius)
	if r.Raw || !s.path.tryStraight(&s.budget) {
		s.phase = searching
		s.jumps.begin(s.layer, start, goal, r.FourWay)
	}
}

// locate finds the nodes at the ends of a path, and sets s.found to whether they are connected.
// It reports whether there is a node to start from.
func (s *Search) locate(from, to grid.Point, extent float64) (start, goal grid.Node, placed bool) {
	l := s.layer
	s.found = false
	if start, placed = l.Snap(from); !placed {
		return start, goal, false
	}
	if l.Map.IsOpen(to) {
		goal, s.found = l.Covering(to)
		s.found = s.found && l.Connected(start, goal)
		return start, goal, true
	}
	least := math.Inf(1)
	s.goals = l.AppendGoals(s.goals[:0], to, extent)
	for _, n := range s.goals {
		if d := l.GoalDistance(n, to, extent) + float64(nearSideBias*l.Centre(n).Distance(from)); d < least && l.Connected(start, n) {
			goal, least, s.found = n, d, true
		}
	}
	return start, goal, true
}

// Reachable reports what the Found of a request's result would be, without searching. It abandons any search.
func (s *Search) Reachable(m *grid.Map, r Request) bool {
	s.layer, s.phase = m.Layer(m.Size(r.Radius)), finished
	s.locate(m.Clamp(m.ToCells(r.From)), m.ToCells(r.To), m.Radius(r.Extent))
	return s.found
}

// Step goes on with the search for some work, whose unit is roughly 10 ns. It returns how much of that it used, which is
// all of it unless the search is done. The total at which a search is done does not depend on how it is divided among calls.
func (s *Search) Step(work int) (used int, done bool) {
	return s.budget.Run(work, func() bool {
		switch s.phase {
		case searching:
			if s.jumps.run(&s.budget) {
				s.path.trace(&s.jumps, s.request.Raw, &s.budget)
				if s.phase = smoothing; s.request.Raw {
					s.phase = finished
				}
			}
		case smoothing:
			if s.path.smoothNext(&s.budget) {
				s.phase = finished
			}
		case finished:
		}
		return s.phase == finished
	})
}

// AppendPath appends the points of a search that is done, which are none if there is no path.
// A smoothed path starts at From, and a raw one at the centre of its first node.
func (s *Search) AppendPath(points []mgl32.Vec2) ([]mgl32.Vec2, Result) {
	r, frame, first := &s.path, &s.layer.Map.Frame, len(points)
	if len(r.points) == 0 {
		return points, Result{}
	}
	for _, p := range r.points {
		points = append(points, frame.ToWorld(p))
	}
	length, cost := r.length, r.cost
	if !s.request.Raw {
		// A goal that was moved only to give a point its MinRadius goes back to where it was asked for,
		// and a start that was moved as little gets no move of its own.
		const near = 2 * grid.MinRadius
		if r.radius < grid.MinRadius && frame.ToCells(s.request.To).Distance(r.to) < near {
			points[len(points)-1] = s.request.To
		}
		if escape := frame.ToCells(s.request.From).Distance(r.from); escape >= near {
			if length > 0 { // otherwise both points are the end already
				points = slices.Insert(points, first, mgl32.Vec2{})
			}
			length, cost = length+escape, cost+float64(escape*float64(s.layer.MinCost))
		}
		points[first] = s.request.From
	}
	size := float64(frame.CellSize)
	return points, Result{Found: s.found, Length: float32(length * size), Cost: float32(cost * size)}
}
