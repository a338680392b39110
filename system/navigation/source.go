package navigation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation/internal/raster"
)

// outline is the convex parts of one entity's wall and terrain region, in the world.
type outline struct {
	parts  []outlinePart
	points []mgl32.Vec2 // those of all the parts, end to end
}

type outlinePart struct {
	from, end int // in points
	radius    float32
	ink       raster.Ink
	bounds    spatial.Rect64
}

func (o *outline) reset() { o.parts, o.points = o.parts[:0], o.points[:0] }

func (o *outline) add(part collision.Convex, ink raster.Ink) {
	bounds := spatial.PointRect(spatial.FromVec2(part.Points[0]))
	for _, p := range part.Points[1:] {
		bounds = bounds.Union(spatial.PointRect(spatial.FromVec2(p)))
	}
	o.parts = append(o.parts, outlinePart{len(o.points), len(o.points) + len(part.Points), part.Radius, ink, bounds.Grow(float64(part.Radius))})
	o.points = append(o.points, part.Points...)
}

// update makes o a copy of now, and invalidates the places of the old and new parts. It reports whether they differ.
func (o *outline) update(now *outline, r *raster.Raster) bool {
	if slices.Equal(o.parts, now.parts) && slices.Equal(o.points, now.points) {
		return false
	}
	for _, parts := range [...][]outlinePart{o.parts, now.parts} {
		for i := range parts {
			r.Invalidate(parts[i].bounds)
		}
	}
	o.parts, o.points = append(o.parts[:0], now.parts...), append(o.points[:0], now.points...)
	return true
}

// source is a copy of what one entity adds to the grid. A component that is written is compared with
// the copy, so only the cells under a real change are painted again, even after a restore.
type source struct {
	outline outline
	tiles   *tileSource // nil unless the entity has a tile map that matters
	bounds  spatial.Rect64
}

// measure sets the bounds of a source that has tiles or a part.
func (s *source) measure() {
	if s.tiles != nil {
		s.bounds = s.tiles.bounds
	} else {
		s.bounds = s.outline.parts[0].bounds
	}
	for i := range s.outline.parts {
		s.bounds = s.bounds.Union(s.outline.parts[i].bounds)
	}
}

// Paint implements raster.Source.
func (s *source) Paint(c *raster.Canvas) {
	for i := range s.outline.parts {
		if p := &s.outline.parts[i]; p.bounds.Overlaps(c.Area) {
			c.Fill(s.outline.points[p.from:p.end], p.radius, p.ink)
		}
	}
	if s.tiles != nil {
		s.tiles.paint(c)
	}
}

// givenSource is the [Grid] that the game gives. The raster has that grid's frame.
type givenSource struct {
	grid      Grid     // it shares the component's cells, so it is good only during a refresh
	checksums []uint64 // of the chunks, when they were last painted
}

// update invalidates the chunks that have changed.
func (s *givenSource) update(g *Grid, r *raster.Raster) {
	s.grid = *g
	across := chunksAcross(g.Width)
	if n := across * chunksAcross(g.Height); n != len(s.checksums) {
		s.checksums = make([]uint64, n)
	}
	for i, painted := range s.checksums {
		if s.checksums[i] = g.chunkChecksum(i); s.checksums[i] != painted {
			x, y := i%across*gridChunkSide, i/across*gridChunkSide
			r.Invalidate(spatial.BoundsOf(spatial.FromVec2(g.Center(x, y)), spatial.FromVec2(g.Center(x+gridChunkSide-1, y+gridChunkSide-1))))
		}
	}
}

// Paint implements raster.Source.
func (s *givenSource) Paint(c *raster.Canvas) {
	c.Sample(func(p mgl32.Vec2) raster.Ink { return raster.InkOf(raster.GivenCost, s.grid.At(s.grid.CellAt(p))) })
}

// chunkChecksum returns the checksum of a chunk, which is 0 if no cell of the grid has been set.
func (g *Grid) chunkChecksum(i int) uint64 {
	if i < len(g.Chunks) {
		return g.Chunks[i].Checksum
	}
	return 0
}
