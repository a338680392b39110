package collision

import (
	"fmt"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

func blocks(t *renderdata.Tile) bool { return t != nil && (t.Solid || t.OneWay || len(t.Shapes) > 0) }

func shapeOfTile(t *renderdata.TileShape) Shape {
	if len(t.Points) == 1 {
		return Shape{Offset: t.Points[0], Radius: t.Radius}
	}
	return Shape{Points: t.Points, Radius: t.Radius}
}

func widenRect(r renderdata.Rect) geom.Rect {
	return geom.Rect{Min: geom.Wide(r.Min), Max: geom.Wide(r.Max)}
}

func placement(m *renderdata.Tilemap, x, y int32, c renderdata.Cell) geom.Pose {
	a := m.Placement(x, y, c)
	return widePose(&mgl32.Mat2x3{a.AX, a.AY, a.BX, a.BY, a.X, a.Y})
}

// retile checks a member's tile map and gives it one piece, round all its
// chunks. The tiles themselves are read from the component by each search.
func (s *Space) retile(slot int32, c *Collider) error {
	s.dropPieces(&s.members[slot])
	s.members[slot].traits = traitsOf(c)
	m, _ := s.tilemap.Value(s.members[slot].id)
	if !c.Shape.isZero() {
		return fmt.Errorf("%w: the collider of a tile map takes its shape from the tiles", ErrShape)
	}
	d := &s.details[slot]
	blocking, err := s.surveyTiles(&m, d)
	if err != nil || !blocking || len(m.Chunks) == 0 {
		return err
	}
	if err := d.validChunks.Check(m.Chunks, validateChunks); err != nil {
		return err
	}
	s.addPiece(slot, 0, chunkBounds(&m).Grow(d.overhang+float64(max(m.CellSize[0], m.CellSize[1]))), 0) // staggered rows stick out
	return nil
}

// validateChunks checks what searches and chunkBounds rely on.
func validateChunks(chunks []renderdata.Chunk) error {
	for i := range chunks {
		c := &chunks[i]
		if len(c.Cells) != renderdata.ChunkSize*renderdata.ChunkSize {
			return fmt.Errorf("%w: chunk %d of the tile map has %d cells", ErrShape, i, len(c.Cells))
		}
		if before := &chunks[max(i-1, 0)]; i > 0 && (c.Y < before.Y || c.Y == before.Y && c.X <= before.X) {
			return fmt.Errorf("%w: chunk %d of the tile map is out of order", ErrShape, i)
		}
	}
	return nil
}

// chunkBounds returns the rectangle round the corner cells of all a map's chunks, of which there is at least one.
func chunkBounds(m *renderdata.Tilemap) geom.Rect {
	first := &m.Chunks[0]
	bounds := widenRect(m.CellRect(first.X*renderdata.ChunkSize, first.Y*renderdata.ChunkSize))
	for _, chunk := range outermostChunks(m) {
		for corner := range int32(4) {
			x, y := (chunk.X+corner&1)*renderdata.ChunkSize-corner&1, (chunk.Y+corner>>1)*renderdata.ChunkSize-corner>>1
			bounds = bounds.Union(widenRect(m.CellRect(x, y)))
		}
	}
	return bounds
}

// outermostChunks returns the chunks that lie farthest left, right, up and down in the map's space.
// Only the two ends of a row of chunks can be among them, so it skips the rest.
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

// rowLength counts the chunks that have the Y of the first. It tries a guess before it searches.
func rowLength(chunks []renderdata.Chunk, guess int) int {
	y := chunks[0].Y
	if guess < len(chunks) && chunks[guess-1].Y == y && chunks[guess].Y != y {
		return guess
	}
	return 1 + sort.Search(len(chunks)-1, func(i int) bool { return chunks[i+1].Y != y })
}

// surveyTiles notes the tiles whose shapes reach outside their cells, and reports whether any tile is an obstacle.
func (s *Space) surveyTiles(m *renderdata.Tilemap, d *detail) (blocking bool, err error) {
	d.overhang, d.overhanging = 0, d.overhanging[:0]
	flips := []renderdata.Cell{0, renderdata.FlipDiagonal, renderdata.Turn120, renderdata.FlipDiagonal | renderdata.Turn120}
	if m.Layout.Kind != renderdata.Hexagonal {
		flips = flips[:2]
	}
	cell := widenRect(m.CellRect(0, 0))
	for _, set := range m.Tilesets {
		for i := range set.Tiles {
			tile := &set.Tiles[i]
			if blocking = blocking || blocks(tile); blocking && (!inRange(m.CellSize[:]...) || min(m.CellSize[0], m.CellSize[1]) <= 0) {
				return false, fmt.Errorf("%w: the tile map's cell size %v must be finite and above 0", ErrShape, m.CellSize)
			}
			number := renderdata.Cell(max(set.First, 1) + tile.ID)
			for j := range tile.Shapes {
				shape := shapeOfTile(&tile.Shapes[j])
				if err := shape.Validate(); err != nil {
					return false, fmt.Errorf("tile %d, shape %d: %w", number, j, err)
				}
				for _, flip := range flips {
					for _, mirror := range [...]renderdata.Cell{0, renderdata.FlipX, renderdata.FlipY, renderdata.FlipX | renderdata.FlipY} {
						shape.place(&s.found, 0, placement(m, 0, 0, number|flip|mirror))
						b := s.found.Bounds()
						if out := max(cell.Min.X-b.Min.X, cell.Min.Y-b.Min.Y, b.Max.X-cell.Max.X, b.Max.Y-cell.Max.Y); out > 0 {
							d.overhang, d.overhanging = max(d.overhang, out), append(d.overhanging, number.Tile())
						}
					}
				}
			}
		}
	}
	slices.Sort(d.overhanging)
	d.overhanging = slices.Compact(d.overhanging)
	return blocking, nil
}
