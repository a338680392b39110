package grid

import (
	"math"
	"math/bits"
)

const (
	// tolerance is how far, in cells, an agent may overlap a wall. With it, an exact fit survives rounding.
	tolerance = 1.0 / 256
	// MinRadius is the least radius of an agent, in cells. It keeps a point from slipping between cells that meet at a corner.
	MinRadius = 1.0 / 64
)

// Clear reports whether a circle can move straight from a to b and overlap no blocked cell. The radius is in cells.
func (m *Map) Clear(a, b Point, radius float64) bool {
	ok, _ := m.Sweep(a, b, radius)
	return ok
}

// Sweep is Clear, and also returns the number of rows that it read.
func (m *Map) Sweep(a, b Point, radius float64) (ok bool, rows int) {
	r := max(radius, MinRadius) - tolerance
	low, high := a, b
	if a.Y > b.Y {
		low, high = b, a
	}
	left, right := a.X, b.X
	if left > right {
		left, right = right, left
	}
	if !m.holds(Point{left - r, low.Y - r}) || !m.holds(Point{right + r, high.Y + r}) {
		return false, 0
	}
	// The broad phase takes, in each row, the span of cells under the circle's bounding square.
	// That is within reach of where the line crosses the middle of the row, and within the bounds of the whole move.
	slope, reach := 0.0, right-left+r
	if high.Y-low.Y > tolerance {
		slope = (b.X - a.X) / (b.Y - a.Y)
		reach = float64(math.Abs(slope)*(r+0.5)) + r
	}
	minX, maxX := int(left-r), int(right+r)
	y, last, step := int(low.Y-r), int(high.Y+r), 1
	if a.Y > b.Y {
		y, last, step = last, y, -1 // a line that is blocked is most often blocked early
	}
	for ; y != last+step; y += step {
		rows++
		middle := a.X + float64(slope*(float64(y)+0.5-a.Y))
		from, to := max(int(middle-reach), minX), min(int(middle+reach), maxX)
		for ; from <= to; from = (from | 63) + 1 {
			for walls := ^m.open.words[m.open.index(from, y)] >> (from & 63); walls != 0; walls &= walls - 1 {
				x := from + bits.TrailingZeros64(walls)
				if x > to {
					break
				}
				if touches(a, b, r, Point{float64(x) + 0.5, float64(y) + 0.5}) {
					return false, rows
				}
			}
		}
	}
	return true, rows
}

// touches reports whether the line from a to b comes nearer than r to the cell with the given centre.
func touches(a, b Point, r float64, centre Point) bool {
	ax, ay, bx, by := a.X-centre.X, a.Y-centre.Y, b.X-centre.X, b.Y-centre.Y
	dx, dy := bx-ax, by-ay
	length2, r2 := squared(dx, dy), float64(r*r)
	// The distances from the line are all multiplied by its length.
	side := float64(ax*dy) - float64(ay*dx)
	gap := math.Abs(side) - float64((math.Abs(dx)+math.Abs(dy))*0.5) // to the cell's nearest corner
	if gap > 0 && float64(gap*gap) >= float64(r2*length2) {
		return false
	}
	if gap <= 0 && math.Abs(ax+bx) <= 1+math.Abs(dx) && math.Abs(ay+by) <= 1+math.Abs(dy) {
		return true // the line crosses the cell
	}
	// Otherwise the nearest points include an end of the line or a corner of the cell.
	toCell := func(x, y float64) float64 { return squared(max(math.Abs(x)-0.5, 0), max(math.Abs(y)-0.5, 0)) }
	if toCell(ax, ay) < r2 || toCell(bx, by) < r2 {
		return true
	}
	for _, corner := range [4]Point{{-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}} {
		x, y := corner.X-ax, corner.Y-ay
		along, across := float64(x*dx)+float64(y*dy), float64(x*dy)-float64(y*dx)
		if along > 0 && along < length2 && float64(across*across) < float64(r2*length2) {
			return true
		}
	}
	return false
}

// LineCost returns the cost of a straight move, as its length in cells weighted by the nodes that it passes over,
// and the highest cost among those nodes. The move must be clear for an agent of the layer's size.
func (l *Layer) LineCost(a, b Point) (cost float64, peak uint8) {
	length := a.Distance(b)
	if l.Uniform {
		return float64(length * float64(l.MinCost)), l.MinCost
	}
	a, b = l.toNodes(a), l.toNodes(b)
	x, y := newCrossings(a.X, b.X), newCrossings(a.Y, b.Y)
	for done := 0.0; done < 1; {
		next := min(x.next, y.next, 1)
		// A node that the line only touches at a corner does not count.
		if next-done > 1e-9 {
			c := max(l.terrain(max(x.node, 0), max(y.node, 0)), 1)
			cost, peak = cost+float64(float64(c)*(next-done)), max(peak, c)
		}
		if done = next; x.next < y.next {
			x.advance()
		} else {
			y.advance()
		}
	}
	return float64(cost * length), peak
}

// crossings steps along one axis of a line, from each node to the next.
type crossings struct {
	node, step     int
	next, interval float64 // as fractions of the line: where it leaves the node, and how long it takes to cross one
}

func newCrossings(from, to float64) crossings {
	node := math.Floor(from + 0.5)
	switch {
	case to > from:
		return crossings{int(node), 1, (node + 0.5 - from) / (to - from), 1 / (to - from)}
	case to < from:
		return crossings{int(node), -1, (from - node + 0.5) / (from - to), 1 / (from - to)}
	}
	return crossings{node: int(node), next: math.Inf(1)}
}

func (c *crossings) advance() { c.node, c.next = c.node+c.step, c.next+c.interval }
