package render

import (
	"image"
	"math"
	"slices"
)

// shapePart is what a pixel of a shape shows. Where both parts cover it, that is the stroke.
type shapePart uint8

const (
	fillPart shapePart = iota
	strokePart
	noPart
)

// scanner finds the pixels of the screen whose centres lie inside closed paths,
// row by row. It needs no intersections and no triangles, so no path is too
// tangled for it, and every back end draws exactly the same pixels.
type scanner struct {
	width, height int32
	broken        bool // an edge is not finite

	edges      []shapeEdge
	order      []int64  // of each edge: its first row, above 32 bits of its index
	active     []int32  // the edges that cross this row
	crossings  []uint32 // of each of those: its column, above two bits of its kind
	open, next []block  // from left to right
}

// shapeEdge goes down from (x, y).
type shapeEdge struct {
	x, y, slope float64
	end         int32  // the row after its last
	kind        uint32 // twice its part, and one more if the path goes up
}

// block is a run of pixels that each row has had since top.
type block struct {
	left, right, top int32
	part             shapePart
}

func (s *scanner) reset(screen image.Point) {
	s.width, s.height, s.broken = int32(screen.X), int32(screen.Y), false
	s.edges, s.order, s.active, s.open = s.edges[:0], s.order[:0], s.active[:0], s.open[:0]
}

// pixelAfter returns the first of so many pixels whose centre is at or after x.
func pixelAfter(x float64, pixels int32) int32 {
	if x > float64(pixels) {
		return pixels
	}
	if x > 0 {
		return int32(math.Ceil(x - 0.5))
	}
	return 0
}

// add takes an edge in the screen's pixels. The edges of each part must form closed paths.
func (s *scanner) add(from, to pathPoint, part shapePart) {
	kind := 2 * uint32(part)
	if to.y < from.y {
		from, to, kind = to, from, kind+1
	}
	x, y := float64(from.x), float64(from.y)
	dx, dy := float64(to.x)-x, float64(to.y)-y
	if !(math.Abs(dx)+dy <= math.MaxFloat64) {
		s.broken = true
	}
	if first, end := pixelAfter(y, s.height), pixelAfter(float64(to.y), s.height); first < end {
		s.order = append(s.order, int64(first)<<32|int64(len(s.edges)))
		s.edges = append(s.edges, shapeEdge{x, y, dx / dy, end, kind})
	}
}

// scan calls emit with each rectangle of the pixels inside.
func (s *scanner) scan(emit func(b block, bottom int32)) {
	if s.broken {
		return
	}
	slices.Sort(s.order)
	waiting := s.order
	for y := int32(0); len(waiting) > 0 || len(s.open) > 0 || len(s.active) > 0; {
		for ; len(waiting) > 0 && int32(waiting[0]>>32) == y; waiting = waiting[1:] {
			s.active = append(s.active, int32(waiting[0]))
		}
		until := s.cross(y)
		s.extend(y, emit)
		if y = until; len(waiting) > 0 {
			y = min(y, int32(waiting[0]>>32))
		}
	}
}

// scanDiscs is scan for two discs round one centre. The stroke is what the outer has beyond the inner.
func (s *scanner) scanDiscs(centre pathPoint, inner, outer float64, emit func(b block, bottom int32)) {
	x, y := float64(centre.x), float64(centre.y)
	row, end := pixelAfter(y-outer, s.height), pixelAfter(y+outer, s.height)
	for ; row < end; row++ {
		rise := float64(row) + 0.5 - y
		chord := func(radius float64) (left, right uint32) {
			half := math.Sqrt(max((radius-rise)*(radius+rise), 0))
			return uint32(pixelAfter(x-half, s.width)) << 2, uint32(pixelAfter(x+half, s.width)) << 2
		}
		a, d := chord(outer)
		b, c := chord(inner)
		const fill, stroke, up = 2 * uint32(fillPart), 2 * uint32(strokePart), 1
		s.crossings = append(s.crossings[:0], a|stroke, b|stroke|up, b|fill, c|fill|up, c|stroke, d|stroke|up)
		s.extend(row, emit)
	}
	s.crossings = s.crossings[:0]
	s.extend(row, emit)
}

// cross finds where the active edges cross a row, and returns the next row in which that may differ.
func (s *scanner) cross(y int32) (until int32) {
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
		crossings = append(crossings, uint32(pixelAfter(e.x+float64(e.slope*(centre-e.y)), s.width))<<2|e.kind)
	}
	slices.Sort(crossings)
	s.active, s.crossings = active, crossings
	return until
}

// extend turns a row's crossings into blocks. Those that the row above had too go on, and its others are emitted.
func (s *scanner) extend(y int32, emit func(block, int32)) {
	above, next := s.open, s.next[:0]
	var winding [noPart]int32
	run := block{part: noPart}
	for i, c := range s.crossings {
		winding[c>>1&1] += 1 - 2*int32(c&1)
		x, part := int32(c>>2), noPart
		if winding[strokePart] != 0 {
			part = strokePart
		} else if winding[fillPart] != 0 {
			part = fillPart
		}
		if part == run.part || i+1 < len(s.crossings) && int32(s.crossings[i+1]>>2) == x {
			continue
		}
		if run.right = x; run.part != noPart {
			for ; len(above) > 0 && above[0].left <= run.left; above = above[1:] {
				if b := above[0]; b.left == run.left && b.right == x && b.part == run.part {
					run.top = b.top
				} else {
					emit(b, y)
				}
			}
			next = append(next, run)
		}
		run = block{left: x, top: y, part: part}
	}
	for _, b := range above {
		emit(b, y)
	}
	s.open, s.next = next, s.open
}
