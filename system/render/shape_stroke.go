package render

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// mitreLimit is how far a pointed corner may reach, in half widths of its line.
const mitreLimit = 4

// stroker gives a scanner the edges of a line with a width: forward along its
// left side, and back along its right. At a corner the inner side goes by way of the
// corner itself, so the edges wind round every part of the line, and all in one direction.
type stroker struct {
	scanner  *scanner
	toScreen Affine
	half     float32
}

// stroke follows a path in which no point repeats the one before.
func (s stroker) stroke(path []mgl32.Vec2, closed bool) {
	if closed && len(path) > 1 && path[0] == path[len(path)-1] {
		path = path[:len(path)-1]
	}
	if len(path) < 2 {
		return
	}
	from, rest := path[0], path[1:]
	var side mgl32.Vec2
	if closed {
		from, rest = path[len(path)-1], path
		side = s.left(path[len(path)-2], from)
	}
	for i, to := range rest {
		before := side
		if side = s.left(from, to); closed || i > 0 {
			s.join(from, before, side)
		} else {
			s.edges(from.Sub(side), from.Add(side))
		}
		s.edges(from.Add(side), to.Add(side))
		s.edges(to.Sub(side), from.Sub(side))
		from = to
	}
	if !closed {
		s.edges(from.Add(side), from.Sub(side))
	}
}

// left returns the way from the middle of a segment to its left side.
func (s stroker) left(from, to mgl32.Vec2) mgl32.Vec2 {
	way := fmath.Normalize2(to.Sub(from))
	return mgl32.Vec2{float32(-way[1] * s.half), float32(way[0] * s.half)}
}

// join links two segments at a corner, given the way to the left side of each.
func (s stroker) join(corner, before, after mgl32.Vec2) {
	if fmath.Cross2(before, after) > 0 { // a left turn is a right turn from the other end
		before, after = mgl32.Vec2{}.Sub(after), mgl32.Vec2{}.Sub(before)
	}
	s.edges(corner.Sub(after), corner, corner.Sub(before))
	// The tip lies along the sum of the two, at sqrt(2/k) half widths.
	k := 1 + fmath.Dot2(before, after)/(s.half*s.half)
	if sum := before.Add(after); k*mitreLimit*mitreLimit >= 2 {
		s.edges(corner.Add(before), corner.Add(mgl32.Vec2{sum[0] / k, sum[1] / k}), corner.Add(after))
	} else {
		s.edges(corner.Add(before), corner.Add(after))
	}
}

func (s stroker) edges(points ...mgl32.Vec2) {
	from := s.toScreen.Apply(points[0])
	for _, p := range points[1:] {
		to := s.toScreen.Apply(p)
		s.scanner.add(from, to, strokePart)
		from = to
	}
}
