// Package tilesolids presents the solid tiles of a tile map to collision detection, as convex hulls.
//
// A whole map is one proxy (one AABB) in the broad phase. Its tiles are never copied: each [Search] reads them from the
// map's component, so editing a cell costs almost nothing. All that is kept for a map is its [Overhang] and its [Occupancy],
// whose sizes depend on the tile sets alone.
//
// The map must be valid: its cell size above 0, its chunks whole and in order, and its tiles' shapes convex.
package tilesolids

import (
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Collides reports whether a tile, which may be nil, takes part in collision.
func Collides(t *renderdata.Tile) bool { return t != nil && (t.Solid || t.OneWay || len(t.Shapes) > 0) }

// Overhang describes the tiles whose shapes reach outside their own cells. A search must look for those in a wider area.
type Overhang struct {
	distance float64  // the farthest that any shape reaches outside its cell, in the map's space
	tiles    []uint32 // the numbers of the tiles that do so, sorted
}

// Measure sets o from a map's tile sets, trying each shape under every flip that a cell can have. It overwrites scratch.
func (o *Overhang) Measure(m *renderdata.Tilemap, scratch *narrowphase.Hull) {
	o.distance, o.tiles = 0, o.tiles[:0]
	for _, set := range m.Tilesets {
		for i := range set.Tiles {
			tile := &set.Tiles[i]
			for j := range tile.Shapes {
				cell := renderdata.Cell(renderdata.FirstTile(&set) + tile.ID)
				if distance := overhangOf(m, cell, &tile.Shapes[j], scratch); distance > 0 {
					o.distance, o.tiles = max(o.distance, distance), append(o.tiles, cell.Tile())
				}
			}
		}
	}
	slices.Sort(o.tiles)
	o.tiles = slices.Compact(o.tiles)
}

// Distance returns the farthest that any shape reaches outside its cell, in the map's space.
func (o *Overhang) Distance() float64 { return o.distance }

func (o *Overhang) includes(c renderdata.Cell) bool {
	_, found := slices.BinarySearch(o.tiles, c.Tile())
	return found
}

// overhangOf returns the farthest that one shape of a tile can reach outside its cell, or 0.
func overhangOf(m *renderdata.Tilemap, tile renderdata.Cell, shape *renderdata.TileShape, scratch *narrowphase.Hull) (distance float64) {
	turns := []renderdata.Cell{0, renderdata.FlipDiagonal, renderdata.Turn120, renderdata.FlipDiagonal | renderdata.Turn120}
	if m.Layout.Kind != renderdata.Hexagonal {
		turns = turns[:2]
	}
	cell := cellRect(m, 0, 0)
	for _, turn := range turns {
		for _, mirror := range [...]renderdata.Cell{0, renderdata.FlipX, renderdata.FlipY, renderdata.FlipX | renderdata.FlipY} {
			setHull(scratch, shape, tilePose(m, 0, 0, tile|turn|mirror))
			b := scratch.Bounds()
			if out := max(cell.Min.X-b.Min.X, cell.Min.Y-b.Min.Y, b.Max.X-cell.Max.X, b.Max.Y-cell.Max.Y); out > distance {
				distance = out
			}
		}
	}
	return distance
}

func setHull(h *narrowphase.Hull, shape *renderdata.TileShape, pose narrowphase.Pose) {
	h.Set(&narrowphase.Primitive{Points: shape.Points, Radius: shape.Radius}, pose)
}

// cellRect returns the AABB of a cell in the map's space.
func cellRect(m *renderdata.Tilemap, x, y int32) spatial.Rect64 {
	if m.Layout.Kind == renderdata.Orthogonal {
		return orthogonalCellRect(float64(m.CellSize[0]), float64(m.CellSize[1]), x, y)
	}
	r := m.CellRect(x, y)
	return spatial.Rect64{Min: spatial.FromVec2(r.Min), Max: spatial.FromVec2(r.Max)}
}

// orthogonalCellRect gives what Tilemap.CellRect does for the orthogonal layout, without the cost of building a lattice.
func orthogonalCellRect(width, height float64, x, y int32) spatial.Rect64 {
	left, top := float64(float64(x)*width), -float64(float64(y)*height)
	return spatial.Rect64{
		Min: spatial.Vec64{X: float64(float32(left)), Y: float64(float32(top - height))},
		Max: spatial.Vec64{X: float64(float32(left + width)), Y: float64(float32(top))},
	}
}

// tilePose returns the pose that takes the shapes of the tile in a cell to the map's space.
func tilePose(m *renderdata.Tilemap, x, y int32, c renderdata.Cell) narrowphase.Pose {
	a := m.Placement(x, y, c)
	return narrowphase.PoseOf(&mgl32.Mat2x3{a.AX, a.AY, a.BX, a.BY, a.X, a.Y})
}

// Bounds returns an AABB, in the map's space, of all its solids. The map must have a chunk.
func Bounds(m *renderdata.Tilemap, o *Overhang) spatial.Rect64 {
	// The margin of a cell is for staggered rows, which stick out beyond the corners of their chunk.
	return chunkBounds(m).Grow(o.distance + float64(max(m.CellSize[0], m.CellSize[1])))
}

// chunkBounds returns the AABB of the corner cells of all a map's chunks.
func chunkBounds(m *renderdata.Tilemap) spatial.Rect64 {
	const size = renderdata.ChunkSize
	bounds := cellRect(m, m.Chunks[0].X*size, m.Chunks[0].Y*size)
	for _, chunk := range outermostChunks(m) {
		for _, x := range [...]int32{0, size - 1} {
			for _, y := range [...]int32{0, size - 1} {
				bounds = bounds.Union(cellRect(m, chunk.X*size+x, chunk.Y*size+y))
			}
		}
	}
	return bounds
}

// outermostChunks returns the chunks that lie farthest left, right, up and down in the map's space. It runs after
// each edit of the map, so it looks only at the two ends of each row of chunks: no other can be outermost.
func outermostChunks(m *renderdata.Tilemap) [4]*renderdata.Chunk {
	var slant int64 // in an isometric map, X also runs down and Y also runs left
	if m.Layout.Kind == renderdata.Isometric {
		slant = 1
	}
	across := func(c *renderdata.Chunk) int64 { return int64(c.X) - slant*int64(c.Y) }
	down := func(c *renderdata.Chunk) int64 { return int64(c.Y) + slant*int64(c.X) }
	left, right, top, bottom := &m.Chunks[0], &m.Chunks[0], &m.Chunks[0], &m.Chunks[0]
	for rest, n := m.Chunks, 1; len(rest) > 0; rest = rest[n:] {
		n = rowLength(rest, n)
		first, last := &rest[0], &rest[n-1]
		if across(first) < across(left) {
			left = first
		}
		if across(last) > across(right) {
			right = last
		}
		if down(first) < down(top) {
			top = first
		}
		if down(last) > down(bottom) {
			bottom = last
		}
	}
	return [4]*renderdata.Chunk{left, right, top, bottom}
}

// rowLength counts the leading chunks that have the same Y. Most rows are as long as the one before, so it tries that guess first.
func rowLength(chunks []renderdata.Chunk, guess int) int {
	y := chunks[0].Y
	if guess < len(chunks) && chunks[guess-1].Y == y && chunks[guess].Y != y {
		return guess
	}
	return 1 + sort.Search(len(chunks)-1, func(i int) bool { return chunks[i+1].Y != y })
}
