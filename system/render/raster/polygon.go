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

// pixelAfter returns the first pixel whose centre is at or after x, clamped to the range from 0 to pixels.
func pixelAfter(x float64, pixels int) int { return int(scanline.PixelAfter(x, int32(pixels))) }

// scanPolygon calls draw with the span of each row that a convex polygon covers. It walks down the two sides from the top corner.
// An edge is always followed downward, so two polygons that share it agree exactly on where it crosses a row.
func (c *Canvas) scanPolygon(corners []point, draw func(y, left, right int)) {
	top, low, high := 0, corners[0], corners[0]
	for i, p := range corners {
		if p.y < corners[top].y {
			top = i
		}
		low, high = point{min(low.x, p.x), min(low.y, p.y)}, point{max(high.x, p.x), max(high.y, p.y)}
	}
	size := c.image.Rect.Max
	if !finite(high.x-low.x+high.y-low.y) || pixelAfter(low.x, size.X) == pixelAfter(high.x, size.X) {
		return
	}
	sides := [2]struct{ from, to, step int }{{top, top, 1}, {top, top, len(corners) - 1}} // the current edge of each, as indexes of corners
	for y, end := pixelAfter(low.y, size.Y), pixelAfter(high.y, size.Y); y < end; y++ {
		centre := float64(y) + 0.5
		var ends [2]int
		for i := range sides {
			s := &sides[i]
			for corners[s.to].y <= centre {
				s.from, s.to = s.to, (s.to+s.step)%len(corners)
			}
			a, b := corners[s.from], corners[s.to]
			ends[i] = pixelAfter(a.x+(centre-a.y)*(b.x-a.x)/(b.y-a.y), size.X)
		}
		if ends[0] != ends[1] {
			draw(y, min(ends[0], ends[1]), max(ends[0], ends[1]))
		}
	}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
