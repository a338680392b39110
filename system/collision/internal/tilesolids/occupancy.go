package tilesolids

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Occupancy is a cheap, conservative test of whether a small box is clear of a map's solids, which spares most boxes a [Search].
// It indexes the map's cells directly and builds no hulls. It shares the map's chunks, so it must be loaded again after each edit.
type Occupancy struct {
	chunks    []renderdata.Chunk
	rowLength int        // the number of chunks in the first row, from which a chunk's index is guessed
	kinds     []tileKind // by tile number, up to the last tile that collides or to maxTileKinds
	beyond    tileKind   // of the tile numbers past the end of kinds

	orthogonal   bool
	cellSize     spatial.Vec64
	cellsPerUnit spatial.Vec64
	margin       float64 // how far a solid may reach outside its cell, by overhang or by rounding, in the map's space
}

// tileKind is how a tile collides.
type tileKind uint8

const (
	scenery   tileKind = iota
	wholeCell          // its solid is exactly its cell
	shaped             // it may have solids anywhere in or near its cell
)

const (
	// maxTileKinds bounds the table of kinds, since tile numbers go up to 2²⁸.
	maxTileKinds = 1 << 16
	// maxCellsAcross is the most cells along each axis that a test reads. A Search is better for a larger area, as it skips empty chunks.
	maxCellsAcross = 16
)

// Load sets o from a map that has a chunk. The bounds are the map's [Bounds].
func (o *Occupancy) Load(m *renderdata.Tilemap, overhang *Overhang, bounds spatial.Rect64) {
	size := spatial.FromVec2(m.CellSize)
	*o = Occupancy{
		chunks: m.Chunks, rowLength: rowLength(m.Chunks, 1), kinds: o.kinds[:0], orthogonal: m.Layout.Kind == renderdata.Orthogonal,
		cellSize: size, cellsPerUnit: spatial.Vec64{X: 1 / size.X, Y: 1 / size.Y}, margin: overhang.distance + float64(2*roundingMargin(bounds)),
	}
	for i := range m.Tilesets {
		set := &m.Tilesets[i]
		for j := range set.Tiles {
			tile, kind := &set.Tiles[j], wholeCell
			if len(tile.Shapes) > 0 {
				kind = shaped
			}
			switch number := renderdata.FirstTile(set) + tile.ID; {
			case !Collides(tile):
			case number >= maxTileKinds:
				o.beyond = shaped
			default:
				grow.To(&o.kinds, int(number))
				o.kinds[number] = max(o.kinds[number], kind) // the numbers of two sets may overlap
			}
		}
	}
}

// MayOverlap reports false only if no solid of the map overlaps a box in the world by more than rounding, so a box that rests
// flush against whole cells is clear. Rounding means the lesser of depth and half of [narrowphase.Epsilon32] of the cell's coordinates.
// The matrix is the map's world transform. A map that is rotated, mirrored or not orthogonal always gives true.
func (o *Occupancy) MayOverlap(matrix *mgl32.Mat2x3, box spatial.Rect64, depth float64) bool {
	scale, origin := spatial.Vec64{X: float64(matrix[0]), Y: float64(matrix[3])}, spatial.Vec64{X: float64(matrix[4]), Y: float64(matrix[5])}
	if !o.orthogonal || matrix[1] != 0 || matrix[2] != 0 || scale.X <= 0 || scale.Y <= 0 {
		return true
	}
	low, high := box.Min.Sub(origin), box.Max.Sub(origin)
	if scale.X != 1 || scale.Y != 1 {
		low, high = spatial.Vec64{X: low.X / scale.X, Y: low.Y / scale.Y}, spatial.Vec64{X: high.X / scale.X, Y: high.Y / scale.Y}
	}
	left, right := renderdata.Floor32((low.X-o.margin)*o.cellsPerUnit.X), renderdata.Floor32((high.X+o.margin)*o.cellsPerUnit.X)
	top, bottom := renderdata.Floor32(-(high.Y+o.margin)*o.cellsPerUnit.Y), renderdata.Floor32((o.margin-low.Y)*o.cellsPerUnit.Y)
	if right-left >= maxCellsAcross || bottom-top >= maxCellsAcross {
		return true
	}
	chunk := o.chunkAt(left>>renderdata.ChunkBits, top>>renderdata.ChunkBits)
	inOneChunk := (left^right)|(top^bottom) < renderdata.ChunkSize && (left^right)|(top^bottom) >= 0
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			if !inOneChunk {
				chunk = o.chunkAt(x>>renderdata.ChunkBits, y>>renderdata.ChunkBits)
			}
			kind := o.kindOf(chunk[renderdata.IndexInChunk(x, y)])
			if kind == shaped || kind == wholeCell && o.cellOverlaps(x, y, scale, origin, box, depth) {
				return true
			}
		}
	}
	return false
}

func (o *Occupancy) kindOf(c renderdata.Cell) tileKind {
	if tile := uint(c.Tile()); tile < uint(len(o.kinds)) {
		return o.kinds[tile]
	} else if tile >= maxTileKinds {
		return o.beyond
	}
	return scenery
}

// chunkCells is the cells of one chunk.
type chunkCells = [renderdata.ChunkSize * renderdata.ChunkSize]renderdata.Cell

var emptyChunk chunkCells

// chunkAt returns the cells of a chunk, which are all empty if the map does not have it.
func (o *Occupancy) chunkAt(x, y int32) *chunkCells {
	// In a map whose chunks fill a rectangle, as most do, the index follows from the coordinates.
	first := &o.chunks[0]
	i := uint(int(y-first.Y)*o.rowLength + int(x-first.X))
	if i >= uint(len(o.chunks)) || o.chunks[i].X != x || o.chunks[i].Y != y {
		at, found := renderdata.FindChunk(o.chunks, x, y)
		if !found {
			return &emptyChunk
		}
		i = uint(at)
	}
	return (*chunkCells)(o.chunks[i].Cells)
}

// cellOverlaps is MayOverlap for one whole cell, which it places in the world just as a Search does.
func (o *Occupancy) cellOverlaps(x, y int32, scale, origin spatial.Vec64, box spatial.Rect64, depth float64) bool {
	cell := orthogonalCellRect(o.cellSize.X, o.cellSize.Y, x, y)
	cell.Min = spatial.Vec64{X: cell.Min.X * scale.X, Y: cell.Min.Y * scale.Y}.Add(origin)
	cell.Max = spatial.Vec64{X: cell.Max.X * scale.X, Y: cell.Max.Y * scale.Y}.Add(origin)
	if own := float64(cell.MaxAbsCoordinate() * (narrowphase.Epsilon32 / 2)); own < depth {
		depth = own
	}
	return cell.Grow(-depth).Overlaps(box)
}
