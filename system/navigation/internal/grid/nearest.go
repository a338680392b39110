package grid

import (
	"image"
	"math"
	"math/bits"

	"github.com/diorama/diorama/internal/base/grow"
)

// SnapCells is how far along each axis, in cells, a point in a wall looks for a node. Half the agent's size is added.
const SnapCells = 8

// toNodes returns p in coordinates in which each node is at its own X and Y.
// A point far off the map is brought nearer, so that its coordinates fit an int.
func (l *Layer) toNodes(p Point) Point {
	const far = 1 << 24
	half := l.Centre(Node{}).X
	return Point{min(max(p.X-half, -far), far), min(max(p.Y-half, -far), far)}
}

// nearestIn returns the open node of a rectangle that is nearest to p, and whether there is one.
// With inSight, it takes only nodes that no wall hides from p.
func (l *Layer) nearestIn(r image.Rectangle, p Point, inSight bool) (best Node, ok bool) {
	r = r.Intersect(l.bounds())
	at, least := l.toNodes(p), math.Inf(1)
	if inSight {
		p = Point{math.Floor(p.X) + 0.5, math.Floor(p.Y) + 0.5} // a point against a wall sees nothing
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			n, d := Node{x, y}, squared(float64(x)-at.X, float64(y)-at.Y)
			if d < least && l.Cost(n) != 0 && (!inSight || l.Map.Clear(p, l.Centre(n), 0)) {
				best, least, ok = n, d, true
			}
		}
	}
	return best, ok
}

// IsOpen reports whether p is in an open cell.
func (m *Map) IsOpen(p Point) bool { return m.holds(p) && m.open.has(int(p.X), int(p.Y)) }

// IsOpenCell reports whether a cell of the grid or of its border is open.
func (m *Map) IsOpenCell(x, y int) bool { return m.open.has(x, y) }

// holds reports whether p is on the grid.
func (m *Map) holds(p Point) bool {
	return p.X >= 1 && p.Y >= 1 && p.X < float64(m.Width+1) && p.Y < float64(m.Height+1)
}

// Covering returns the nearest open node whose square covers p, and whether there is one. No wall lies between them.
func (l *Layer) Covering(p Point) (Node, bool) {
	if !l.Map.IsOpen(p) {
		return Node{}, false
	}
	x, y := int(p.X), int(p.Y)
	if l.Size == 1 {
		return Node{x, y}, true
	}
	if at := l.toNodes(p); at.X > 0 && at.Y > 0 {
		if n := (Node{int(at.X + 0.5), int(at.Y + 0.5)}); l.Cost(n) != 0 {
			return n, true
		}
	}
	return l.nearestIn(image.Rect(x+1-l.Size, y+1-l.Size, x+1, y+1), p, false)
}

// Snap returns the node that covers p, or else the nearest open node within [SnapCells], and whether there is one.
// From an open space that is too narrow for the agent, it does not look through walls.
func (l *Layer) Snap(p Point) (Node, bool) {
	if n, ok := l.Covering(p); ok {
		return n, true
	}
	return l.nearestIn(l.snapWindow(p), p, l.Map.IsOpen(p))
}

func (l *Layer) snapWindow(p Point) image.Rectangle {
	p = l.toNodes(p)
	x, y := int(math.Floor(p.X+0.5)), int(math.Floor(p.Y+0.5))
	return image.Rect(x, y, x+1, y+1).Inset(-SnapCells - l.Size/2).Intersect(l.bounds())
}

// appendSnapped appends the open nodes within [SnapCells] of p that are less than a cell further from it than the nearest.
func (l *Layer) appendSnapped(goals []Node, p Point) []Node {
	r := l.snapWindow(p)
	nearest, ok := l.nearestIn(r, p, false)
	if !ok {
		return goals
	}
	reach := l.Centre(nearest).Distance(p) + 1 - tolerance
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if n := (Node{x, y}); l.Cost(n) != 0 && l.Centre(n).Distance(p) < reach {
				goals = append(goals, n)
			}
		}
	}
	return goals
}

// Fit returns p if an agent can walk there straight from an open node, and otherwise the point nearest to p
// at which the agent is inside the node's square. The radius is in cells.
func (l *Layer) Fit(n Node, p Point, radius float64) Point {
	centre, slack := l.Centre(n), max(l.Centre(Node{}).X-max(radius, MinRadius), 0)
	inside := p.Within(slack, centre)
	if inside == p || l.Map.Clear(centre, p, radius) {
		return p
	}
	return inside
}

// NearestConnected returns the node nearest to p among those that are connected to an open node.
func (l *Layer) NearestConnected(n Node, p Point) Node {
	r := &l.regions
	top := len(r.levels) - 1
	r.repair(top, 0, 0)
	at := r.find(n, top)
	wanted := r.want(at.level, r.block(at.level, at.x, at.y))
	wanted[at.label] = true
	s := nearestSearch{regions: r, target: l.toNodes(p), least: math.Inf(1)}
	s.visit(at.level, at.x, at.y)
	return s.best
}

// want returns a level's set of wanted labels, emptied and sized for one of its blocks.
func (r *regions) want(depth int, b *block) []bool {
	l := &r.levels[depth]
	l.wanted = grow.Resized(l.wanted, b.labels)
	clear(l.wanted)
	return l.wanted
}

// nearestSearch is a branch-and-bound search of the quadtree, which enters only the blocks that hold part of a region.
type nearestSearch struct {
	*regions
	target Point
	best   Node
	least  float64 // the squared distance to best
}

// closest returns the node of a rectangle that is nearest to the target, and its squared distance.
func (s *nearestSearch) closest(x, y, width, height int) (Node, float64) {
	n := Node{min(max(int(math.Floor(s.target.X+0.5)), x), x+width-1), min(max(int(math.Floor(s.target.Y+0.5)), y), y+height-1)}
	return n, squared(float64(n.X)-s.target.X, float64(n.Y)-s.target.Y)
}

func (s *nearestSearch) visit(depth, x, y int) {
	if depth == 0 {
		s.visitLeaf(x, y)
		return
	}
	side, nearest := tileSide<<(depth-1), 0
	if s.target.X >= float64((2*x+1)*side) {
		nearest |= 1
	}
	if s.target.Y >= float64((2*y+1)*side) {
		nearest |= 2
	}
	for i := range 4 {
		childX, childY := 2*x+(i^nearest)&1, 2*y+(i^nearest)>>1
		child := s.block(depth-1, childX, childY)
		if _, d := s.closest(childX*side, childY*side, side, side); child == nil || d >= s.least {
			continue
		}
		wanted, holdsRegion := s.want(depth-1, child), false
		for label, up := range child.up {
			if s.levels[depth].wanted[up] {
				wanted[label], holdsRegion = true, true
			}
		}
		if holdsRegion {
			s.visit(depth-1, childX, childY)
		}
	}
}

func (s *nearestSearch) visitLeaf(x, y int) {
	labels := s.leaf(x, y).runLabels
	for row := y * tileSide; row < (y+1)*tileSide; row++ {
		word := s.open.words[s.open.index(x*tileSide, row)]
		for starts := runStarts(word); starts != 0; starts, labels = starts&(starts-1), labels[1:] {
			if !s.levels[0].wanted[labels[0]] {
				continue
			}
			first := bits.TrailingZeros64(starts)
			if n, d := s.closest(x*tileSide+first, row, bits.TrailingZeros64(^(word >> first)), 1); d < s.least {
				s.best, s.least = n, d
			}
		}
	}
}
