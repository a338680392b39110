package render

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Tilemap is a component that draws a boundless grid of tiles.
//
// Cells are addressed as in a map editor: x grows to the right and y downwards,
// and either may be negative. The top left corner of cell (0, 0) is at the
// entity's position, so the rows from 0 on lie at negative Y.
type Tilemap struct {
	// CellSize is the width and height of a cell in the entity's units, which are the pixels of the tiles.
	CellSize mgl32.Vec2
	Layout   Layout
	// Tilesets are in rising order of First.
	Tilesets []Tileset
	// Tint multiplies the tiles' colours. The zero value leaves them alone.
	Tint color.NRGBA
	// Chunks hold the cells, sorted by Y and then X. Change them through [Tilemap.Set] and [Tilemap.SetRows].
	Chunks []Chunk
}

// ChunkSize is the number of cells along each side of a [Chunk].
const ChunkSize = 1 << chunkBits

const chunkBits = 5

// Chunk is a square of cells, at least one of which holds a tile.
type Chunk struct {
	// X and Y count chunks: its first cell is (X*ChunkSize, Y*ChunkSize).
	X, Y int32
	// Sum is a digest of the cells. An index built from a chunk is still good while Sum is the same.
	Sum uint64
	// Used counts the cells that hold a tile.
	Used int32
	// Cells has ChunkSize rows of ChunkSize cells.
	Cells []Cell
}

// Cell is a tile's number, or 0 for none, combined with flips. The bits are those of the Tiled editor.
type Cell uint32

// The flips of a cell. The diagonal one, which swaps right with down, comes first.
// In a hexagonal layout it turns the tile 60° clockwise instead.
const (
	FlipX Cell = 1 << (31 - iota)
	FlipY
	FlipDiagonal
	// Turn120 turns a tile 120° clockwise, in a hexagonal layout only.
	Turn120
)

// Tile returns the tile's number without the flips.
func (c Cell) Tile() uint32 { return uint32(c & (Turn120 - 1)) }

// find returns where a chunk is or would be.
func (m *Tilemap) find(x, y int32) (int, bool) {
	return slices.BinarySearchFunc(m.Chunks, [2]int32{x, y}, func(c Chunk, at [2]int32) int {
		if c.Y != at[1] {
			return cmp.Compare(c.Y, at[1])
		}
		return cmp.Compare(c.X, at[0])
	})
}

func inChunk(x, y int32) int32 { return y&(ChunkSize-1)<<chunkBits | x&(ChunkSize-1) }

// At returns a cell.
func (m *Tilemap) At(x, y int32) Cell {
	if i, ok := m.find(x>>chunkBits, y>>chunkBits); ok {
		return m.Chunks[i].Cells[inChunk(x, y)]
	}
	return 0
}

// Set changes a cell. Reach the map with entity.Get or a cache that writes it.
func (m *Tilemap) Set(x, y int32, c Cell) { m.setRun(x, y, []Cell{c}) }

// SetRows changes a rectangle of cells whose top left is (x, y), from rows of the given width laid end to end.
func (m *Tilemap) SetRows(x, y int32, width int, cells []Cell) {
	if width <= 0 {
		return
	}
	for row := range slices.Chunk(cells, width) {
		for at := x; len(row) > 0; {
			n := min(len(row), int(ChunkSize-at&(ChunkSize-1)))
			m.setRun(at, y, row[:n])
			at, row = at+int32(n), row[n:]
		}
		y++
	}
}

// setRun changes cells that lie side by side in one chunk.
func (m *Tilemap) setRun(x, y int32, cells []Cell) {
	i, ok := m.find(x>>chunkBits, y>>chunkBits)
	if !ok {
		if !slices.ContainsFunc(cells, func(c Cell) bool { return c.Tile() != 0 }) {
			return
		}
		m.Chunks = slices.Insert(m.Chunks, i, Chunk{X: x >> chunkBits, Y: y >> chunkBits, Cells: make([]Cell, ChunkSize*ChunkSize)})
	}
	chunk, at := &m.Chunks[i], inChunk(x, y)
	for _, c := range cells {
		if old := chunk.Cells[at]; old != 0 {
			chunk.Sum, chunk.Used = chunk.Sum-digest(at, old), chunk.Used-1
		}
		if c.Tile() == 0 {
			c = 0
		} else {
			chunk.Sum, chunk.Used = chunk.Sum+digest(at, c), chunk.Used+1
		}
		chunk.Cells[at] = c
		at++
	}
	if chunk.Used == 0 {
		m.Chunks = slices.Delete(m.Chunks, i, i+1)
	}
}

// digest scrambles a cell and its place, so that sums of them rarely agree.
func digest(at int32, c Cell) uint64 {
	h := uint64(at)<<32 | uint64(c)
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
