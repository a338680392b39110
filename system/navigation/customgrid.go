package navigation

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/raster"
)

// customGridSource paints the scene's [Grid] component into the raster, which has that grid's size and place.
type customGridSource struct {
	grid      Grid     // it shares the component's cells, so it is good only during a refresh
	checksums []uint64 // of the chunks, when they were last painted
}

// update invalidates the chunks that have changed.
func (s *customGridSource) update(g *Grid, r *raster.Raster) {
	s.grid = *g
	if n := g.chunkCount(); n != len(s.checksums) {
		s.checksums = make([]uint64, n)
	}
	for i, painted := range s.checksums {
		if s.checksums[i] = g.chunkChecksum(i); s.checksums[i] != painted {
			x, y := g.chunkCorner(i)
			r.Invalidate(spatial.BoundsOf(spatial.FromVec2(g.Center(x, y)), spatial.FromVec2(g.Center(x+gridChunkSide-1, y+gridChunkSide-1))))
		}
	}
}

// Paint implements raster.Source.
func (s *customGridSource) Paint(c *raster.Canvas) {
	c.Sample(func(p mgl32.Vec2) raster.RankedCost {
		return raster.Ranked(raster.GridCost, s.grid.At(s.grid.CellAt(p)))
	})
}
