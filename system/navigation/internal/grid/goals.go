package grid

import "math"

// raysPerSide is the number of rays that leave a goal in a wall through each side of a square around it.
const raysPerSide = 32

// WallGoalWork is the usual work of finding the nodes beside a goal in a wall, in the units of a [Budget].
const WallGoalWork = 1024

// borderNode is an open node beside the obstacle that holds a goal.
type borderNode struct {
	Node
	region   region
	distance float64 // from the goal
}

// IsWall reports whether p is in a blocked cell of the grid.
func (m *Map) IsWall(p Point) bool { return m.holds(p) && !m.IsOpen(p) }

// AppendGoals appends the nodes at which an agent has arrived at p. That is the node that covers p, if there is one.
// For a point in a wall they are beside that wall, and for any other they are the nearest within [SnapCells].
//
// If p stands for a whole obstacle, extent is the radius round p that holds it, in cells. Otherwise it is 0.
func (l *Layer) AppendGoals(goals []Node, p Point, extent float64) []Node {
	if n, ok := l.Covering(p); ok {
		return append(goals, n)
	}
	if l.Map.IsWall(p) {
		return l.appendBeside(goals, p, extent)
	}
	return l.appendSnapped(goals, p)
}

// GoalDistance returns how far a node is from a goal. All the nodes that may touch an obstacle of some extent are equally far.
func (l *Layer) GoalDistance(n Node, p Point, extent float64) float64 {
	if extent > 0 {
		extent += float64(float64(l.Size) / 2)
	}
	return max(l.Centre(n).Distance(p), extent)
}

// appendBeside appends the nodes beside the obstacle that holds p. It casts rays from p, each of which stops at the first
// open cell, so it never finds a node behind a second wall. Of each connected region it keeps the nodes that are
// less than a cell further from p than that region's nearest. So each side of a wall has its goals, as has each face of a square.
func (l *Layer) appendBeside(goals []Node, p Point, extent float64) []Node {
	top := len(l.regions.levels) - 1
	l.regions.repair(top, 0, 0)
	l.border = l.border[:0]
	for i := range 4 * raysPerSide {
		x, y := raysPerSide/2, i%raysPerSide-raysPerSide/2
		for range i / raysPerSide {
			x, y = -y, x
		}
		n, ok := l.firstBeyondWall(p, Point{p.X + float64(x), p.Y + float64(y)})
		if ok && (len(l.border) == 0 || n != l.border[len(l.border)-1].Node) {
			l.border = append(l.border, borderNode{n, l.regions.find(n, top), l.GoalDistance(n, p, extent)})
		}
	}
	for i := range l.border {
		b, least := &l.border[i], math.Inf(1)
		for j := range l.border {
			if other := &l.border[j]; other.distance < least && other.region == b.region {
				least = other.distance
			}
		}
		if b.distance < least+1-tolerance {
			goals = append(goals, b.Node)
		}
	}
	return goals
}

// firstBeyondWall returns the node that covers the first open cell on a ray, and whether there is one.
func (l *Layer) firstBeyondWall(from, through Point) (Node, bool) {
	for ray := NewRay(from, through); ray.Next(); {
		centre := Point{float64(ray.X) + 0.5, float64(ray.Y) + 0.5}
		if !l.Map.IsWall(centre) {
			return l.Covering(from.Within(0.5-tolerance, centre))
		}
	}
	return Node{}, false
}
