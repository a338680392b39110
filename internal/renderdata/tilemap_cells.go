package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// CellCoord is the column and the row of a cell.
type CellCoord struct{ X, Y int32 }

// CellsIn returns the least and greatest coordinates of the cells that may touch a rectangle.
func CellsIn(m *Tilemap, r Rect) (from, to CellCoord) {
	from, to = CellCoord{math.MaxInt32, math.MaxInt32}, CellCoord{math.MinInt32, math.MinInt32}
	for _, p := range [4]mgl32.Vec2{r.Min, r.Max, {r.Min[0], r.Max[1]}, {r.Max[0], r.Min[1]}} {
		x, y := m.CellAt(p)
		from, to = CellCoord{min(from.X, x-1), min(from.Y, y-1)}, CellCoord{max(to.X, x+1), max(to.Y, y+1)}
	}
	return from, to
}

// EachTile visits the cells that hold a tile, row by row, from one corner to the other inclusive.
// It takes no time over chunks that do not exist.
func EachTile(m *Tilemap, from, to CellCoord, visit func(x, y int32, c Cell)) {
	if m.Layout.RepeatX || m.Layout.RepeatY {
		m.eachRepeat(from, to, visit)
		return
	}
	left, right := from.X>>chunkBits, to.X>>chunkBits
	for i, _ := FindChunk(m.Chunks, left, from.Y>>chunkBits); i < len(m.Chunks) && m.Chunks[i].Y <= to.Y>>chunkBits; {
		chunkRow := m.Chunks[i].Y
		first, _ := FindChunk(m.Chunks, left, chunkRow)
		end, _ := FindChunk(m.Chunks, right+1, chunkRow)
		for y := max(from.Y, chunkRow<<chunkBits); y <= min(to.Y, chunkRow<<chunkBits+ChunkSize-1); y++ {
			for j := first; j < end; j++ {
				chunk := &m.Chunks[j]
				for x := max(from.X, chunk.X<<chunkBits); x <= min(to.X, chunk.X<<chunkBits+ChunkSize-1); x++ {
					if c := chunk.Cells[indexInChunk(x, y)]; c != 0 {
						visit(x, y, c)
					}
				}
			}
		}
		i, _ = FindChunk(m.Chunks, left, chunkRow+1)
	}
}

// eachRepeat is EachTile for a map that repeats. Of a range too large to draw it visits the middle.
func (m *Tilemap) eachRepeat(from, to CellCoord, visit func(x, y int32, c Cell)) {
	reach := int32(1 << 16)
	if m.Layout.RepeatX && m.Layout.RepeatY {
		reach = 1 << 10
	}
	span := func(repeats bool, from, to int32) (int32, int32) {
		if !repeats {
			return max(from, 0), min(to, 0)
		}
		middle := from/2 + to/2
		return max(from, middle-reach), min(to, middle+reach)
	}
	left, right := span(m.Layout.RepeatX, from.X, to.X)
	top, bottom := span(m.Layout.RepeatY, from.Y, to.Y)
	for y, c := top, m.At(0, 0); y <= bottom && c != 0; y++ {
		for x := left; x <= right; x++ {
			visit(x, y, c)
		}
	}
}
