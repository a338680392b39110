package collision

import (
	"fmt"
	"math"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/collision/internal/tilesolids"
)

// setShape validates a collider's component, and replaces its proxies with one for each convex part
// of its shape. The caller must then update its bounds. After an error the collider has no proxies.
func (s *colliderSet) setShape(slot int32, component *Collider) error {
	c := &s.Slots()[slot]
	s.ClearProxies(c)
	c.Filter, c.Width = component.filter(), float32(math.Inf(1))
	if c.IsTilemap {
		if !component.Shape.equal(&Shape{}) {
			return fmt.Errorf("%w: the collider of a tile map takes its shape from the tiles", ErrShape)
		}
		return s.addTilemapProxy(slot)
	}
	if err := component.Shape.Validate(); err != nil {
		return err
	}
	s.shapes[slot].Shape = component.Shape.clone()
	for i := range component.Shape.partCount() {
		part := component.Shape.primitive(i)
		s.AddProxy(slot, i, part.CoreBounds(), part.Radius, part.IsSharpBox())
		s.hull.Set(&part, narrowphase.Identity())
		c.Width = min(c.Width, float32(s.hull.Width()))
	}
	return nil
}

// addTilemapProxy validates a tile map and gives it a single proxy round all its chunks, or none if no tile can collide.
func (s *colliderSet) addTilemapProxy(slot int32) error {
	c, shape := &s.Slots()[slot], &s.shapes[slot]
	m, _ := s.tilemaps.Value(c.ID)
	if collides, err := validateTilesets(&m); err != nil || !collides || len(m.Chunks) == 0 {
		return err
	}
	if err := shape.validChunks.Check(m.Chunks, validateChunks); err != nil {
		return err
	}
	shape.overhang.Measure(&m, &s.hull)
	s.AddProxy(slot, 0, tilesolids.Bounds(&m, &shape.overhang), 0, false)
	c.Width = min(m.CellSize[0], m.CellSize[1])
	return nil
}

// validateTilesets reports whether any tile of a map's sets collides. If so, it checks the cell size and the tiles' shapes.
func validateTilesets(m *renderdata.Tilemap) (collides bool, err error) {
	for _, set := range m.Tilesets {
		for i := range set.Tiles {
			tile := &set.Tiles[i]
			collides = collides || tilesolids.Collides(tile)
			if collides && (!inRange(m.CellSize[:]...) || min(m.CellSize[0], m.CellSize[1]) <= 0) {
				return false, fmt.Errorf("%w: the tile map's cell size %v must be finite and above 0", ErrShape, m.CellSize)
			}
			for j, tileShape := range tile.Shapes {
				shape := Shape{Points: tileShape.Points, Radius: tileShape.Radius}
				if len(shape.Points) == 1 { // the centre of a circle
					shape.Offset, shape.Points = shape.Points[0], nil
				}
				if err := shape.Validate(); err != nil {
					return false, fmt.Errorf("tile %d, shape %d: %w", renderdata.FirstTile(&set)+tile.ID, j, err)
				}
			}
		}
	}
	return collides, nil
}

// validateChunks checks what package tilesolids relies on: that the chunks are whole, and sorted by row and then by column.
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
