package navigation

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation/internal/raster"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// tileSource is a copy of a tile map whose tiles are walls or have costs.
type tileSource struct {
	tilemap renderdata.Tilemap
	pose    transform.GlobalTransform
	solid   bool // its solid tiles are walls
	costs   map[uint32]Cost

	outliner collision.Outliner
	overhang float32        // how far a tile's shapes reach outside its cell, in the map's space
	bounds   spatial.Rect64 // of its chunks, in the world
}

// chunkCells lets the cells of two chunks be compared as memory.
type chunkCells = [renderdata.ChunkSize * renderdata.ChunkSize]renderdata.Cell

// hasTile reports whether match accepts any tile of a map's sets.
func hasTile(m *renderdata.Tilemap, match func(*renderdata.Tile) bool) bool {
	for i := range m.Tilesets {
		for j := range m.Tilesets[i].Tiles {
			if match(&m.Tilesets[i].Tiles[j]) {
				return true
			}
		}
	}
	return false
}

func isWallTile(t *renderdata.Tile) bool { return !t.OneWay && (t.Solid || len(t.Shapes) > 0) }

// update copies a valid map that has a chunk, and invalidates the cells under what has changed. It reports whether the bounds may have changed.
func (s *tileSource) update(m *renderdata.Tilemap, pose transform.GlobalTransform, solid bool, costs map[uint32]Cost, r *raster.Raster) (resized bool, err error) {
	old := &s.tilemap
	if old.CellSize != m.CellSize || old.Layout != m.Layout || !samePose(&s.pose, &pose) || s.solid != solid ||
		!maps.Equal(s.costs, costs) || !slices.EqualFunc(old.Tilesets, m.Tilesets, sameGeometry) {
		s.invalidate(r)
		*old, s.pose, s.solid, s.costs = renderdata.Tilemap{CellSize: m.CellSize, Layout: m.Layout, Tilesets: clone(m.Tilesets)}, pose, solid, maps.Clone(costs)
		if s.overhang, err = s.outliner.SetTilemap(*m, pose); err != nil {
			*old = renderdata.Tilemap{}
			return true, err
		}
	}
	if !s.copyChunks(m.Chunks, r) {
		return false, nil
	}
	s.bounds = s.chunkArea(&old.Chunks[0])
	for i := range old.Chunks {
		s.bounds = s.bounds.Union(s.chunkArea(&old.Chunks[i]))
	}
	_, err = s.outliner.SetTilemap(*old, pose)
	return true, err
}

// invalidate marks all of the map dirty.
func (s *tileSource) invalidate(r *raster.Raster) {
	if len(s.tilemap.Chunks) > 0 {
		r.Invalidate(s.bounds)
	}
}

// copyChunks makes the copy's chunks equal to a map's. It reports whether any was added or removed.
func (s *tileSource) copyChunks(chunks []renderdata.Chunk, r *raster.Raster) (resized bool) {
	copies := s.tilemap.Chunks
	if resized = !slices.EqualFunc(copies, chunks, func(a, b renderdata.Chunk) bool { return a.X == b.X && a.Y == b.Y }); resized {
		for i := range copies {
			if _, kept := renderdata.FindChunk(chunks, copies[i].X, copies[i].Y); !kept {
				r.Invalidate(s.chunkArea(&copies[i]))
			}
		}
		s.tilemap.Chunks = slices.Clone(chunks)
		for i := range s.tilemap.Chunks {
			c := &s.tilemap.Chunks[i]
			if at, had := renderdata.FindChunk(copies, c.X, c.Y); had {
				c.Cells = copies[at].Cells
			} else {
				c.Cells = slices.Clone(c.Cells)
				r.Invalidate(s.chunkArea(c))
			}
		}
	}
	for i := range chunks {
		c := &chunks[i]
		if have, want := (*chunkCells)(s.tilemap.Chunks[i].Cells), (*chunkCells)(c.Cells); *have != *want {
			for j, cell := range want {
				if have[j] != cell {
					have[j] = cell
					r.Invalidate(s.area(c.X*renderdata.ChunkSize+int32(j%renderdata.ChunkSize), c.Y*renderdata.ChunkSize+int32(j/renderdata.ChunkSize), 1))
				}
			}
		}
	}
	return resized
}

func (s *tileSource) chunkArea(c *renderdata.Chunk) spatial.Rect64 {
	return s.area(c.X*renderdata.ChunkSize, c.Y*renderdata.ChunkSize, renderdata.ChunkSize)
}

// area returns the AABB, in the world, of the tiles in a square of cells.
func (s *tileSource) area(x, y, side int32) spatial.Rect64 {
	cell := func(x, y int32) spatial.Rect64 {
		r := s.tilemap.CellRect(x, y)
		return spatial.Rect64{Min: spatial.FromVec2(r.Min), Max: spatial.FromVec2(r.Max)}
	}
	// The first and last cells of a chunk's side are one even and one odd, so these cover staggered layouts too.
	last := side - 1
	local := cell(x, y).Union(cell(x+last, y)).Union(cell(x, y+last)).Union(cell(x+last, y+last)).Grow(float64(s.overhang))
	var corners [4]spatial.Vec64
	for i, corner := range local.AppendCorners(corners[:0]) {
		corners[i] = spatial.FromVec2(s.pose.PointToWorld2d(corner.Vec2()))
	}
	return spatial.BoundsOf(corners[:]...)
}

func (s *tileSource) paint(c *raster.Canvas) {
	if len(s.costs) > 0 {
		s.paintCosts(c)
	}
	if s.solid {
		s.outliner.Tiles(c.Area.Min.Vec2(), c.Area.Max.Vec2(), func(part collision.Convex) {
			if !part.OneWay {
				c.Fill(part.Points, part.Radius, raster.Wall)
			}
		})
	}
}

// paintCosts gives each cell the cost of the tile under its centre. It inverts the map's pose once for the block,
// and looks a cost up only when the tile changes, since doing those for each cell took most of the time of a new grid.
func (s *tileSource) paintCosts(c *raster.Canvas) {
	corner := c.Area.Min.Vec2()
	origin, ok := s.pose.PointToLocal2d(corner)
	if !ok {
		return
	}
	right, _ := s.pose.DirectionToLocal2d(mgl32.Vec2{1, 0})
	up, _ := s.pose.DirectionToLocal2d(mgl32.Vec2{0, 1})
	lastTile, value := uint32(0), s.rankedCost(0)
	c.Sample(func(p mgl32.Vec2) raster.RankedCost {
		if !s.bounds.ContainsPoint(spatial.FromVec2(p)) {
			return 0
		}
		local := fmath.AddScaled2(fmath.AddScaled2(origin, right, p[0]-corner[0]), up, p[1]-corner[1])
		if tile := s.tilemap.At(s.tilemap.CellAt(local)).Tile(); tile != lastTile {
			lastTile, value = tile, s.rankedCost(tile)
		}
		return value
	})
}

// rankedCost returns what a tile paints, which is 0 if the Terrain gives it no cost.
func (s *tileSource) rankedCost(tile uint32) raster.RankedCost {
	if cost, has := s.costs[tile]; has {
		return raster.Ranked(raster.TileCost, cost)
	}
	return 0
}

// lattice returns a corner and the shorter side of a tile in the world. Whole says that square cells of that size match the tiles exactly.
func (s *tileSource) lattice() (corner mgl32.Vec2, side float32, whole bool) {
	size := s.tilemap.CellSize
	across, up := s.pose.DirectionToWorld2d(mgl32.Vec2{size[0], 0}), s.pose.DirectionToWorld2d(mgl32.Vec2{0, size[1]})
	width, height := float32(spatial.FromVec2(across).Len()), float32(spatial.FromVec2(up).Len())
	whole = s.tilemap.Layout.Kind == renderdata.Orthogonal && width == height && across[1] == 0 && up[0] == 0 &&
		!hasTile(&s.tilemap, func(t *renderdata.Tile) bool { return !t.OneWay && len(t.Shapes) > 0 })
	return s.pose.Position2d(), min(width, height), whole
}

// samePose compares two poses in the plane.
func samePose(a, b *transform.GlobalTransform) bool {
	var x, y mgl32.Mat2x3
	x[0], x[1], x[2], x[3], x[4], x[5] = a.Matrix2d()
	y[0], y[1], y[2], y[3], y[4], y[5] = b.Matrix2d()
	return x == y
}

// sameGeometry reports whether two sets have the same solids.
func sameGeometry(a, b renderdata.Tileset) bool {
	sameShape := func(a, b renderdata.TileShape) bool { return a.Radius == b.Radius && slices.Equal(a.Points, b.Points) }
	sameTile := func(a, b renderdata.Tile) bool {
		return a.ID == b.ID && a.Solid == b.Solid && a.OneWay == b.OneWay && a.Image == b.Image && a.Region == b.Region &&
			slices.EqualFunc(a.Shapes, b.Shapes, sameShape)
	}
	return a.First == b.First && a.Grid == b.Grid && a.Offset == b.Offset && a.FitCell == b.FitCell && a.KeepAspect == b.KeepAspect &&
		slices.EqualFunc(a.Tiles, b.Tiles, sameTile)
}
