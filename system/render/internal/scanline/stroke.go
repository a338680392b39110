package scanline

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// MitreLimit is how far the tip of a stroke's corner may reach, in half widths of the stroke. A sharper corner is bevelled.
const MitreLimit = 4

// stroker turns a path into the edges of a line with a width: forward along its left side, and back along its right.
// At a corner the inner side goes by way of the corner point itself. The edges therefore wind around every
// part of the line in the same direction, and the non-zero winding rule fills it however it overlaps itself.
type stroker struct {
	sink      edgeSink
	transform *renderdata.Affine // from the path's units to the sink's
	halfWidth float32            // in the path's units
}

// stroke adds the edges for a path in which no point repeats the one before.
func (s stroker) stroke(path []spatial.Vec32, closed bool) {
	if closed && len(path) > 1 && path[0] == path[len(path)-1] {
		path = path[:len(path)-1]
	}
	if len(path) < 2 {
		return
	}
	start, ends := path[0], path[1:]
	var normal spatial.Vec32
	if closed {
		start, ends = path[len(path)-1], path
		normal = s.normal(path[len(path)-2], start)
	}
	// Start, end and normal are in the path's units. From, to and side are the same after the transform.
	from := geom.TransformPoint(s.transform, start)
	for i, end := range ends {
		previousNormal, to := normal, geom.TransformPoint(s.transform, end)
		normal = s.normal(start, end)
		side := geom.TransformVector(s.transform, normal)
		if closed || i > 0 {
			s.join(from, previousNormal, normal)
		} else {
			s.edge(from.Sub(side), from.Add(side)) // the cap at the start
		}
		s.edge(from.Add(side), to.Add(side))
		s.edge(to.Sub(side), from.Sub(side))
		if !closed && i == len(ends)-1 {
			s.edge(to.Add(side), to.Sub(side)) // the cap at the end
		}
		start, from = end, to
	}
}

// normal returns the offset from a segment to the left side of its stroke.
func (s stroker) normal(from, to spatial.Vec32) spatial.Vec32 {
	x, y := float64(to.X-from.X), float64(to.Y-from.Y)
	k := float64(s.halfWidth) / math.Sqrt(float64(x*x)+float64(y*y))
	return spatial.Vec32{X: float32(-y * k), Y: float32(x * k)}
}

// join links two segments at a corner, which is transformed already. Before and after are their normals, which are not.
func (s stroker) join(corner, before, after spatial.Vec32) {
	if before.X*after.Y > before.Y*after.X { // a left turn is a right turn from the other end
		before, after = after.Neg(), before.Neg()
	}
	// The mitre's tip lies along the sum of the normals, sqrt(2/k) half widths from the corner.
	k := 1 + before.Dot(after)/(s.halfWidth*s.halfWidth)
	before, after = geom.TransformVector(s.transform, before), geom.TransformVector(s.transform, after)
	s.edge(corner.Sub(after), corner)
	s.edge(corner, corner.Sub(before))
	tip := corner.Add(before)
	if k*MitreLimit*MitreLimit >= 2 {
		tip = corner.Add(spatial.Vec32{X: (before.X + after.X) / k, Y: (before.Y + after.Y) / k})
		s.edge(corner.Add(before), tip)
	}
	s.edge(tip, corner.Add(after))
}

func (s stroker) edge(from, to spatial.Vec32) { s.sink.add(from, to, Stroke) }
