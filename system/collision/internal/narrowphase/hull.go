package narrowphase

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
)

// Hull is a convex shape in the world: everything within Radius of a core, which is a point, a segment or a convex polygon.
type Hull struct {
	Vertices []Vertex // of the core, anticlockwise
	Radius   float64

	localCore []spatial.Vec64 // scratch for Set, which builds a hull from a [Primitive]; an array on the stack would have to be zeroed in each call
}

// Vertex is a corner of a hull's core, with the outward unit normal of the edge to the next vertex.
type Vertex struct{ At, Normal spatial.Vec64 }

// next returns the index after i in a ring of n.
func next(i, n int) int {
	if i+1 == n {
		return 0
	}
	return i + 1
}

// support returns the index of the first vertex that lies farthest in a direction.
func support(vertices []Vertex, direction spatial.Vec64) (best int) {
	for i := range vertices {
		if vertices[i].At.Sub(vertices[best].At).Dot(direction) > 0 {
			best = i
		}
	}
	return best
}

// Bounds returns the hull's AABB.
func (h *Hull) Bounds() spatial.Rect64 {
	low, high := h.Vertices[0].At, h.Vertices[0].At
	for _, v := range h.Vertices[1:] { // these tests are quicker than min and max, which must handle NaN
		if v.At.X < low.X {
			low.X = v.At.X
		} else if v.At.X > high.X {
			high.X = v.At.X
		}
		if v.At.Y < low.Y {
			low.Y = v.At.Y
		} else if v.At.Y > high.Y {
			high.Y = v.At.Y
		}
	}
	return spatial.Rect64{Min: low, Max: high}.Grow(h.Radius)
}

// Width returns the least distance between two parallel lines that hold the hull between them.
func (h *Hull) Width() float64 {
	width := math.Inf(1)
	for _, v := range h.Vertices {
		opposite := h.Vertices[support(h.Vertices, v.Normal.Neg())]
		width = min(width, v.At.Sub(opposite.At).Dot(v.Normal))
	}
	return width + float64(2*h.Radius)
}

// Centre returns the mean of the vertices, which is inside the hull.
func (h *Hull) Centre() (centre spatial.Vec64) {
	for _, v := range h.Vertices {
		centre = centre.Add(v.At)
	}
	return centre.Mul(1 / float64(len(h.Vertices)))
}

// SetDifference makes h the Minkowski difference of two hulls: the set of the offsets by which mover would
// overlap fixed. Questions about the two shapes then become questions about a point and h.
func (h *Hull) SetDifference(fixed, mover *Hull) {
	h.Vertices = appendDifference(h.Vertices[:0], fixed.Vertices, mover.Vertices)
	h.Radius = fixed.Radius + mover.Radius
}

// appendDifference appends the vertices of the Minkowski difference a - b. Its edges are
// those of a and of the negation of b, merged in the order of their directions.
func appendDifference(out, a, b []Vertex) []Vertex {
	switch {
	case len(b) == 1:
		for _, v := range a {
			out = append(out, Vertex{v.At.Sub(b[0].At), v.Normal})
		}
		return out
	case len(a) == 1:
		for _, v := range b {
			out = append(out, Vertex{a[0].At.Sub(v.At), v.Normal.Neg()})
		}
		return out
	}
	normal := a[0].Normal
	i, j := 1, support(b, normal.Neg())
	out = append(out, Vertex{a[0].At.Sub(b[j].At), normal})
	// i and j are the next edges of a and b, and leftA and leftB count the edges of each that have yet to be merged.
	for leftA, leftB := len(a)-1, len(b); leftA+leftB > 0; {
		at, normalA, normalB := a[i].At.Sub(b[j].At), a[i].Normal, b[j].Normal.Neg()
		if leftB == 0 || leftA > 0 && comesFirst(normal, normalA, normalB) {
			normal, i, leftA = normalA, next(i, len(a)), leftA-1
		} else {
			normal, j, leftB = normalB, next(j, len(b)), leftB-1
		}
		out = append(out, Vertex{at, normal})
	}
	return out
}

// comesFirst reports whether a direction that turns anticlockwise from start reaches a no later than b.
// Both must be within half a turn of start.
func comesFirst(start, a, b spatial.Vec64) bool {
	if a.Dot(b) > 0 {
		return a.Cross(b) >= 0
	}
	return a.Dot(start) >= b.Dot(start)
}

// ContactPoint returns the point on fixed's surface at which mover, moved by an offset, touches it. The normal
// points out of fixed. Where two edges touch, the point is the middle of the stretch that they share.
func ContactPoint(fixed, mover *Hull, offset, normal spatial.Vec64) spatial.Vec64 {
	tangent := normal.Perp()
	height, own := fixed.supportFace(normal, tangent)
	_, other := mover.supportFace(normal.Neg(), tangent)
	shift := offset.Dot(tangent)
	middle := (max(own.From, other.From+shift) + min(own.To, other.To+shift)) * 0.5
	return normal.Mul(height + fixed.Radius).Add(tangent.Mul(min(max(middle, own.From), own.To)))
}

// supportFace finds the edge or the vertex of the core that lies farthest along a normal.
// It returns how far that is, and the interval that the edge or vertex covers along a tangent.
func (h *Hull) supportFace(normal, tangent spatial.Vec64) (height float64, extent spatial.Interval) {
	top := h.Vertices[support(h.Vertices, normal)].At
	extent = spatial.Interval{From: math.Inf(1), To: math.Inf(-1)}
	for _, v := range h.Vertices {
		if below := top.Sub(v.At); below.Dot(normal) <= math.Abs(below.Dot(tangent))*1e-9 {
			extent = spatial.Interval{From: min(extent.From, v.At.Dot(tangent)), To: max(extent.To, v.At.Dot(tangent))}
		}
	}
	return top.Dot(normal), extent
}
