package scanline

import (
	"image"
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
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

// Span is the columns of a row from Left up to Right, which all show one region.
type Span struct {
	Left, Right int32
	Region      Region
}

// Block is a rectangle of pixels: a span of each of the rows from Top up to Bottom.
type Block struct {
	Span
	Top, Bottom int32
}

// scanner is a scanline polygon filler with an active edge list. It merges equal spans of
// consecutive rows into one block. It scans one shape after another, each starting with reset.
type scanner struct {
	width, height int32   // in samples, which are pixels unless the shape is smooth
	across, down  float64 // the columns and rows of samples in a pixel
	invalid       bool    // an edge is not finite, so the shape is not drawn

	edges      []edge
	order      []int64    // for each edge, its first row << 32 | its index, so that sorting puts them from top to bottom
	active     []crossing // the edges that cross the current row, from left to right
	open, next []Block    // the blocks that reach the row above, and the current row, from left to right; Bottom is not set
	blocks     []Block    // those that have ended
}

// edge is a line segment that goes down from (x, y).
type edge struct {
	x, y, slope float64 // the slope is dx/dy
	edgeRows
}

// edgeRows is nested in an edge so that neither has more than four fields, which lets the compiler build one in registers.
type edgeRows struct {
	end int32  // the row after its last
	tag uint32 // its Region << 1, plus 1 if the path runs upwards along it
}

// crossing is where an edge crosses a row: the column << 34 | the edge's tag << 32 | the edge's index.
type crossing uint64

func (c crossing) column() int32 { return int32(c >> 34) }
func (c crossing) tag() uint32   { return uint32(c>>32) & 3 }
func (c crossing) edge() uint32  { return uint32(c) }

// reset forgets the edges, and sets the size of the screen and the samples in each of its pixels.
func (s *scanner) reset(screen image.Point, across, down int) {
	s.width, s.height, s.invalid = int32(screen.X*across), int32(screen.Y*down), false
	s.across, s.down = float64(across), float64(down)
	s.edges, s.order, s.active, s.open, s.blocks = s.edges[:0], s.order[:0], s.active[:0], s.open[:0], s.blocks[:0]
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
	// The scales are powers of two, so the products are exact, with a fused multiply-add or without.
	x, y, bottom := float64(from.X)*s.across, float64(from.Y)*s.down, float64(to.Y)*s.down
	dx, dy := float64(to.X)*s.across-x, bottom-y
	if !(math.Abs(dx)+dy <= math.MaxFloat64) { // infinite or NaN
		s.invalid = true
	}
	if first, end := PixelAfter(y, s.height), PixelAfter(bottom, s.height); first < end {
		s.order = append(s.order, int64(first)<<32|int64(len(s.edges)))
		s.edges = append(s.edges, edge{x, y, dx / dy, edgeRows{end, tag}})
	}
}

// scanEdges returns the blocks that the edges enclose. It skips the rows that must be the same as the one above.
func (s *scanner) scanEdges() []Block {
	if s.invalid {
		return nil
	}
	slices.Sort(s.order)
	waiting := s.order
	for y := int32(0); len(waiting) > 0 || len(s.open) > 0 || len(s.active) > 0; {
		for ; len(waiting) > 0 && int32(waiting[0]>>32) == y; waiting = waiting[1:] {
			s.active = append(s.active, crossing(uint32(waiting[0])))
		}
		until := s.findCrossings(y)
		s.findSpans(y)
		s.extendBlocks(y)
		if y = until; len(waiting) > 0 {
			y = min(y, int32(waiting[0]>>32))
		}
	}
	return s.blocks
}

// maxInsertionSort is the most crossings that findCrossings sorts by insertion, which for a tangled path takes quadratic time.
const maxInsertionSort = 64

// findCrossings moves the active edges on to a row, and returns the next row in which the crossings may differ.
// The edges are mostly in order from the row above, so an insertion sort has little to do.
func (s *scanner) findCrossings(y int32) (until int32) {
	active, centre, n := s.active, float64(y)+0.5, 0
	until = s.height
	for _, c := range active {
		e := &s.edges[c.edge()]
		if e.end <= y {
			continue
		}
		if until = min(until, e.end); e.slope != 0 {
			until = y + 1
		}
		column := PixelAfter(e.x+float64(e.slope*(centre-e.y)), s.width)
		active[n] = crossing(column)<<34 | crossing(e.tag)<<32 | crossing(c.edge())
		n++
	}
	active = active[:n]
	s.active = active
	if n > maxInsertionSort {
		slices.Sort(active)
		return until
	}
	for i := 1; i < len(active); i++ {
		for j := i; j > 0 && active[j] < active[j-1]; j-- {
			active[j], active[j-1] = active[j-1], active[j]
		}
	}
	return until
}

// findSpans turns the crossings of a row into spans, and puts each in s.next as a block that starts in that row.
func (s *scanner) findSpans(y int32) {
	active := s.active
	next, n := grow.Resized(s.next, len(active)), 0
	var fill, stroke, left int32 // the winding numbers, and where the current span starts
	current := outside
	for i, c := range active {
		turn, isStroke := 1-2*int32(c.tag()&1), int32(c.tag()>>1)
		fill, stroke = fill+turn*(1-isStroke), stroke+turn*isStroke
		region := outside
		if fill != 0 {
			region = Fill
		}
		if stroke != 0 {
			region = Stroke
		}
		if region == current || i+1 < len(active) && active[i+1].column() == c.column() {
			continue
		}
		next[n] = Block{Span: Span{left, c.column(), current}, Top: y}
		if current != outside {
			n++
		}
		left, current = c.column(), region
	}
	s.next = next[:n]
}

// extendBlocks merges a row's spans into the open blocks. A span that equals an open block of
// the row above extends that block, and any other starts a new one. The open blocks that are not extended end.
func (s *scanner) extendBlocks(y int32) {
	next, n := s.next, len(s.blocks)
	blocks := slices.Grow(s.blocks, len(s.open))[:n+len(s.open)]
	at := 0
	for _, above := range s.open {
		for at < len(next) && next[at].Left < above.Left {
			at++
		}
		if at < len(next) && next[at].Span == above.Span {
			next[at].Top = above.Top
		} else {
			blocks[n] = Block{above.Span, above.Top, y}
			n++
		}
	}
	s.blocks, s.open, s.next = blocks[:n], next, s.open
}
