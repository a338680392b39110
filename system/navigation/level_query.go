package navigation

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/system/navigation/internal/grid"
	"github.com/diorama/diorama/system/navigation/internal/raster"
)

// This file has the questions that agents and their planners ask of a scene's grid.

// nearestOnGrid clamps a point to the grid, with room for an agent of a radius. An automatic grid has a margin of open ground, so the
// agent can walk straight from there to the point. Outside a Grid component all is wall, and points are left as they are.
func (l *level) nearestOnGrid(p crowd.Vec, radius float32) crowd.Vec {
	w := &l.walls
	if w.Closed {
		return p
	}
	inset := crowd.Vec{X: radius + w.CellSize, Y: radius + w.CellSize}
	low, high := w.Origin.Add(inset), w.Origin.Add(crowd.Vec{X: float32(w.Width), Y: float32(w.Height)}.Mul(w.CellSize)).Sub(inset)
	return crowd.Vec{X: spatial.Max(low.X, spatial.Min(p.X, high.X)), Y: spatial.Max(low.Y, spatial.Min(p.Y, high.Y))}
}

// widthInCells returns an agent's diameter in cells, rounded up. It is 1 if there is no grid.
// It is stricter than grid.Frame.Size, which lets an agent overlap a wall by more than the crowd does.
func (l *level) widthInCells(radius float32) int32 {
	if l.walls.Width == 0 {
		return 1
	}
	cells := min(2*radius/l.walls.CellSize, grid.MaxSize+1)
	size := int32(cells)
	if cells > float32(float32(size)*(1+1e-5)) {
		size++
	}
	return max(size, 1)
}

// terrainCost returns how much the terrain adds to the length of a path, or takes from it.
func (l *level) terrainCost(points []mgl32.Vec2) (cost float32) {
	for i := 1; i < len(points) && l.terrainCells > 0; i++ {
		cost += l.walls.TerrainCost(vec(points[i-1]), vec(points[i]), l.raster.Ground)
	}
	return cost
}

// hasDrifted reports whether a goal is now too far from the point that a route or field was planned to, which is half a cell.
func (l *level) hasDrifted(planned, now mgl32.Vec2) bool {
	return distance(vec(planned), vec(now)) > l.walls.CellSize/2
}

// extentOf returns the radius round a point that holds an entity's shapes that are walls. It is 0 if the entity has none.
func (l *level) extentOf(id entity.ID, centre mgl32.Vec2) (extent float32) {
	source := l.sources.find(id)
	if source == nil {
		return 0
	}
	for _, part := range source.outline.parts {
		for _, p := range source.outline.points[part.from:part.end] {
			if part.value == raster.Wall {
				extent = max(extent, distance(vec(p), vec(centre))+part.radius)
			}
		}
	}
	return extent
}
