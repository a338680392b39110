package tiled

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/render"
)

// grid places a map's cells and objects in the editor's picture of it, which has Y down.
type grid struct {
	*tmx.Map
	cell   mgl32.Vec2
	origin mgl32.Vec2 // of a tile layer's entity
	plane  plane
}

// plane is the size of an isometric cell, onto which objects are projected. Zero leaves them as they are.
type plane mgl32.Vec2

// project takes a vector, whose units are the cell's height along both of the grid's axes.
func (p plane) project(v mgl32.Vec2) mgl32.Vec2 {
	if p == (plane{}) {
		return v
	}
	return mgl32.Vec2{float32(float64(v[0]-v[1]) * float64(p[0]) / float64(2*p[1])), float32((v[0] + v[1]) / 2)}
}

// up turns the editor's Y into the world's, and the reverse. Subtracting keeps a zero positive.
func up(v mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{v[0], 0 - v[1]} }

func gridOf(m *tmx.Map) grid {
	g := grid{Map: m, cell: mgl32.Vec2{float32(m.TileWidth), float32(m.TileHeight)}}
	switch m.Layout.Kind {
	case render.Orthogonal:
	case render.Isometric:
		g.plane, g.origin[0] = plane(g.cell), float32(int64(m.Height)*int64(m.TileWidth)/2)-float32(g.cell[0]/2)
		g.origin[1] = float32(float32(m.TileHeight%2) / 2) // the editor draws cells of an odd height half a pixel low
	default: // the editor keeps interlocking cells on whole pixels
		size, axis, side := [2]int{max(m.TileWidth&^1, 2), max(m.TileHeight&^1, 2)}, 1, int(m.Layout.Side)
		if m.Layout.StaggerX {
			axis = 0
		}
		bottom := size[1]
		size[axis] = max(side+(size[axis]-side)/2*2, 1)
		g.cell, g.origin[1] = mgl32.Vec2{float32(size[0]), float32(size[1])}, float32(bottom-size[1])
	}
	return g
}

// place returns where an object's position is in the picture.
func (g *grid) place(position mgl32.Vec2) mgl32.Vec2 {
	if g.plane == (plane{}) {
		return position
	}
	return g.plane.project(position).Add(mgl32.Vec2{g.origin[0] + float32(g.cell[0]/2), 0})
}

// cells is the extent of the map. That of an infinite one is made of the editor's own chunks.
func (g *grid) cells() image.Rectangle {
	const chunk = 16
	switch r := g.UsedCells; {
	case !g.Infinite:
		return image.Rect(0, 0, g.Width, g.Height)
	case r.Empty():
		return image.Rect(0, 0, 1, 1)
	default:
		return image.Rect(r.Min.X&-chunk, r.Min.Y&-chunk, (r.Max.X+chunk-1)&-chunk, (r.Max.Y+chunk-1)&-chunk)
	}
}

// bounds returns the box of the cells, widened by the least and the greatest offsets of layers, in whole units of the world.
func (g *grid) bounds(offsets render.Rect) render.Rect {
	r, tiles := g.cells(), render.Tilemap{CellSize: g.cell, Layout: g.Layout}
	if r.Empty() {
		return render.Rect{}
	}
	low, high := mgl32.Vec2{math.MaxFloat32, math.MaxFloat32}, mgl32.Vec2{-math.MaxFloat32, -math.MaxFloat32}
	// Every other row or column may stick out, so two of them count along each edge.
	for _, x := range []int{r.Min.X, min(r.Min.X+1, r.Max.X-1), max(r.Max.X-2, r.Min.X), r.Max.X - 1} {
		for _, y := range []int{r.Min.Y, min(r.Min.Y+1, r.Max.Y-1), max(r.Max.Y-2, r.Min.Y), r.Max.Y - 1} {
			cell := tiles.CellRect(int32(x), int32(y))
			for axis := range 2 {
				low[axis], high[axis] = min(low[axis], cell.Min[axis]), max(high[axis], cell.Max[axis])
			}
		}
	}
	left := g.origin[0]
	if g.Layout.Kind == render.Isometric && g.Height%2 == 1 && g.TileWidth%2 == 1 {
		left += 0.5 // the editor moves these cells to a whole pixel, but not their frame
	}
	floor := func(v float32) float32 { return float32(math.Floor(float64(v))) }
	return render.Rect{
		Min: mgl32.Vec2{floor(low[0]+left) + floor(offsets.Min[0]), floor(-offsets.Max[1]) - floor(-low[1])},
		Max: mgl32.Vec2{floor(high[0]+left) - floor(-offsets.Max[0]), 0 - floor(-high[1]) - floor(offsets.Min[1])},
	}
}
