package tiles

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/radix"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// visitFunc is called with neighbouring cells of a row, of which the first is in column x. Some may be empty.
// Passing many at once keeps calls out of the loop over cells.
type visitFunc func(x, y int32, cells []renderdata.Cell)

// walker visits the cells of a map in drawing order, and reuses its memory. The zero value is ready.
type walker struct {
	cells                 []placedCell // scratch: the cells in view, for a layout whose drawing order is not row by row
	radixKeys, radixSpare []uint64
}

type placedCell struct {
	x, y int32
	cell [1]renderdata.Cell
}

// cellRange is a rectangle of cells, with its edges included. Rows count downwards.
type cellRange struct{ left, top, right, bottom int32 }

// walk visits, from back to front, the tiles that may touch a rectangle of the map's space (its entity's local space, with Y up).
func (w *walker) walk(m *renderdata.Tilemap, view spatial.Rect32, visit visitFunc) {
	l, r := renderdata.LatticeOf(m), cellsTouching(m, view)
	orthogonal := l.Kind == renderdata.Orthogonal
	if needsSort := l.Kind == renderdata.Isometric || l.IsStaggered() && l.StaggerX || orthogonal && (l.Leftward || l.Upward); !needsSort {
		visitRows(m, r, visit)
		return
	}
	w.cells = w.cells[:0]
	visitRows(m, r, func(x, y int32, cells []renderdata.Cell) {
		for i, c := range cells {
			if c == 0 {
				continue
			}
			x := x + int32(i)
			if left, top := l.Corner(x, y); view.ContainsPoint(spatial.Vec32{X: float32(left), Y: float32(-top - l.Height)}) {
				w.cells = append(w.cells, placedCell{x, y, [1]renderdata.Cell{c}})
			}
		}
	})
	// The sort is stable. In these layouts the cells of one screen row have been met in the opposite order to their drawing.
	if l.Kind == renderdata.Isometric || orthogonal && l.Leftward {
		slices.Reverse(w.cells)
	}
	w.radixKeys = w.radixKeys[:0]
	for i, c := range w.cells {
		w.radixKeys = append(w.radixKeys, uint64(screenRow(&l, c.x-r.left, c.y-r.top, l.IsShifted(c.x)))<<32|uint64(i))
	}
	grow.To(&w.radixSpare, len(w.radixKeys))
	for _, key := range radix.Sort(w.radixKeys, w.radixSpare, 32) {
		c := &w.cells[uint32(key)]
		visit(c.x, c.y, c.cell[:])
	}
}

// screenRow returns a sort key that grows down the screen, or for an Upward layout up it. The column and the row
// must not be negative. Shifted says that the cell's column is one of those that a staggered layout moves down by half a cell.
func screenRow(l *renderdata.Lattice, column, row int32, shifted bool) uint32 {
	y := uint32(row)
	switch {
	case l.Kind == renderdata.Isometric:
		return y + uint32(column)
	case shifted: // only in a staggered layout
		return 2*y + 1
	case l.IsStaggered():
		return 2 * y
	case l.Upward:
		return ^y
	}
	return y
}

// cellsTouching returns a range that includes every cell that touches a rectangle.
func cellsTouching(m *renderdata.Tilemap, view spatial.Rect32) cellRange {
	r := cellRange{math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32}
	for _, corner := range [4]mgl32.Vec2{{view.Min.X, view.Min.Y}, {view.Max.X, view.Max.Y}, {view.Min.X, view.Max.Y}, {view.Max.X, view.Min.Y}} {
		x, y := m.CellAt(corner)
		r = cellRange{min(r.left, x-1), min(r.top, y-1), max(r.right, x+1), max(r.bottom, y+1)}
	}
	return r
}

// visitRows visits the tiles in a range, row by row. A map stores only the chunks (square blocks of cells) that
// hold a tile, sorted by Y and then X, so empty parts of the range cost nothing.
func visitRows(m *renderdata.Tilemap, r cellRange, visit visitFunc) {
	if m.Layout.RepeatX || m.Layout.RepeatY {
		visitRepeats(m, r, visit)
		return
	}
	const bits, last = renderdata.ChunkBits, renderdata.ChunkSize - 1
	for i, _ := renderdata.FindChunk(m.Chunks, r.left>>bits, r.top>>bits); i < len(m.Chunks) && m.Chunks[i].Y <= r.bottom>>bits; {
		chunkY := m.Chunks[i].Y
		first, _ := renderdata.FindChunk(m.Chunks, r.left>>bits, chunkY)
		end, _ := renderdata.FindChunk(m.Chunks, r.right>>bits+1, chunkY)
		for y := max(r.top, chunkY<<bits); y <= min(r.bottom, chunkY<<bits+last); y++ {
			for j := first; j < end; j++ {
				chunk := &m.Chunks[j]
				if left, right := max(r.left, chunk.X<<bits), min(r.right, chunk.X<<bits+last); left <= right {
					visit(left, y, chunk.Cells[renderdata.IndexInChunk(left, y):][:right-left+1])
				}
			}
		}
		i, _ = renderdata.FindChunk(m.Chunks, r.left>>bits, chunkY+1)
	}
}

// visitRepeats is visitRows for a map that repeats its cell (0, 0). Of a range too large to draw, it visits the middle.
func visitRepeats(m *renderdata.Tilemap, r cellRange, visit visitFunc) {
	limit := int32(1 << 16) // cells on each side of the middle
	if m.Layout.RepeatX && m.Layout.RepeatY {
		limit = 1 << 10
	}
	clamp := func(repeats bool, from, to int32) (int32, int32) {
		if !repeats {
			return max(from, 0), min(to, 0)
		}
		middle := from/2 + to/2
		return max(from, middle-limit), min(to, middle+limit)
	}
	left, right := clamp(m.Layout.RepeatX, r.left, r.right)
	top, bottom := clamp(m.Layout.RepeatY, r.top, r.bottom)
	if m.At(0, 0) == 0 {
		return
	}
	origin, _ := renderdata.FindChunk(m.Chunks, 0, 0)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			visit(x, y, m.Chunks[origin].Cells[:1])
		}
	}
}
