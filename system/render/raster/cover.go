package raster

import (
	"math"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

// Every product below is converted before it is added, which keeps the compiler
// from fusing the two on the processors that can, with another rounding.

// point is a position on the screen, rounded as a GPU rounds it.
type point struct{ x, y float64 }

func pointOf(v render.Vertex) point { return point{snap(v.X), snap(v.Y)} }

func snap(x float32) float64 { return float64(math.RoundToEven(float64(x)*256) / 256) }

func firstAfter(x float64, pixels int) int { return int(scanline.PixelAfter(x, int32(pixels))) }

// cover calls draw with each row's run of the pixels in a convex polygon. An edge is always
// followed downward, so two polygons that share it agree exactly on where it crosses a row.
func (c *Canvas) cover(corners []point, draw func(y, left, right int)) {
	top, low, high := 0, corners[0], corners[0]
	for i, p := range corners {
		if p.y < corners[top].y {
			top = i
		}
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	size := c.image.Rect.Max
	if !finite(high.x-low.x+high.y-low.y) || firstAfter(low.x, size.X) == firstAfter(high.x, size.X) {
		return
	}
	sides := [2]struct{ from, to, step int }{{top, top, 1}, {top, top, len(corners) - 1}}
	for y, end := firstAfter(low.y, size.Y), firstAfter(high.y, size.Y); y < end; y++ {
		centre := float64(y) + 0.5
		var ends [2]int
		for i := range sides {
			s := &sides[i]
			for corners[s.to].y <= centre {
				s.from, s.to = s.to, (s.to+s.step)%len(corners)
			}
			a, b := corners[s.from], corners[s.to]
			ends[i] = firstAfter(a.x+(centre-a.y)*(b.x-a.x)/(b.y-a.y), size.X)
		}
		if ends[0] != ends[1] {
			draw(y, min(ends[0], ends[1]), max(ends[0], ends[1]))
		}
	}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// fixed is a number with 32 bits of fraction, which steps along a row without drifting.
type fixed int64

const (
	one fixed = 1 << 32
	// nudge outweighs the error of a row's steps, so a sample exactly between two texels always takes the later.
	nudge fixed = 1 << 16
)

func fixedOf(x float64) fixed {
	const limit = 1 << 16 // the side of the largest texture
	return fixed(min(max(x, -limit), limit) * float64(one))
}

// slope is a quantity that varies linearly over the screen.
type slope struct {
	origin        point
	value, dx, dy float64
}

// basis is a corner and two edges from it.
type basis struct {
	origin, a, b point
	area         float64
}

// basisOf reports false for corners that enclose nothing, or are not finite.
func basisOf(origin, p, q point) (basis, bool) {
	a, b := point{p.x - origin.x, p.y - origin.y}, point{q.x - origin.x, q.y - origin.y}
	area := float64(a.x*b.y) - float64(a.y*b.x)
	return basis{origin, a, b, area}, area != 0 && finite(area)
}

// slope returns the quantity that has these values at the three corners.
func (s *basis) slope(origin, p, q float32) slope {
	a, b := float64(p)-float64(origin), float64(q)-float64(origin)
	return slope{s.origin, float64(origin), (float64(a*s.b.y) - float64(b*s.a.y)) / s.area, (float64(b*s.a.x) - float64(a*s.b.x)) / s.area}
}

// at returns the quantity at a pixel's centre.
func (s *slope) at(x, y int) fixed {
	return fixedOf(s.value+float64(s.dx*(float64(x)+0.5-s.origin.x))+float64(s.dy*(float64(y)+0.5-s.origin.y))) + nudge
}
