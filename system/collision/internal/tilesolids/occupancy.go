package tilesolids

import (
	"sync/atomic"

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
	kinds     []tileKind // by tile number; the last element stands for all higher numbers

	orthogonal   bool
	cellSize     spatial.Vec64
	cellsPerUnit spatial.Vec64
	rounding     float64 // how far rounding may take a solid outside its cell, in the map's space
	overhang     float64 // how much farther an overhanging tile may reach
	spill        float64 // how far any solid may lie outside its cell; 0 if all are whole cells
	serial       uint64  // differs for each Load, of any map
}

// ClearCells remembers a rectangle of cells in which a map has no solid tile. A box that moves a little
// in each tick is mostly still within the cells that it was last found clear in. The zero value knows none.
type ClearCells struct {
	serial uint64         // the Occupancy's
	bounds spatial.Rect32 // in the map's space
}

var loads atomic.Uint64

// tileKind is how a tile collides. It is a set of bits, so that the kinds of several cells can be combined. Scenery has none.
type tileKind uint8

const (
	wholeCell   tileKind = 1 << iota // its solid is exactly its cell
	shaped                           // it may have solids anywhere in its cell
	overhanging                      // and outside it too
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
		cellSize: size, cellsPerUnit: spatial.Vec64{X: 1 / size.X, Y: 1 / size.Y},
		rounding: float64(2 * roundingMargin(bounds)), overhang: overhang.distance, serial: loads.Add(1),
	}
	var beyond tileKind // of the tiles whose numbers are past maxTileKinds
	for i := range m.Tilesets {
		set := &m.Tilesets[i]
		for j := range set.Tiles {
			tile, kind := &set.Tiles[j], wholeCell
			if len(tile.Shapes) > 0 {
				kind, o.spill = shaped, o.rounding+o.overhang
			}
			number := renderdata.FirstTile(set) + tile.ID
			if overhang.includes(renderdata.Cell(number)) {
				kind |= overhanging
			}
			switch {
			case !Collides(tile):
			case number >= maxTileKinds:
				beyond |= kind | shaped
			default:
				grow.To(&o.kinds, int(number))
				o.kinds[number] |= kind // the numbers of two sets may overlap
			}
		}
	}
	if beyond != 0 {
		grow.To(&o.kinds, maxTileKinds-1)
	}
	o.kinds = append(o.kinds, beyond)
}

// MayOverlap reports false only if no solid of the map overlaps a box in the world by more than rounding, so a box that rests
// flush against whole cells is clear. Rounding means the lesser of depth and half of [narrowphase.Epsilon32] of the cell's coordinates.
// The matrix is the map's world transform. A map that is rotated, mirrored or not orthogonal always gives true.
// It consults and updates known, which changes only how long it takes.
func (o *Occupancy) MayOverlap(matrix *mgl32.Mat2x3, box spatial.Rect64, depth float64, known *ClearCells) bool {
	scale, origin := spatial.Vec64{X: float64(matrix[0]), Y: float64(matrix[3])}, spatial.Vec64{X: float64(matrix[4]), Y: float64(matrix[5])}
	if !o.orthogonal || matrix[1] != 0 || matrix[2] != 0 || scale.X <= 0 || scale.Y <= 0 {
		return true
	}
	low, high := box.Min.Sub(origin), box.Max.Sub(origin)
	if scale.X != 1 || scale.Y != 1 {
		low, high = spatial.Vec64{X: low.X / scale.X, Y: low.Y / scale.Y}, spatial.Vec64{X: high.X / scale.X, Y: high.Y / scale.Y}
	}
	local := spatial.Rect64{Min: low, Max: high}
	if known.serial == o.serial && known.bounds.Float64().Contains(local.Grow(o.spill)) {
		return false
	}
	area := local.Grow(o.rounding)
	if o.overhang > 0 && o.kindsIn(o.cellsUnder(area.Grow(o.overhang)))&overhanging != 0 {
		return true
	}
	cells := o.cellsUnder(area)
	if kinds := o.kindsIn(cells); kinds == 0 {
		o.remember(known, cells)
		return false
	} else if kinds != wholeCell {
		return true
	}
	for y := cells.top; y <= cells.bottom; y++ {
		for x := cells.left; x <= cells.right; x++ {
			if o.kindAt(x, y) != 0 && o.cellOverlaps(x, y, scale, origin, box, depth) {
				return true
			}
		}
	}
	if inner := o.cellsUnder(local.Grow(-o.rounding)); o.kindsIn(inner) == 0 { // the box is flush with a wall
		o.remember(known, inner)
	}
	return false
}

func (o *Occupancy) remember(known *ClearCells, r cellRange) {
	low, high := orthogonalCellRect(o.cellSize.X, o.cellSize.Y, r.left, r.bottom).Min, orthogonalCellRect(o.cellSize.X, o.cellSize.Y, r.right, r.top).Max
	known.serial, known.bounds = o.serial, spatial.Rect32{Min: spatial.Vec32{X: float32(low.X), Y: float32(low.Y)}, Max: spatial.Vec32{X: float32(high.X), Y: float32(high.Y)}}
}

// cellsUnder returns the cells that overlap an area of the map's space.
func (o *Occupancy) cellsUnder(area spatial.Rect64) cellRange {
	return cellRange{
		left: renderdata.Floor32(area.Min.X * o.cellsPerUnit.X), top: renderdata.Floor32(-area.Max.Y * o.cellsPerUnit.Y),
		right: renderdata.Floor32(area.Max.X * o.cellsPerUnit.X), bottom: renderdata.Floor32(-area.Min.Y * o.cellsPerUnit.Y),
	}
}

// kindsIn combines the kinds of some cells. For a range that is too large to read, it gives every kind.
func (o *Occupancy) kindsIn(r cellRange) (kinds tileKind) {
	width, height := r.right-r.left, r.bottom-r.top
	if width >= maxCellsAcross || height >= maxCellsAcross {
		return wholeCell | shaped | overhanging
	}
	if inOneChunk := uint32((r.left^r.right)|(r.top^r.bottom)) < renderdata.ChunkSize; !inOneChunk {
		for y := r.top; y <= r.bottom; y++ {
			for x := r.left; x <= r.right; x++ {
				kinds |= o.kindAt(x, y)
			}
		}
		return kinds
	}
	chunk := o.chunkAt(r.left>>renderdata.ChunkBits, r.top>>renderdata.ChunkBits)
	at := func(x, y int32) tileKind { return o.kindOf(chunk[renderdata.IndexInChunk(x, y)]) }
	if width|height <= 1 { // the corners are all the cells, and need no loop, whose length would be hard to predict
		return at(r.left, r.top) | at(r.right, r.top) | at(r.left, r.bottom) | at(r.right, r.bottom)
	}
	for y := r.top; y <= r.bottom; y++ {
		for x := r.left; x <= r.right; x++ {
			kinds |= at(x, y)
		}
	}
	return kinds
}

func (o *Occupancy) kindAt(x, y int32) tileKind {
	return o.kindOf(o.chunkAt(x>>renderdata.ChunkBits, y>>renderdata.ChunkBits)[renderdata.IndexInChunk(x, y)])
}

func (o *Occupancy) kindOf(c renderdata.Cell) tileKind {
	// This is min(tile, last) with no branch. The compiler would keep a branch, since a load depends on the result.
	last := len(o.kinds) - 1
	excess := int(c.Tile()) - last
	return o.kinds[last+excess&(excess>>31)]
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
