package search

import (
	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// Half the lengths of the two kinds of move. A move costs half its length times the cost of each of its ends.
// Their ratio is within 2e-9 of √2.
const (
	halfStraight = 13860
	halfDiagonal = 19601
)

// sweepRows is the spacing of the rows at which a sweep pauses and waits its turn in the open list.
// Without the pause, a sweep away from the goal would scan all the open space behind the start.
const sweepRows = 8

// anyDirection is the direction in which the start was entered.
const anyDirection grid.Direction = 8

// record is what a search knows of a node that it has reached.
type record struct {
	cost    uint64
	x, y    int16
	parent  int32          // the way from the parent is a sweep and then a jump, either of which may be empty
	entered grid.Direction // the last move of that way
	closed  bool
}

func (r *record) node() grid.Node { return grid.Node{X: int(r.x), Y: int(r.y)} }

// jumpSearch is A* over jump points.
//
// Of the equal paths across uniform ground it follows only those that sweep first and then jump. A sweep is a run of
// diagonal moves, or of vertical ones in a 4-way search. A jump is a run of straight moves that branches off a sweep.
type jumpSearch struct {
	layer   *grid.Layer
	goal    grid.Node
	fourWay bool
	// The heuristic is perLong for each step along the longer axis, and perShort for each along the shorter.
	perLong, perShort uint64

	// slots and records are a sparse set, which needs no clearing: a node's slot counts only if that record is the node's.
	slots   []int32
	records []record
	open    openList
	current int32 // the record being expanded, and at the end the goal's, or -1 if it was not reached
	work    int
}

func (s *jumpSearch) begin(l *grid.Layer, start, goal grid.Node, fourWay bool) {
	s.layer, s.goal, s.fourWay = l, goal, fourWay
	s.perLong, s.perShort = 2*halfStraight*uint64(l.MinCost), 2*(halfDiagonal-halfStraight)*uint64(l.MinCost)
	if fourWay {
		s.perShort = s.perLong
	}
	if len(s.slots) < len(l.Costs) {
		s.slots = make([]int32, len(l.Costs))
	}
	s.records, s.open, s.current = s.records[:0], s.open[:0], -1
	s.reach(start, 0, anyDirection)
}

// run expands nodes while there is budget, and reports whether the search has ended.
func (s *jumpSearch) run(budget *grid.Budget) bool {
	for budget.Left() {
		if len(s.open) == 0 {
			s.current = -1 // only if the map was edited under the search
			return true
		}
		s.current, s.work = s.open.pop(), 1
		if r := &s.records[s.current]; !r.closed {
			if r.closed = true; r.node() == s.goal {
				return true
			}
			s.expand(r.node(), r.cost, r.entered)
		}
		budget.Spend(s.work)
	}
	return false
}

// reach records a way from the current node to n, unless one as cheap is known.
func (s *jumpSearch) reach(n grid.Node, cost uint64, entered grid.Direction) {
	slot := &s.slots[n.Y*s.layer.Stride+n.X]
	if int(*slot) >= len(s.records) || s.records[*slot].node() != n {
		*slot = int32(len(s.records))
		s.records = append(s.records, record{})
	} else if s.records[*slot].cost <= cost {
		return
	}
	s.records[*slot] = record{cost: cost, x: int16(n.X), y: int16(n.Y), parent: s.current, entered: entered}
	dx, dy := uint64(abs(n.X-s.goal.X)), uint64(abs(n.Y-s.goal.Y))
	// Among equal estimates, the node nearest to the goal comes first.
	s.open.push((cost+max(dx, dy)*s.perLong+min(dx, dy)*s.perShort)<<15|(dx+dy), *slot)
	s.work += pushWork
}

func abs(x int) int { return max(x, -x) }

func advance(n grid.Node, d grid.Direction, steps int) grid.Node {
	return grid.Node{X: n.X + grid.Steps[d&7].X*steps, Y: n.Y + grid.Steps[d&7].Y*steps}
}

func (s *jumpSearch) expand(n grid.Node, cost uint64, entered grid.Direction) {
	l := s.layer
	if l.IsCostEdge(n) {
		s.reachNeighbours(n, cost)
		return
	}
	terrain := uint64(l.Cost(n))
	switch {
	case entered == anyDirection:
		for d := range s.directions() {
			s.follow(n, cost, terrain, d)
		}
	case s.sweeps(entered):
		s.branch(n, cost, terrain, entered)
		s.sweep(n, cost, terrain, entered)
	default:
		s.jump(n, cost, terrain, entered)
		behind := advance(n, entered, -1)
		for _, turn := range [2]struct{ side, diagonal grid.Direction }{{(entered + 1) & 3, 4 + entered}, {(entered + 3) & 3, 4 + (entered+3)&3}} {
			if l.Cost(advance(behind, turn.side, 1)) == 0 && l.Cost(advance(n, turn.side, 1)) != 0 { // a forced neighbour
				s.follow(n, cost, terrain, turn.side)
				if !s.fourWay {
					s.sweep(n, cost, terrain, turn.diagonal)
				}
			}
		}
	}
}

// directions returns how many directions moves may take.
func (s *jumpSearch) directions() grid.Direction {
	if s.fourWay {
		return 4
	}
	return 8
}

func (s *jumpSearch) sweeps(d grid.Direction) bool { return d >= 4 || s.fourWay && d&1 != 0 }

func (s *jumpSearch) follow(n grid.Node, cost, terrain uint64, d grid.Direction) {
	if s.sweeps(d) {
		s.sweep(n, cost, terrain, d)
	} else {
		s.jump(n, cost, terrain, d)
	}
}

// canMove reports whether a move from n ends on an open node and cuts no corner.
func (s *jumpSearch) canMove(n grid.Node, d grid.Direction) bool {
	costs, step := s.layer.Costs, grid.Steps[d&7]
	i, up := n.Y*s.layer.Stride+n.X, step.Y*s.layer.Stride
	return costs[i+step.X] != 0 && costs[i+up] != 0 && costs[i+up+step.X] != 0
}

func halfLength(d grid.Direction) uint64 {
	if d >= 4 {
		return halfDiagonal
	}
	return halfStraight
}

// reachNeighbours expands a node as plain A* does.
// It makes the tests of canMove and reach in place, which is a tenth faster, as most neighbours fail one of them.
func (s *jumpSearch) reachNeighbours(n grid.Node, cost uint64) {
	s.work += int(s.directions())
	costs, stride := s.layer.Costs, s.layer.Stride
	i := n.Y*stride + n.X
	for d, step := range grid.Steps[:s.directions()] {
		j := i + step.Y*stride + step.X
		if costs[j] == 0 || d >= 4 && (costs[i+step.X] == 0 || costs[j-step.X] == 0) {
			continue
		}
		next, total := grid.Node{X: n.X + step.X, Y: n.Y + step.Y}, cost+(uint64(costs[i])+uint64(costs[j]))*halfLength(grid.Direction(d))
		if slot := int(s.slots[j]); slot >= len(s.records) || s.records[slot].cost > total || s.records[slot].node() != next {
			s.reach(next, total, grid.Direction(d))
		}
	}
}

// sweep moves from n over nodes that all cost terrain, and branches at each.
func (s *jumpSearch) sweep(n grid.Node, cost, terrain uint64, d grid.Direction) {
	for step := 2 * terrain * halfLength(d); s.canMove(n, d); {
		n, cost = advance(n, d, 1), cost+step
		if n.Y%sweepRows == 0 || n == s.goal || s.layer.IsCostEdge(n) {
			s.reach(n, cost, d)
			return
		}
		s.branch(n, cost, terrain, d)
	}
}

// branch makes the two jumps from a node of a sweep.
func (s *jumpSearch) branch(n grid.Node, cost, terrain uint64, sweep grid.Direction) {
	first, second := grid.East, grid.West
	if sweep >= 4 {
		first, second = sweep&3, (sweep+1)&3
	}
	s.work += sweepWork
	s.jump(n, cost, terrain, first)
	s.jump(n, cost, terrain, second)
}

// jump moves straight from n, over nodes that all cost terrain, to the goal or the next jump point if either comes before a wall.
func (s *jumpSearch) jump(n grid.Node, cost, terrain uint64, d grid.Direction) {
	steps, step := s.layer.Jump(n, d), grid.Steps[d&3]
	s.work += steps >> 9
	if dx, dy := s.goal.X-n.X, s.goal.Y-n.Y; dx*step.Y == dy*step.X {
		if ahead := dx*step.X + dy*step.Y; ahead > 0 {
			steps = min(steps, ahead)
		}
	}
	if end := advance(n, d, steps); s.layer.Cost(end) != 0 {
		s.reach(end, cost+uint64(steps)*2*halfStraight*terrain, d)
	}
}
