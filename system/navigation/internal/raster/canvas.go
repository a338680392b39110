package raster

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
)

// edgeTolerance is how far, in cells, a wall may reach into a cell without filling it. It absorbs the rounding of walls that lie on the grid's lines.
const edgeTolerance = 0.01

// RankedCost is a cost in its low byte, plus one of the ranks below. A cell takes the greatest
// that is painted on it, so a higher rank wins, and within a rank the higher cost. Zero paints nothing.
type RankedCost uint16

// The ranks, from the lowest.
const (
	GridCost RankedCost = (1 + iota) << 8
	TileCost
	RegionCost
	Wall
)

// Canvas is one block while it is painted.
type Canvas struct {
	// Area is the part of the world that it covers.
	Area spatial.Rect64

	cellSize float64
	values   [BlockSize * BlockSize]RankedCost
	corners  []spatial.Vec64 // scratch: a polygon, in cells from the corner of the block
}

func (c *Canvas) reset(area spatial.Rect64, cellSize float64) {
	c.Area, c.cellSize = area, cellSize
	clear(c.values[:])
}

func (c *Canvas) isBlank() bool { return c.values == [len(c.values)]RankedCost{} }

func (c *Canvas) cost(x, y int, ground uint8) uint8 {
	if value := c.values[y*BlockSize+x]; value != 0 {
		return uint8(value)
	}
	return ground
}

// Ranked returns a cost at a rank. A cost of 0 is a wall, whatever the rank.
func Ranked(rank RankedCost, cost uint8) RankedCost {
	if cost == 0 {
		return Wall
	}
	return rank + RankedCost(cost)
}

// span returns the range, end excluded, of those of n unit cells that overlap an interval.
func span(low, high float64, n int) (from, end int) {
	return int(min(max(math.Floor(low), 0), float64(n))), int(min(max(math.Ceil(high), 0), float64(n)))
}

// Sample paints each cell with the value that a function gives for its centre. A value of 0 leaves the cell alone.
func (c *Canvas) Sample(valueAt func(mgl32.Vec2) RankedCost) {
	for i := range c.values {
		centre := spatial.Vec64{X: float64(i%BlockSize) + 0.5, Y: float64(i/BlockSize) + 0.5}
		c.values[i] = max(c.values[i], valueAt(centre.Mul(c.cellSize).Add(c.Area.Min).Vec2()))
	}
}

// Fill paints the cells that a convex shape reaches into. The shape is all that lies within a radius of
// a polygon, a segment or a point. One too thin to reach into any cell, as a segment on a line of the grid is, paints those that it touches.
func (c *Canvas) Fill(points []mgl32.Vec2, radius float32, value RankedCost) {
	perUnit := 1 / c.cellSize
	c.corners = c.corners[:0]
	for _, p := range points {
		c.corners = append(c.corners, spatial.FromVec2(p).Sub(c.Area.Min).Mul(perUnit))
	}
	reach := float64(float64(radius) * perUnit)
	bounds := spatial.BoundsOf(c.corners...).Grow(reach)
	inset := edgeTolerance
	if size := bounds.Size(); min(size.X, size.Y) < 4*edgeTolerance {
		inset = -edgeTolerance / 2
	}
	x0, x1 := span(bounds.Min.X+inset, bounds.Max.X-inset, BlockSize)
	y0, y1 := span(bounds.Min.Y+inset, bounds.Max.Y-inset, BlockSize)
	if len(points) < 3 { // a slanted segment must paint the cells whose corners it cuts, or it would have gaps
		inset = min(inset, reach)
	}
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			corner := spatial.Vec64{X: float64(x), Y: float64(y)}
			cell := spatial.Rect64{Min: corner, Max: corner.Add(spatial.Vec64{X: 1, Y: 1})}.Grow(-inset)
			if at := &c.values[y*BlockSize+x]; value > *at && (overlaps(c.corners, cell) || reach > 0 && isWithin(c.corners, cell, reach)) {
				*at = value
			}
		}
	}
}

// overlaps is the separating-axis test between an anticlockwise convex polygon, a segment or a point, and a box.
func overlaps(polygon []spatial.Vec64, box spatial.Rect64) bool {
	centre, half := box.Min.Add(box.Max).Mul(0.5), box.Size().Mul(0.5)
	from := polygon[len(polygon)-1]
	for _, to := range polygon {
		outward := from.Sub(to).Perp()
		if centre.Sub(from).Dot(outward) > half.Dot(outward.Abs()) {
			return false
		}
		from = to
	}
	return spatial.BoundsOf(polygon...).Overlaps(box)
}

// isWithin reports whether a box that does not overlap a polygon is nearer to it than a distance.
// The nearest two points of such shapes include a corner of one of them.
func isWithin(polygon []spatial.Vec64, box spatial.Rect64, distance float64) bool {
	var buffer [4]spatial.Vec64
	corners, squared := box.AppendCorners(buffer[:0]), float64(distance*distance)
	from := polygon[len(polygon)-1]
	for _, to := range polygon {
		if box.DistanceSquared(to) < squared {
			return true
		}
		if edge := to.Sub(from); !edge.IsZero() {
			for _, corner := range corners {
				offset := corner.Sub(from)
				if away := offset.Sub(edge.Mul(min(max(offset.Dot(edge)/edge.Dot(edge), 0), 1))); away.Dot(away) < squared {
					return true
				}
			}
		}
		from = to
	}
	return false
}
