package narrowphase

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
)

// DoubleArea returns twice the signed area of a polygon, which is positive if it is wound anticlockwise.
func DoubleArea(polygon []spatial.Vec64) (area float64) {
	for i := 2; i < len(polygon); i++ {
		area += orientation(polygon[0], polygon[i-1], polygon[i])
	}
	return area
}

// orientation is positive if a, b and c run anticlockwise, negative if clockwise, and 0 if they are in line.
func orientation(a, b, c spatial.Vec64) float64 { return b.Sub(a).Cross(c.Sub(a)) }

// IsConvex reports whether a polygon, wound either way, is convex. It allows a dent as deep as the rounding of a float32.
func IsConvex(polygon []spatial.Vec64) bool {
	// Every point must be on the inner side of every edge. Rounding grows with the magnitude of
	// the coordinates, so the tolerance is a fraction of the largest absolute coordinate.
	bounds := spatial.BoundsOf(polygon...)
	winding, tolerance, perimeter := math.Copysign(1, DoubleArea(polygon)), bounds.MaxAbsCoordinate()*Epsilon32, 0.0
	for i, a := range polygon {
		edge := polygon[(i+1)%len(polygon)].Sub(a)
		perimeter += edge.Len()
		for _, p := range polygon {
			if winding*edge.Unit().Cross(p.Sub(a)) < -tolerance {
				return false
			}
		}
	}
	// A polygon that goes round the same outline twice passes that test. A convex polygon's perimeter is at most that
	// of its AABB, and twice round is always longer. The extra millionth allows for rounding, as a box is exactly at the limit.
	size := bounds.Size()
	return perimeter <= (size.X+size.Y)*2.000001
}

// SelfIntersection finds two edges of a polygon that meet though they are not adjacent. It returns the indexes of their first points.
func SelfIntersection(polygon []spatial.Vec64) (i, j int, found bool) {
	n := len(polygon)
	for i := range n {
		a, b := polygon[i], polygon[(i+1)%n]
		for j := i + 2; j < n && (j+1)%n != i; j++ {
			c, d := polygon[j], polygon[(j+1)%n]
			if straddles(a, b, c, d) && straddles(c, d, a, b) && spatial.BoundsOf(a, b).Overlaps(spatial.BoundsOf(c, d)) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// straddles reports whether the segment from c to d meets the line through a and b.
func straddles(a, b, c, d spatial.Vec64) bool { return orientation(a, b, c)*orientation(a, b, d) <= 0 }

// Decompose divides a polygon that does not intersect itself into convex ones of at most [MaxPoints] points.
// It uses ear clipping. An ear is a convex run of points that can be cut off along the chord between its two ends. The ring is what
// is left of the polygon, anticlockwise. Each round tries for an ear that starts at ring[0], and then rotates the ring by one point.
// It fails if a whole turn of the ring gives no ear.
func Decompose(polygon []spatial.Vec64) (parts [][]spatial.Vec64, ok bool) {
	ring := slices.Clone(polygon)
	if DoubleArea(ring) < 0 {
		slices.Reverse(ring)
	}
	for failures := 0; len(ring) >= 3; {
		n := 2 // the ear is ring[:n]; it starts as one edge, and takes more points for as long as it can
		for n < min(MaxPoints, len(ring)) && earCanGrow(ring, n) {
			n++
		}
		switch {
		case n > 2: // cut the ear off, which leaves its two ends in the ring
			parts = append(parts, slices.Clone(ring[:n]))
			ring, failures = slices.Delete(ring, 1, n-1), 0
		case orientation(ring[0], ring[1], ring[2]) == 0: // ring[1] is in line with its neighbours, so drop it
			ring, failures = slices.Delete(ring, 1, 2), 0
		case failures == len(ring):
			return nil, false
		default: // no ear starts here
			failures++
		}
		ring = append(ring[1:], ring[0])
	}
	return parts, true
}

// earCanGrow reports whether the convex ear ring[:n] stays convex with ring[n] added, and then holds no other point of the ring.
func earCanGrow(ring []spatial.Vec64, n int) bool {
	a, b, c := ring[0], ring[n-1], ring[n]
	// The ear would gain the triangle abc. That must have an area, and leave the corners at b and at a convex.
	if orientation(a, b, c) <= 0 || orientation(ring[n-2], b, c) < 0 || orientation(c, a, ring[1]) < 0 {
		return false
	}
	return !slices.ContainsFunc(ring[n+1:], func(p spatial.Vec64) bool {
		return orientation(a, b, p) >= 0 && orientation(b, c, p) >= 0 && orientation(c, a, p) >= 0
	})
}
