package navigation

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/transform/fmath"
)

// ErrInvalid is the error for a grid, a point or a radius that breaks a rule or is past a limit.
var ErrInvalid = errors.New("navigation: invalid value")

// The limits of a [Grid].
const (
	// MaxGridSide is the greatest width or height, in cells.
	MaxGridSide = 16384
	// MaxGridCells is the greatest number of cells, which is 4,096 by 4,096.
	MaxGridCells = 1 << 24
	// MaxCoordinate bounds the cell size, the origin, and the points given to a [Pathfinder], in world units.
	MaxCoordinate = 1e12
	// MinCellSize is the least cell size, in world units.
	MinCellSize = 1e-6
)

// Cost is what it costs to cross a cell, as a multiple of the distance: from [Open], which is 1, to 255, or [Blocked].
// To make roads cheaper than the ground, give the ground a cost above 1.
type Cost = uint8

// The two costs that most grids use.
const (
	Blocked Cost = 0
	Open    Cost = 1
)

// Grid is a rectangle of square cells, each of which is blocked or has a terrain cost. Cells start [Open], and
// everything outside the rectangle is blocked. X grows to the right and Y upwards.
//
//	grid := navigation.Grid{Width: 100, Height: 60, CellSize: 16}
//	grid.Set(4, 7, navigation.Blocked)
//
// A Grid is a plain value, so it can be a component or a part of one, and is then in snapshots, saves and the hash.
// It takes a byte for each cell of the chunks that have been edited, and snapshots share the chunks that are unchanged.
// Assigning a Grid does not copy its cells, so edit only one of the two. A [Pathfinder] searches it.
//
// A nil *Grid is open ground without bounds. It reads as Open cells of size 1, and ignores edits.
type Grid struct {
	// Width and Height count cells. They must not change once a cell has been set.
	Width, Height int
	// CellSize is the side of a cell in world units.
	CellSize float32
	// Origin is the bottom left corner of cell (0, 0) in the world.
	Origin mgl32.Vec2
	// Chunks hold the cells, row by row, or are empty if no cell has been set. Change them through [Grid.Set] and [Grid.Fill].
	Chunks []GridChunk
	// Checksum is a hash of the costs, which Set and Fill keep. Compare it with an earlier value to learn whether any differ.
	Checksum uint64
}

// GridChunk is a square of a [Grid]'s cells, 64 on a side.
type GridChunk struct {
	// Costs has 64 rows of 64 cells, or is empty if all are Open.
	Costs []Cost
	// Checksum is the chunk's part of the grid's.
	Checksum uint64
}

const (
	gridChunkBits = 6
	gridChunkSide = 1 << gridChunkBits
)

// openChunk is the costs of a chunk that has none of its own. It is never written.
var openChunk = slices.Repeat([]Cost{Open}, gridChunkSide*gridChunkSide)

// unitGrid gives a nil grid its origin and cell size. It is never written.
var unitGrid = Grid{Width: 1, Height: 1, CellSize: 1}

// chunksAcross returns the number of chunks that cover some cells.
func chunksAcross(cells int) int { return (cells + gridChunkSide - 1) >> gridChunkBits }

// chunkCount returns the number of chunks that cover the grid, whether or not Chunks has them yet.
func (g *Grid) chunkCount() int { return chunksAcross(g.Width) * chunksAcross(g.Height) }

// chunkCorner returns the bottom left cell of a chunk.
func (g *Grid) chunkCorner(i int) (x, y int) {
	across := chunksAcross(g.Width)
	return i % across * gridChunkSide, i / across * gridChunkSide
}

// chunkCosts returns the costs of a chunk, which the caller must not write to.
func (g *Grid) chunkCosts(i int) []Cost {
	if i < len(g.Chunks) && len(g.Chunks[i].Costs) > 0 {
		return g.Chunks[i].Costs
	}
	return openChunk
}

// chunkChecksum returns the checksum of a chunk, which is 0 if no cell of the grid has been set.
func (g *Grid) chunkChecksum(i int) uint64 {
	if i < len(g.Chunks) {
		return g.Chunks[i].Checksum
	}
	return 0
}

// locate returns the index of a cell's chunk, and the cell's index in that chunk.
func (g *Grid) locate(x, y int) (chunk, cell int) {
	return y>>gridChunkBits*chunksAcross(g.Width) + x>>gridChunkBits, y%gridChunkSide*gridChunkSide + x%gridChunkSide
}

func (g *Grid) hasCell(x, y int) bool { return x >= 0 && y >= 0 && x < g.Width && y < g.Height }

// At returns the cost of a cell, which is Blocked off the grid.
func (g *Grid) At(x, y int) Cost {
	if g == nil {
		return Open
	}
	if !g.hasCell(x, y) {
		return Blocked
	}
	if chunk, cell := g.locate(x, y); uint(chunk) < uint(len(g.Chunks)) && cell < len(g.Chunks[chunk].Costs) {
		return g.Chunks[chunk].Costs[cell]
	}
	return Open
}

// Set changes the cost of a cell. It does nothing off the grid, or if the grid's size is one that [Grid.Validate] refuses.
func (g *Grid) Set(x, y int, cost Cost) {
	old := g.At(x, y)
	if old == cost || g == nil || !g.hasCell(x, y) || !g.hasValidSize() {
		return
	}
	if len(g.Chunks) == 0 {
		g.Chunks = make([]GridChunk, g.chunkCount())
	}
	i, cell := g.locate(x, y)
	chunk := &g.Chunks[i]
	if len(chunk.Costs) != len(openChunk) {
		chunk.Costs = slices.Clone(openChunk)
	}
	change := hashCell(x, y, cost) - hashCell(x, y, old)
	chunk.Costs[cell] = cost
	chunk.Checksum += change
	g.Checksum += change
}

// hashCell is the finalizer of SplitMix64. A checksum is the sum over cells of this hash less that of an open cell,
// so it depends on the costs alone, and still tells two grids apart after a restore, as a count of edits would not.
func hashCell(x, y int, cost Cost) uint64 {
	h := (uint64(x)<<32 | uint64(y)<<8 | uint64(cost) + 1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// Fill sets a rectangle of cells whose bottom left one is (x, y). The part that is off the grid is ignored.
func (g *Grid) Fill(x, y, width, height int, cost Cost) {
	if g == nil || width <= 0 || height <= 0 || !g.hasValidSize() {
		return
	}
	end := func(from, count int) int { return from + min(count, math.MaxInt-max(from, 0)) }
	r := image.Rect(x, y, end(x, width), end(y, height)).Intersect(image.Rect(0, 0, g.Width, g.Height))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			g.Set(x, y, cost)
		}
	}
}

// CellAt returns the cell that holds a point of the world. It may be off the grid.
func (g *Grid) CellAt(p mgl32.Vec2) (x, y int) {
	g = cmp.Or(g, &unitGrid)
	along := func(axis int) int {
		return int(fmath.ToInt[int32](math.Floor((float64(p[axis]) - float64(g.Origin[axis])) / float64(g.CellSize))))
	}
	return along(0), along(1)
}

// Center returns the middle of a cell in the world.
func (g *Grid) Center(x, y int) mgl32.Vec2 {
	g = cmp.Or(g, &unitGrid)
	return fmath.AddScaled2(g.Origin, mgl32.Vec2{float32(x) + 0.5, float32(y) + 0.5}, g.CellSize)
}

// radiusFilling returns the radius of an agent that is exactly some cells wide.
func (g *Grid) radiusFilling(cells int32) float32 { return float32(float32(cells)*g.CellSize) / 2 }

func (g *Grid) hasValidSize() bool {
	return g.Width > 0 && g.Height > 0 && max(g.Width, g.Height) <= MaxGridSide && g.Width*g.Height <= MaxGridCells &&
		(len(g.Chunks) == 0 || len(g.Chunks) == g.chunkCount())
}

// Validate returns [ErrInvalid] if the grid's size, cell size or origin is out of range. It does not read the cells.
func (g *Grid) Validate() error {
	g = cmp.Or(g, &unitGrid)
	switch size := (Grid{Width: g.Width, Height: g.Height}); {
	case !size.hasValidSize():
		return fmt.Errorf("%w: the Grid's Width and Height are %d and %d, and must be from 1 to %d, with at most %d cells in all",
			ErrInvalid, g.Width, g.Height, MaxGridSide, MaxGridCells)
	case !g.hasValidSize():
		return fmt.Errorf("%w: the Grid's Width or Height changed after a cell was set", ErrInvalid)
	case !(g.CellSize >= MinCellSize && g.CellSize <= MaxCoordinate):
		return fmt.Errorf("%w: the Grid's CellSize is %v, and must be from %v to %v", ErrInvalid, g.CellSize, MinCellSize, MaxCoordinate)
	}
	return checkPoint("the Grid's Origin", g.Origin)
}

func checkPoint(name string, p mgl32.Vec2) error {
	if p[0] >= -MaxCoordinate && p[0] <= MaxCoordinate && p[1] >= -MaxCoordinate && p[1] <= MaxCoordinate {
		return nil
	}
	return fmt.Errorf("%w: %s is %v, and must be within ±%v", ErrInvalid, name, p, MaxCoordinate)
}
