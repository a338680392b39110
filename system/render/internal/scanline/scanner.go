package scanline

import (
	"image"
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
)

// Region is what a pixel of a shape shows. Where the fill and the stroke both cover it, that is the stroke.
type Region uint8

// The regions.
const (
	Fill Region = iota
	Stroke
	outside
)

// Block is a rectangle of pixels: the columns from Left up to Right, in the rows from Top down.
// Its bottom is known only when it is emitted.
type Block struct {
	Left, Right, Top int32
	Region           Region
}

// EmitFunc receives a finished block, and the row after its last.
type EmitFunc func(b Block, bottom int32)

// scanner is a scanline polygon filler with an active edge list. It merges equal spans of
// consecutive rows into one block. It scans one shape after another, each starting with reset.
type scanner struct {
	width, height int32
	invalid       bool // an edge is not finite, so the shape is not drawn

	edges      []edge
	order      []int64  // for each edge, its first row << 32 | its index, so that sorting puts them from top to bottom
	active     []int32  // the indexes of the edges that cross the current row
	crossings  []uint32 // for each active edge, the column where it crosses << 2 | its tag
	open, next []Block  // the blocks that reach the row above, and the current row, from left to right
}

// edge is a line segment that goes down from (x, y).
type edge struct {
	x, y, slope float64 // the slope is dx/dy
	end         int32   // the row after its last
	tag         uint32  // its Region << 1, plus 1 if the path runs upwards along it
}

// reset forgets the edges, and sets the size of the screen.
func (s *scanner) reset(screen image.Point) {
	s.width, s.height, s.invalid = int32(screen.X), int32(screen.Y), false
	s.edges, s.order, s.active, s.open = s.edges[:0], s.order[:0], s.active[:0], s.open[:0]
}

// PixelAfter returns the first pixel of a row or a column whose centre is at or after x, clamped to the range from 0 to pixels.
func PixelAfter(x float64, pixels int32) int32 {
	if x > float64(pixels) {
		return pixels
	}
	if x > 0 {
		return int32(math.Ceil(x - 0.5))
	}
	return 0
}

// addEdge takes an edge in screen pixels. The edges of each region must form closed paths.
func (s *scanner) addEdge(from, to spatial.Vec32, region Region) {
	tag := 2 * uint32(region)
	if to.Y < from.Y {
		from, to, tag = to, from, tag+1
	}
	x, y := float64(from.X), float64(from.Y)
	dx, dy := float64(to.X)-x, float64(to.Y)-y
	if !(math.Abs(dx)+dy <= math.MaxFloat64) { // infinite or NaN
		s.invalid = true
	}
	if first, end := PixelAfter(y, s.height), PixelAfter(float64(to.Y), s.height); first < end {
		s.order = append(s.order, int64(first)<<32|int64(len(s.edges)))
		s.edges = append(s.edges, edge{x, y, dx / dy, end, tag})
	}
}

// scanEdges emits the blocks that the edges enclose. It skips the rows that must be the same as the one above.
func (s *scanner) scanEdges(emit EmitFunc) {
	if s.invalid {
		return
	}
	slices.Sort(s.order)
	waiting := s.order
	for y := int32(0); len(waiting) > 0 || len(s.open) > 0 || len(s.active) > 0; {
		for ; len(waiting) > 0 && int32(waiting[0]>>32) == y; waiting = waiting[1:] {
			s.active = append(s.active, int32(waiting[0]))
		}
		until := s.findCrossings(y)
		s.extendBlocks(y, emit)
		if y = until; len(waiting) > 0 {
			y = min(y, int32(waiting[0]>>32))
		}
	}
}

// scanDiscs emits the blocks of two concentric discs. The inner one is the fill, and the ring around it is the stroke.
func (s *scanner) scanDiscs(centre spatial.Vec32, inner, outer float64, emit EmitFunc) {
	x, y := float64(centre.X), float64(centre.Y)
	row, end := PixelAfter(y-outer, s.height), PixelAfter(y+outer, s.height)
	for ; row < end; row++ {
		rise := float64(row) + 0.5 - y
		chord := func(radius float64) (left, right uint32) {
			half := math.Sqrt(max((radius-rise)*(radius+rise), 0))
			return uint32(PixelAfter(x-half, s.width)) << 2, uint32(PixelAfter(x+half, s.width)) << 2
		}
		a, d := chord(outer)
		b, c := chord(inner)
		const fill, stroke, up = 2 * uint32(Fill), 2 * uint32(Stroke), 1
		s.crossings = append(s.crossings[:0], a|stroke, b|stroke|up, b|fill, c|fill|up, c|stroke, d|stroke|up)
		s.extendBlocks(row, emit)
	}
	s.crossings = s.crossings[:0]
	s.extendBlocks(row, emit) // an empty row closes the open blocks
}

// findCrossings finds where the active edges cross a row, and returns the next row in which that may differ.
func (s *scanner) findCrossings(y int32) (until int32) {
	active, crossings, centre := s.active[:0], s.crossings[:0], float64(y)+0.5
	until = s.height
	for _, i := range s.active {
		e := &s.edges[i]
		if e.end <= y {
			continue
		}
		if until = min(until, e.end); e.slope != 0 {
			until = y + 1
		}
		active = append(active, i)
		crossings = append(crossings, uint32(PixelAfter(e.x+float64(e.slope*(centre-e.y)), s.width))<<2|e.tag)
	}
	slices.Sort(crossings)
	s.active, s.crossings = active, crossings
	return until
}

// extendBlocks turns a row's crossings into spans. A span that equals an open block of the row above extends that
// block, and any other starts a new one. The open blocks that are not extended are emitted.
func (s *scanner) extendBlocks(y int32, emit EmitFunc) {
	above, next := s.open, s.next[:0]
	var winding [outside]int32 // by region
	span := Block{Region: outside}
	for i, c := range s.crossings {
		winding[c>>1&1] += 1 - 2*int32(c&1)
		x, region := int32(c>>2), outside
		if winding[Stroke] != 0 {
			region = Stroke
		} else if winding[Fill] != 0 {
			region = Fill
		}
		if region == span.Region || i+1 < len(s.crossings) && int32(s.crossings[i+1]>>2) == x {
			continue
		}
		if span.Right = x; span.Region != outside {
			for ; len(above) > 0 && above[0].Left <= span.Left; above = above[1:] {
				if b := above[0]; b.Left == span.Left && b.Right == x && b.Region == span.Region {
					span.Top = b.Top
				} else {
					emit(b, y)
				}
			}
			next = append(next, span)
		}
		span = Block{Left: x, Top: y, Region: region}
	}
	for _, b := range above {
		emit(b, y)
	}
	s.open, s.next = next, s.open
}
