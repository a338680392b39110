package render

import (
	"cmp"
	"fmt"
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
	// Tint multiplies the tiles' colours. Unset, it leaves them alone.
	Tint Color
	// Chunks hold the cells, sorted by Y and then X. Change them through [Tilemap.Set] and [Tilemap.SetRows].
	Chunks []Chunk
}

// ChunkSize is the number of cells along each side of a [Chunk].
const ChunkSize = 1 << ChunkBits

// ChunkBits is the shift from the coordinates of a cell to those of its chunk.
const ChunkBits = 5

// Chunk is a square of cells, at least one of which holds a tile.
type Chunk struct {
	// X and Y count chunks: its first cell is (X*ChunkSize, Y*ChunkSize).
	X, Y int32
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

// chunkKey returns a number by which chunks sort by Y and then by X.
func chunkKey(x, y int32) int64 { return int64(y)<<32 + int64(x) }

// FindChunk returns the index in sorted chunks of the chunk (x, y) and true, or else where it would be inserted and false.
func FindChunk(chunks []Chunk, x, y int32) (int, bool) {
	// The search is written out because slices.BinarySearchFunc would copy a chunk and call a closure at each step.
	key, low, high := chunkKey(x, y), 0, len(chunks)
	for low < high {
		if middle := int(uint(low+high) >> 1); chunkKey(chunks[middle].X, chunks[middle].Y) < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(chunks) && chunks[low].X == x && chunks[low].Y == y
}

// IndexInChunk returns the index of a cell in the Cells of the chunk that holds it.
func IndexInChunk(x, y int32) int32 { return y&(ChunkSize-1)<<ChunkBits | x&(ChunkSize-1) }

// At returns a cell.
func (m *Tilemap) At(x, y int32) Cell {
	if i, ok := FindChunk(m.Chunks, x>>ChunkBits, y>>ChunkBits); ok {
		return m.Chunks[i].Cells[IndexInChunk(x, y)]
	}
	return 0
}

// Set changes a cell. Reach the map with entity.Get or a cache that writes it.
// Filling the first cell of a chunk, or emptying its last, also shifts the later entries of Chunks.
func (m *Tilemap) Set(x, y int32, c Cell) { m.setPatch(x, y, 1, 1, []Cell{c}) }

// SetRows changes a rectangle of cells whose top left is (x, y), from rows of the given width laid end to end.
func (m *Tilemap) SetRows(x, y int32, width int, cells []Cell) {
	toChunkEdge := func(at int32) int { return int(ChunkSize - at&(ChunkSize-1)) }
	for width > 0 && len(cells) > 0 {
		width = min(width, len(cells)) // the last row may be short
		rows := min(len(cells)/width, toChunkEdge(y))
		for from := 0; from < width; {
			n := min(width-from, toChunkEdge(x+int32(from)))
			m.setPatch(x+int32(from), y, n, width, cells[from:(rows-1)*width+from+n])
			from += n
		}
		y, cells = y+int32(rows), cells[rows*width:]
	}
}

// setPatch changes a rectangle within one chunk. Its rows start stride apart in cells.
func (m *Tilemap) setPatch(x, y int32, width, stride int, cells []Cell) {
	i, ok := FindChunk(m.Chunks, x>>ChunkBits, y>>ChunkBits)
	for from := 0; !ok; from += stride {
		if from >= len(cells) {
			return
		}
		if ok = slices.ContainsFunc(cells[from:from+width], func(c Cell) bool { return c.Tile() != 0 }); ok {
			m.Chunks = slices.Insert(m.Chunks, i, Chunk{X: x >> ChunkBits, Y: y >> ChunkBits, Cells: make([]Cell, ChunkSize*ChunkSize)})
		}
	}
	chunk := &m.Chunks[i]
	empty := chunk.Used == 0
	for at, from := int(IndexInChunk(x, y)), 0; from < len(cells); at, from = at+ChunkSize, from+stride {
		row := chunk.Cells[at : at+width]
		if !empty {
			chunk.Used -= storeRow(row, row) // only counts the tiles about to be overwritten
		}
		chunk.Used += storeRow(row, cells[from:])
	}
	if chunk.Used == 0 {
		m.Chunks = slices.Delete(m.Chunks, i, i+1)
	}
}

// storeRow copies cells into row, and returns how many hold a tile. A cell that has flips and no tile is stored as 0.
func storeRow(row, cells []Cell) (used int32) {
	for i, c := range cells[:len(row)] {
		present := -int32(c.Tile()) >> 31 // all ones for a tile, and 0 for none
		row[i], used = c&Cell(present), used-present
	}
	return used
}

// Validate returns [ErrInvalid] if the map breaks a rule that its fields state. It does not look for the images.
func (m *Tilemap) Validate() error { return cmp.Or(ValidateSettings(m), ValidateChunks(m.Chunks)) }

// ValidateSettings checks all of a map but its chunks, so its cost does not depend on the size of the map.
func ValidateSettings(m *Tilemap) error {
	var why string
	switch {
	case !(m.CellSize[0] > 0 && m.CellSize[1] > 0) || !IsFinite(m.CellSize[0]+m.CellSize[1]):
		why = fmt.Sprintf("CellSize is %v, and must be above 0", m.CellSize)
	case m.Layout.Kind > Hexagonal || m.Layout.Side < 0 || !IsFinite(m.Layout.Side):
		why = fmt.Sprintf("Layout %+v is of no known kind, or has a bad Side", m.Layout)
	case !isRising(m.Tilesets, func(s *Tileset) int64 { return int64(FirstTile(s)) }):
		why = "Tilesets are not in rising order of First"
	case slices.ContainsFunc(m.Tilesets, func(s Tileset) bool { return !isRising(s.Tiles, func(t *Tile) int64 { return int64(t.ID) }) }):
		why = "Tiles are not in rising order of ID"
	default:
		return nil
	}
	return fmt.Errorf("%w: the Tilemap's %s", ErrInvalid, why)
}

// ValidateChunks returns [ErrInvalid] for the first chunk that has the wrong number of cells or is out of order.
func ValidateChunks(chunks []Chunk) error {
	for i, c := range chunks {
		if len(c.Cells) != ChunkSize*ChunkSize || i > 0 && chunkKey(c.X, c.Y) <= chunkKey(chunks[i-1].X, chunks[i-1].Y) {
			return fmt.Errorf("%w: the Tilemap's Chunks are not as Set leaves them, at index %d", ErrInvalid, i)
		}
	}
	return nil
}

func isRising[T any](s []T, key func(*T) int64) bool {
	for i := 1; i < len(s); i++ {
		if key(&s[i-1]) >= key(&s[i]) {
			return false
		}
	}
	return true
}
