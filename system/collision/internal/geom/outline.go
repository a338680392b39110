package geom

import (
	"math"
	"slices"
)

// Area returns twice the area of an outline: positive if it runs anticlockwise.
func Area(points []Vec) (area float64) {
	for i := 2; i < len(points); i++ {
		area += points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
	}
	return area
}

// Convex reports whether an outline goes once round and has no dent, beyond the rounding of float32.
func Convex(points []Vec) bool {
	area, dent := Area(points), Around(points...).Reach()*0x1p-22
	way, swept := math.Copysign(1, area), 0.0
	for i, a := range points {
		edge := points[(i+1)%len(points)].Sub(a)
		swept += edge.Len()
		for _, p := range points {
			if way*edge.Unit().Cross(p.Sub(a)) < -dent {
				return false
			}
		}
	}
	size := Around(points...).Size()
	return swept <= (size.X+size.Y)*2.000001 // going round twice is longer than the bounds are
}

// Crossing returns two edges of an outline that meet though they are not neighbours.
func Crossing(points []Vec) (i, j int, found bool) {
	n := len(points)
	for i := range n {
		a, b := points[i], points[(i+1)%n]
		for j := i + 2; j < n && (j+1)%n != i; j++ {
			c, d := points[j], points[(j+1)%n]
			if straddles(a, b, c, d) && straddles(c, d, a, b) && Around(a, b).Meets(Around(c, d)) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

func turn(a, b, c Vec) float64 { return b.Sub(a).Cross(c.Sub(a)) }

func straddles(a, b, c, d Vec) bool { return turn(a, b, c)*turn(a, b, d) <= 0 }

// Cut divides an outline that does not cross itself into convex ones of at most
// so many corners. It clips ears, and grows each for as long as it stays convex.
func Cut(outline []Vec, most int) (parts [][]Vec, ok bool) {
	ring := slices.Clone(outline)
	if Area(ring) < 0 {
		slices.Reverse(ring)
	}
	for failed := 0; len(ring) >= 3; {
		n := 2
		for n < min(most, len(ring)) && grows(ring, n) {
			n++
		}
		switch {
		case n > 2:
			parts = append(parts, slices.Clone(ring[:n]))
			ring, failed = slices.Delete(ring, 1, n-1), 0
		case turn(ring[0], ring[1], ring[2]) == 0:
			ring, failed = slices.Delete(ring, 1, 2), 0
		case failed == len(ring):
			return nil, false
		default:
			failed++
		}
		ring = append(ring[1:], ring[0])
	}
	return parts, true
}

// grows reports whether the convex part ring[:n] can take the next corner.
func grows(ring []Vec, n int) bool {
	a, b, c := ring[0], ring[n-1], ring[n]
	if turn(a, b, c) <= 0 || turn(ring[n-2], b, c) < 0 || turn(c, a, ring[1]) < 0 {
		return false
	}
	return !slices.ContainsFunc(ring[n+1:], func(p Vec) bool {
		return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
	})
}
