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
	value     raster.RankedCost
	bounds    spatial.Rect64
}

func (o *outline) reset() { o.parts, o.points = o.parts[:0], o.points[:0] }

func (o *outline) add(part collision.Convex, value raster.RankedCost) {
	bounds := spatial.PointRect(spatial.FromVec2(part.Points[0]))
	for _, p := range part.Points[1:] {
		bounds = bounds.Union(spatial.PointRect(spatial.FromVec2(p)))
	}
	o.parts = append(o.parts, outlinePart{len(o.points), len(o.points) + len(part.Points), part.Radius, value, bounds.Grow(float64(part.Radius))})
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
			c.Fill(s.outline.points[p.from:p.end], p.radius, p.value)
		}
	}
	if s.tiles != nil {
		s.tiles.paint(c)
	}
}
