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

// IsConvex reports whether a polygon winds once and has no dent deeper than the rounding of a float32.
func IsConvex(polygon []spatial.Vec64) bool {
	bounds := spatial.BoundsOf(polygon...)
	winding, tolerance, perimeter := math.Copysign(1, DoubleArea(polygon)), bounds.Reach()*Epsilon32, 0.0
	for i, a := range polygon {
		edge := polygon[(i+1)%len(polygon)].Sub(a)
		perimeter += edge.Len()
		for _, p := range polygon {
			if winding*edge.Unit().Cross(p.Sub(a)) < -tolerance {
				return false
			}
		}
	}
	size := bounds.Size()
	return perimeter <= (size.X+size.Y)*2.000001 // one that winds twice is longer than the way round its bounds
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
// It clips ears, and grows each ear for as long as it stays convex. It fails if no ear can be found.
func Decompose(polygon []spatial.Vec64) (parts [][]spatial.Vec64, ok bool) {
	ring := slices.Clone(polygon)
	if DoubleArea(ring) < 0 {
		slices.Reverse(ring)
	}
	for failures := 0; len(ring) >= 3; {
		n := 2
		for n < min(MaxPoints, len(ring)) && earCanGrow(ring, n) {
			n++
		}
		switch {
		case n > 2:
			parts = append(parts, slices.Clone(ring[:n]))
			ring, failures = slices.Delete(ring, 1, n-1), 0
		case orientation(ring[0], ring[1], ring[2]) == 0:
			ring, failures = slices.Delete(ring, 1, 2), 0
		case failures == len(ring):
			return nil, false
		default:
			failures++
		}
		ring = append(ring[1:], ring[0])
	}
	return parts, true
}

// earCanGrow reports whether the convex ear ring[:n] stays convex with ring[n] added, and then holds no other point of the ring.
func earCanGrow(ring []spatial.Vec64, n int) bool {
	a, b, c := ring[0], ring[n-1], ring[n]
	if orientation(a, b, c) <= 0 || orientation(ring[n-2], b, c) < 0 || orientation(c, a, ring[1]) < 0 {
		return false
	}
	return !slices.ContainsFunc(ring[n+1:], func(p spatial.Vec64) bool {
		return orientation(a, b, p) >= 0 && orientation(b, c, p) >= 0 && orientation(c, a, p) >= 0
	})
}
