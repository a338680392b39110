package scanline

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

// circleScanner turns circles into blocks. A row of a circle has at most three spans, which a square root
// or two locate, so it needs no edge list and no sorting. It reuses its memory, and the zero value is ready.
type circleScanner struct {
	outer, inner, side []chord // scratch, by row
	blocks             []Block
}

// chord is the columns of one row from left up to right. It is empty if they are equal.
type chord struct{ left, right int32 }

// scan returns the blocks of a circle whose outline reaches halfWidth to each side of the radius. All lengths are in pixels.
func (c *circleScanner) scan(centre spatial.Vec32, radius, halfWidth float64, s *Style) []Block {
	x, y, reach := float64(centre.X), float64(centre.Y), radius+halfWidth
	width, height := int32(s.Screen.X), int32(s.Screen.Y)
	top, bottom := PixelAfter(y-reach, height), PixelAfter(y+reach, height)
	if onScreen := top < bottom && x+reach >= 0 && x-reach <= float64(width); !onScreen {
		return nil
	}
	rows := int(bottom - top)
	c.blocks, c.outer = c.blocks[:0], grow.Resized(c.outer, rows)
	findChords(c.outer, x, y, reach, top, width)
	if !s.Stroke {
		c.addBlocks(c.outer, top, Fill)
		return c.blocks
	}

	c.inner, c.side = grow.Resized(c.inner, rows), grow.Resized(c.side, rows)
	findChords(c.inner, x, y, positivePart(radius-halfWidth), top, width)
	if s.Fill {
		c.addBlocks(c.inner, top, Fill)
	}
	// The outline has two sides, of which the left takes over the memory of the outer chords. A row with no hole is all left side.
	leftSide, rightSide := c.outer, c.side
	for i, hole := range c.inner {
		whole := c.outer[i]
		if hole.left == hole.right {
			hole = chord{whole.right, whole.right}
		}
		leftSide[i].right, rightSide[i] = hole.left, chord{hole.right, whole.right}
	}
	c.addBlocks(leftSide, top, Stroke)
	c.addBlocks(rightSide, top, Stroke)
	return c.blocks
}

// findChords sets chords[i] to the pixels of the row top+i whose centres are in a disc around (x, y).
func findChords(chords []chord, x, y, radius float64, top, width int32) {
	for i := range chords {
		rise := float64(top+int32(i)) + 0.5 - y
		half := math.Sqrt(positivePart(float64((radius - rise) * (radius + rise))))
		chords[i] = chord{PixelAfter(x-half, width), PixelAfter(x+half, width)}
	}
}

// positivePart is max(v, 0) with no branch and no call. It is exact unless 2*v overflows.
func positivePart(v float64) float64 { return float64((v + math.Abs(v)) * 0.5) }

// addBlocks adds a block for each run of equal chords that are not empty. Chords[0] is in the row top.
// Where a run ends is hard to predict, so every row rewrites the open block, and the conditions compile to conditional moves.
func (c *circleScanner) addBlocks(chords []chord, top int32, region Region) {
	blocks := slices.Grow(c.blocks, len(chords))[:len(c.blocks)+len(chords)]
	open, filled := len(c.blocks), 0 // the open block's index, and 1 if it has any pixels
	above, runTop := chord{}, top
	for i, row := range chords {
		y := top + int32(i)
		if (row.left^above.left)|(row.right^above.right) != 0 {
			open, runTop = open+filled, y
		}
		blocks[open] = Block{Span{row.left, row.right, region}, runTop, y + 1}
		above, filled = row, int(uint32(row.left-row.right)>>31)
	}
	c.blocks = blocks[:open+filled]
}
