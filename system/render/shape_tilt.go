package render

import (
	"github.com/diorama/diorama/system/render/internal/scan"
	"github.com/diorama/diorama/transform/fmath"
)

// This file draws shapes on a plane that is tilted to a 3D camera. Their outlines are projected
// to the screen and scanned there, so that edges are exact and the cost is bounded by the screen's size.

// edgeSink gives a scanner the edges of a shape.
type edgeSink struct {
	scanner *scan.Scanner
	tilt    *warper // nil if the edges are in the screen's pixels; otherwise they are in those of its flat drawing
}

func (s edgeSink) add(from, to pathPoint, part scan.Part) {
	if s.tilt != nil {
		s.tilt.addEdge(s.scanner, from, to, part)
		return
	}
	s.scanner.Add(scan.Point(from), scan.Point(to), part)
}

// clearance returns how far a point of the flat drawing is beyond the near plane. It is negative for one that is cut off.
func (w *warper) clearance(p pathPoint) float32 {
	return float32(w.plane.x[2]*p.X) + float32(w.plane.y[2]*p.Y) + w.plane.at[2] - w.view.near
}

// ontoNear moves a point that is cut off straight to the line in which the near plane meets the flat drawing.
func (w *warper) ontoNear(p pathPoint) pathPoint {
	x, y := w.plane.x[2], w.plane.y[2]
	if clearance := w.clearance(p); clearance < 0 {
		k := clearance / (float32(x*x) + float32(y*y))
		return pathPoint{p.X - float32(k*x), p.Y - float32(k*y)}
	}
	return p
}

// nearCrossing returns the point at which a segment passes through the near plane, or false if it does not.
func (w *warper) nearCrossing(from, to pathPoint) (pathPoint, bool) {
	a, b := w.clearance(from), w.clearance(to)
	if (a < 0) == (b < 0) {
		return pathPoint{}, false
	}
	t := a / (a - b)
	return pathPoint{from.X + float32(t*(to.X-from.X)), from.Y + float32(t*(to.Y-from.Y))}, true
}

func (w *warper) toScreen(p pathPoint) pathPoint {
	c := w.projected(w.lift(Vertex{X: p.X, Y: p.Y}))
	return pathPoint{c.X, c.Y}
}

// addEdge projects an edge. The part that is cut off is laid along the near
// plane, which keeps the path closed, and the winding of all that shows as it was.
func (w *warper) addEdge(scanner *scan.Scanner, from, to pathPoint, part scan.Part) {
	start := scan.Point(w.toScreen(w.ontoNear(from)))
	if crossing, ok := w.nearCrossing(from, to); ok {
		middle := scan.Point(w.toScreen(crossing))
		scanner.Add(start, middle, part)
		start = middle
	}
	scanner.Add(start, scan.Point(w.toScreen(w.ontoNear(to))), part)
}

// addHairline strokes a path of the flat drawing one screen pixel wide, which is the least that an
// outline may be however steep the tilt. It winds the same way as a wider stroke through m, and so adds to one.
func (w *warper) addHairline(scanner *scan.Scanner, path []pathPoint, closed bool, m *Affine) {
	hair := stroker{edgeSink{scanner, nil}, &Affine{AX: 1, BY: 1}, 0.5}
	if w.mirrors() != (float32(m.AX*m.BY) < float32(m.AY*m.BX)) {
		hair.half = -hair.half
	}
	for i, to := range path {
		if i == 0 && !closed {
			continue
		}
		from := path[(i+len(path)-1)%len(path)]
		switch crossing, crosses := w.nearCrossing(from, to); {
		case w.clearance(from) < 0 && !crosses:
			continue
		case w.clearance(from) < 0:
			from = crossing
		case crosses:
			to = crossing
		}
		if ends := [...]pathPoint{w.toScreen(from), w.toScreen(to)}; ends[0] != ends[1] {
			hair.stroke(ends[:], false)
		}
	}
}

// mirrors reports whether the camera sees the flat drawing from behind.
func (w *warper) mirrors() bool {
	normal := fmath.Cross3(w.plane.x, w.plane.y)
	if w.view.perspective {
		return fmath.Dot3(normal, w.plane.at) < 0
	}
	return normal[2] < 0
}
