package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// mitreLimit is how far a pointed corner may reach, in half widths of its line.
const mitreLimit = 4

// pathPoint is a Vec2 that the compiler can keep in registers, as it cannot an array.
type pathPoint struct{ x, y float32 }

func (p pathPoint) plus(q pathPoint) pathPoint  { return pathPoint{p.x + q.x, p.y + q.y} }
func (p pathPoint) minus(q pathPoint) pathPoint { return pathPoint{p.x - q.x, p.y - q.y} }

func (p pathPoint) turned(m *Affine) (q pathPoint) {
	q.x, q.y = m.turn(p.x, p.y)
	return q
}

func (p pathPoint) placed(m *Affine) pathPoint { return p.turned(m).plus(pathPoint{m.X, m.Y}) }

// appendPath appends the points as m places them, without those that repeat the one before.
func appendPath(path []pathPoint, points []mgl32.Vec2, m *Affine) []pathPoint {
	for i := range points {
		if p := (pathPoint{points[i][0], points[i][1]}).placed(m); i == 0 || p != path[len(path)-1] {
			path = append(path, p)
		}
	}
	return path
}

// stroker gives a scanner the edges of a line with a width: forward along its
// left side, and back along its right. At a corner the inner side goes by way of the
// corner itself, so the edges wind round every part of the line, and all in one direction.
type stroker struct {
	scanner  *scanner
	toScreen *Affine
	half     float32
}

// stroke follows a path in which no point repeats the one before.
func (s stroker) stroke(path []pathPoint, closed bool) {
	if closed && len(path) > 1 && path[0] == path[len(path)-1] {
		path = path[:len(path)-1]
	}
	if len(path) < 2 {
		return
	}
	start, rest := path[0], path[1:]
	var left pathPoint
	if closed {
		start, rest = path[len(path)-1], path
		left = s.left(path[len(path)-2], start)
	}
	from := start.placed(s.toScreen)
	for i, end := range rest {
		before, to := left, end.placed(s.toScreen)
		left = s.left(start, end)
		side := left.turned(s.toScreen)
		if closed || i > 0 {
			s.join(from, before, left)
		} else {
			s.edge(from.minus(side), from.plus(side))
		}
		s.edge(from.plus(side), to.plus(side))
		s.edge(to.minus(side), from.minus(side))
		if !closed && i == len(rest)-1 {
			s.edge(to.plus(side), to.minus(side))
		}
		start, from = end, to
	}
}

// left returns the way from the middle of a segment to its left side.
func (s stroker) left(from, to pathPoint) pathPoint {
	x, y := float64(to.x-from.x), float64(to.y-from.y)
	k := float64(s.half) / math.Sqrt(float64(x*x)+float64(y*y))
	return pathPoint{float32(-y * k), float32(x * k)}
}

// join links two segments at a corner on the screen, given the way to the left side of each.
func (s stroker) join(corner, before, after pathPoint) {
	if before.x*after.y > before.y*after.x { // a left turn is a right turn from the other end
		before, after = pathPoint{-after.x, -after.y}, pathPoint{-before.x, -before.y}
	}
	// The tip lies along the sum of the two, at sqrt(2/k) half widths.
	k := 1 + (float32(before.x*after.x)+float32(before.y*after.y))/(s.half*s.half)
	before, after = before.turned(s.toScreen), after.turned(s.toScreen)
	s.edge(corner.minus(after), corner)
	s.edge(corner, corner.minus(before))
	tip := corner.plus(before)
	if k*mitreLimit*mitreLimit >= 2 {
		tip = corner.plus(pathPoint{(before.x + after.x) / k, (before.y + after.y) / k})
		s.edge(corner.plus(before), tip)
	}
	s.edge(tip, corner.plus(after))
}

func (s stroker) edge(from, to pathPoint) { s.scanner.add(from, to, strokePart) }
