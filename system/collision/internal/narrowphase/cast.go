package narrowphase

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
)

// This file tests points and rays against a [Hull]: a convex core (a point, a segment or a polygon) grown by a radius.
// A ray is p + t*by, so the time t is a fraction of the displacement by. In the code, height is a distance above an edge's line,
// and closing is the speed at which the ray approaches.

// SignedDistance returns how far a point is outside the hull, which is negative inside it,
// and the unit direction in which that distance grows: the normal of the nearest surface.
func (h *Hull) SignedDistance(p spatial.Vec64) (distance float64, normal spatial.Vec64) {
	vertices := h.Vertices
	if len(vertices) == 1 {
		return distanceFromVertex(p.Sub(vertices[0].At), spatial.Vec64{Y: 1}, h.Radius)
	}
	height, edge := math.Inf(-1), 0 // the edge whose line p is highest above
	for i, v := range vertices {
		if above := p.Sub(v.At).Dot(v.Normal); above > height {
			height, edge = above, i
		}
	}
	normal = vertices[edge].Normal
	if offset := p.Sub(vertices[edge].At).Abs(); height < -epsilon64*(offset.X+offset.Y) { // p is inside the core
		return height - h.Radius, normal
	}
	// The nearest point is on an edge if p is directly over one, and is otherwise a vertex.
	nearest, leastSquare := spatial.Vec64{}, math.Inf(1)
	for i, v := range vertices {
		offset, tangent := p.Sub(v.At), v.Normal.Perp()
		if offset.Dot(tangent) >= 0 && p.Sub(vertices[next(i, len(vertices))].At).Dot(tangent) <= 0 {
			if above := offset.Dot(v.Normal); above >= height-float64(epsilon64*offset.Dot(tangent)) || above > 0 {
				return max(above, 0) - h.Radius, v.Normal
			}
		}
		if square := offset.Dot(offset); square < leastSquare {
			nearest, leastSquare = offset, square
		}
	}
	return distanceFromVertex(nearest, normal, h.Radius)
}

// distanceFromVertex is SignedDistance for a point at an offset from its nearest vertex. The fallback is the normal for no offset.
func distanceFromVertex(offset, fallback spatial.Vec64, radius float64) (float64, spatial.Vec64) {
	if l := offset.Len(); l > 0 {
		return l - radius, spatial.Vec64{X: offset.X / l, Y: offset.Y / l}
	}
	return -radius, fallback
}

// TimeOfImpact returns the least t from 0 to 1 at which the point p + t*by enters the hull, and the normal there.
//
// A path that never gets deeper than the tolerance only grazes the hull, and does not count: that is
// what lets a shape slide over the seams between tiles. The start must not be deeper than the tolerance.
func (h *Hull) TimeOfImpact(p, by spatial.Vec64, tolerance float64) (t float64, normal spatial.Vec64, hit bool) {
	if h.Radius <= tolerance && h.hasArea() {
		return h.castSharp(p, by, tolerance-h.Radius)
	}
	// The shrunken hull decides whether there is a hit, and the full one says when.
	t, normal, hit = h.castRounded(p, by, max(h.Radius-tolerance, 0))
	if !hit || t > 1 {
		return 0, spatial.Vec64{}, false
	}
	if distance, away := h.SignedDistance(p); distance <= 0 {
		return 0, away, true
	}
	if sooner, outerNormal, ok := h.castRounded(p, by, h.Radius); ok {
		return sooner, outerNormal, true
	}
	return t, normal, true
}

// Raycast returns the least t from 0 to limit at which the point p + t*by is in the hull, and the normal there.
// A ray that only grazes the hull hits it, and one that starts inside hits it at once.
func (h *Hull) Raycast(p, by spatial.Vec64, limit float64) (t float64, normal spatial.Vec64, hit bool) {
	if distance, away := h.SignedDistance(p); distance < 0 || distance == 0 && by.Dot(away) <= 0 {
		return 0, away, true
	}
	t, normal, hit = h.castRounded(p, by, h.Radius)
	return t, normal, hit && t <= limit
}

// ExitDistance returns how far a point inside the hull must go in a unit direction to be out of it.
func (h *Hull) ExitDistance(p, direction spatial.Vec64) float64 {
	bound := h.Vertices[support(h.Vertices, direction)].At.Sub(p).Dot(direction) + h.Radius
	outside := float64(2 * bound)
	if back, _, hit := h.castRounded(p.Add(direction.Mul(outside)), direction.Neg(), h.Radius); hit && back < outside {
		return outside - back
	}
	return bound
}

// hasArea reports whether the core is more than a point or a segment.
func (h *Hull) hasArea() bool {
	return slices.ContainsFunc(h.Vertices[1:], func(v Vertex) bool { return math.Abs(v.Normal.Cross(h.Vertices[0].Normal)) > epsilon64 })
}

// castSharp is TimeOfImpact for a polygon. It clips the path by the half-plane of each edge, moved inwards by an inset.
func (h *Hull) castSharp(p, by spatial.Vec64, inset float64) (t float64, normal spatial.Vec64, hit bool) {
	enter, exit := math.Inf(-1), 1.0
	for _, v := range h.Vertices {
		height, closing := p.Sub(v.At).Dot(v.Normal), -by.Dot(v.Normal)
		switch {
		case closing > 0:
			if at := (height + inset) / closing; at > enter {
				enter, t, normal = at, (height-h.Radius)/closing, v.Normal
			}
		case height+inset >= 0:
			return 0, spatial.Vec64{}, false
		case closing < 0:
			exit = min(exit, (height+inset)/closing)
		}
	}
	return max(t, 0), normal, exit > 0 && enter <= exit && !normal.IsZero()
}

// castRounded casts an endless ray from outside against the core grown by a radius:
// against each edge, moved outwards, and against a circle at each vertex.
func (h *Hull) castRounded(p, by spatial.Vec64, radius float64) (t float64, normal spatial.Vec64, hit bool) {
	t, speedSquared := math.Inf(1), by.Dot(by)
	for i, v := range h.Vertices {
		offset := p.Sub(v.At)
		if height, closing := offset.Dot(v.Normal)-radius, -by.Dot(v.Normal); closing > 0 && height >= 0 {
			at, tangent := height/closing, v.Normal.Perp()
			length, along := h.Vertices[next(i, len(h.Vertices))].At.Sub(v.At).Dot(tangent), offset.Add(by.Mul(at)).Dot(tangent)
			if margin := float64(epsilon64 * (length + height)); at < t && along >= -margin && along <= length+margin {
				t, normal, hit = at, v.Normal, true
			}
		}
		if closing := -offset.Dot(by); closing > 0 && radius > 0 {
			aside := offset.Cross(by)
			if discriminant := float64(float64(radius*radius)*speedSquared) - float64(aside*aside); discriminant > 0 {
				if at := max((closing-math.Sqrt(discriminant))/speedSquared, 0); at < t {
					t, normal, hit = at, offset.Add(by.Mul(at)).Unit(), true
				}
			}
		}
	}
	return t, normal, hit
}
