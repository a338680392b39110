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

// sync copies the chunks of g that differ from the map's. It takes constant time if nothing changed.
func (ix *gridIndex) sync(g *Grid) error {
	frame := grid.Frame(frameOf(g))
	if frame == ix.Frame && g.Checksum == ix.checksum && len(ix.chunkChecksums) > 0 {
		return nil
	}
	if err := g.Validate(); err != nil {
		return err
	}
	copyAll := frame.Width != ix.Width || frame.Height != ix.Height || len(ix.chunkChecksums) == 0
	ix.Reset(frame)
	if copyAll {
		ix.chunkChecksums = make([]uint64, g.chunkCount())
	}
	for i, copied := range ix.chunkChecksums {
		if g.chunkChecksum(i) == copied && !copyAll {
			continue
		}
		costs := g.chunkCosts(i)
		if len(costs) != len(openChunk) {
			ix.chunkChecksums = nil
			return fmt.Errorf("%w: the Grid's Chunks are not as Set leaves them, at index %d", ErrInvalid, i)
		}
		x, y := g.chunkCorner(i)
		ix.Write(image.Rect(x, y, min(x+gridChunkSide, g.Width), min(y+gridChunkSide, g.Height)), costs, gridChunkSide)
		ix.chunkChecksums[i] = g.chunkChecksum(i)
	}
	ix.checksum = g.Checksum
	return nil
}

// checkRadius returns ErrInvalid unless searches of the map can take a radius.
func (ix *gridIndex) checkRadius(radius float32) error {
	if radius >= 0 && ix.Size(radius) <= grid.MaxSize {
		return nil
	}
	return fmt.Errorf("%w: Radius is %v, and must be from 0 to %v, which is %d cells", ErrInvalid, radius, MaxRadiusCells*ix.CellSize, MaxRadiusCells)
}
