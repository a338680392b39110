package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/scan"
)

// mitreLimit is how far a pointed corner may reach, in half widths of its line.
const mitreLimit = 4

// pathPoint is a Vec2 that the compiler can keep in registers, as it cannot an array.
type pathPoint struct{ X, Y float32 }

func (p pathPoint) plus(q pathPoint) pathPoint  { return pathPoint{p.X + q.X, p.Y + q.Y} }
func (p pathPoint) minus(q pathPoint) pathPoint { return pathPoint{p.X - q.X, p.Y - q.Y} }

func (p pathPoint) turned(m *Affine) (q pathPoint) {
	q.X, q.Y = renderdata.ApplyLinear(m, p.X, p.Y)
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
	sink     edgeSink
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
	x, y := float64(to.X-from.X), float64(to.Y-from.Y)
	k := float64(s.half) / math.Sqrt(float64(x*x)+float64(y*y))
	return pathPoint{float32(-y * k), float32(x * k)}
}

// join links two segments at a corner on the screen, given the way to the left side of each.
func (s stroker) join(corner, before, after pathPoint) {
	if before.X*after.Y > before.Y*after.X { // a left turn is a right turn from the other end
		before, after = pathPoint{-after.X, -after.Y}, pathPoint{-before.X, -before.Y}
	}
	// The tip lies along the sum of the two, at sqrt(2/k) half widths.
	k := 1 + (float32(before.X*after.X)+float32(before.Y*after.Y))/(s.half*s.half)
	before, after = before.turned(s.toScreen), after.turned(s.toScreen)
	s.edge(corner.minus(after), corner)
	s.edge(corner, corner.minus(before))
	tip := corner.plus(before)
	if k*mitreLimit*mitreLimit >= 2 {
		tip = corner.plus(pathPoint{(before.X + after.X) / k, (before.Y + after.Y) / k})
		s.edge(corner.plus(before), tip)
	}
	s.edge(tip, corner.plus(after))
}

func (s stroker) edge(from, to pathPoint) { s.sink.add(from, to, scan.Stroke) }
