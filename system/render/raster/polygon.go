package raster

import (
	"math"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/internal/scanline"
)

// point is a position on the screen, rounded as a GPU rounds it.
type point struct{ x, y float64 }

func pointOf(v render.Vertex) point { return point{roundToSubpixel(v.X), roundToSubpixel(v.Y)} }

// roundToSubpixel rounds a coordinate to 1/256 of a pixel.
func roundToSubpixel(x float32) float64 { return float64(math.RoundToEven(float64(x)*256) / 256) }

// column returns the first column whose centre is at or after x, clamped to the edges of the clip rectangle.
func (c *painter) column(x float64) int {
	return max(int(scanline.PixelAfter(x, int32(c.clip.Max.X))), c.clip.Min.X)
}

// row is column for rows.
func (c *painter) row(y float64) int {
	return max(int(scanline.PixelAfter(y, int32(c.clip.Max.Y))), c.clip.Min.Y)
}

// scanPolygon calls draw with the span of each row that a convex polygon covers. It walks down the two sides from the top corner.
// An edge is always followed downward, so two polygons that share it agree exactly on where it crosses a row.
func (c *painter) scanPolygon(corners []point, draw func(y, left, right int)) {
	top, low, high := 0, corners[0], corners[0]
	for i, p := range corners {
		if p.y < corners[top].y {
			top = i
		}
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	if !finite(high.x-low.x+high.y-low.y) || c.column(low.x) == c.column(high.x) {
		return
	}
	sides := [2]struct{ from, to, step int }{{top, top, 1}, {top, top, len(corners) - 1}} // the current edge of each, as indexes of corners
	for y, end := c.row(low.y), c.row(high.y); y < end; y++ {
		centre := float64(y) + 0.5
		var ends [2]int
		for i := range sides {
			s := &sides[i]
			for corners[s.to].y <= centre {
				s.from, s.to = s.to, (s.to+s.step)%len(corners)
			}
			a, b := corners[s.from], corners[s.to]
			ends[i] = c.column(a.x + (centre-a.y)*(b.x-a.x)/(b.y-a.y))
		}
		if ends[0] != ends[1] {
			draw(y, min(ends[0], ends[1]), max(ends[0], ends[1]))
		}
	}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
