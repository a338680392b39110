package navigation

import (
	"fmt"
	"image"

	"github.com/diorama/diorama/system/navigation/internal/grid"
)

// gridIndex keeps a grid.Map, which searches read, equal to a Grid. It is derived data, and never part of a game's state.
type gridIndex struct {
	grid.Map
	// checksum and chunkChecksums are those of the Grid when it was last copied.
	checksum       uint64
	chunkChecksums []uint64
}

// sync copies the chunks of g that differ from the map's, and returns the bounds of the cells that changed.
// Those are all the cells if the size, cell size or origin did. It takes constant time if nothing changed.
func (ix *gridIndex) sync(g *Grid) (changed image.Rectangle, err error) {
	frame := grid.Frame{Width: g.Width, Height: g.Height, CellSize: g.CellSize, Origin: g.Origin}
	if frame == ix.Frame && g.Checksum == ix.checksum && len(ix.chunkChecksums) > 0 {
		return changed, nil
	}
	if err := g.Validate(); err != nil {
		return changed, err
	}
	all, columns := image.Rect(0, 0, g.Width, g.Height), chunksAcross(g.Width)
	copyAll := frame.Width != ix.Width || frame.Height != ix.Height || len(ix.chunkChecksums) == 0
	if frame != ix.Frame {
		ix.Reset(frame)
		changed = all
	}
	if copyAll {
		ix.chunkChecksums = make([]uint64, columns*chunksAcross(g.Height))
	}
	for i, copied := range ix.chunkChecksums {
		chunk := &GridChunk{}
		if len(g.Chunks) > 0 {
			chunk = &g.Chunks[i]
		}
		if chunk.Checksum == copied && !copyAll {
			continue
		}
		if len(chunk.costs()) != len(openChunk) {
			ix.chunkChecksums = nil
			return changed, fmt.Errorf("%w: the Grid's Chunks are not as Set leaves them, at index %d", ErrInvalid, i)
		}
		cells := image.Rect(0, 0, gridChunkSide, gridChunkSide).Add(image.Pt(i%columns, i/columns).Mul(gridChunkSide))
		changed = changed.Union(ix.Write(cells.Intersect(all), chunk.costs(), gridChunkSide))
		ix.chunkChecksums[i] = chunk.Checksum
	}
	ix.checksum = g.Checksum
	return changed, nil
}

// checkRadius returns ErrInvalid unless searches of the map can take a radius.
func (ix *gridIndex) checkRadius(radius float32) error {
	if radius >= 0 && ix.Size(radius) <= grid.MaxSize {
		return nil
	}
	return fmt.Errorf("%w: Radius is %v, and must be from 0 to %v, which is %d cells", ErrInvalid, radius, MaxRadiusCells*ix.CellSize, MaxRadiusCells)
}
