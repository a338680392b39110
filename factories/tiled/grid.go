package tiled

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/render"
)

// grid converts a map's cells and object positions to the pixels of the editor's picture of the map, which has Y down.
// It rounds as the editor does, so that both draw the same picture.
type grid struct {
	*tmx.Map
	cellSize mgl32.Vec2 // in pixels; for a staggered or hexagonal map, rounded as in the editor
	origin   mgl32.Vec2 // where a tile layer's entity goes, before the layer's offset
	iso      isoProjection
}

// isoProjection projects the coordinates of objects on an isometric map to pixels.
// It is the size of a cell in pixels. The zero value, for other orientations, is the identity.
type isoProjection mgl32.Vec2

// project converts a vector to pixels. The editor measures such a vector along the two diagonal axes
// of the grid, in units in which each side of a cell is as long as the cell is high.
func (p isoProjection) project(v mgl32.Vec2) mgl32.Vec2 {
	if p == (isoProjection{}) {
		return v
	}
	return mgl32.Vec2{float32(float64(v[0]-v[1]) * float64(p[0]) / float64(2*p[1])), float32((v[0] + v[1]) / 2)}
}

// flipY converts between the editor's Y, which points down, and the world's. Subtracting, unlike negating, never gives -0.
func flipY(v mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{v[0], 0 - v[1]} }

func gridOf(m *tmx.Map) grid {
	g := grid{Map: m, cellSize: mgl32.Vec2{float32(m.TileWidth), float32(m.TileHeight)}}
	switch m.Layout.Kind {
	case render.Orthogonal:
	case render.Isometric:
		g.iso, g.origin[0] = isoProjection(g.cellSize), float32(int64(m.Height)*int64(m.TileWidth)/2)-float32(g.cellSize[0]/2)
		g.origin[1] = float32(float32(m.TileHeight%2) / 2) // the editor draws cells of an odd height half a pixel low
	default: // the editor keeps interlocking cells on whole pixels
		size := [2]int{max(m.TileWidth&^1, 2), max(m.TileHeight&^1, 2)} // rounded down to even numbers
		axis, side := 1, int(m.Layout.Side)                             // the axis along which cells interlock, and the length of a hexagon's side on that axis
		if m.Layout.StaggerX {
			axis = 0
		}
		bottom := size[1]
		size[axis] = max(side+(size[axis]-side)/2*2, 1) // the side, and a whole number of pixels at each end of it
		g.cellSize, g.origin[1] = mgl32.Vec2{float32(size[0]), float32(size[1])}, float32(bottom-size[1])
	}
	return g
}

// toPixels converts an object's position to the editor's picture.
func (g *grid) toPixels(position mgl32.Vec2) mgl32.Vec2 {
	if g.iso == (isoProjection{}) {
		return position
	}
	return g.iso.project(position).Add(mgl32.Vec2{g.origin[0] + float32(g.cellSize[0]/2), 0})
}

// extent returns the map's rectangle of cells. For an infinite map it is the used cells, rounded out to the editor's chunks.
func (g *grid) extent() image.Rectangle {
	const chunk = 16 // a power of two, so x&-chunk rounds x down to a multiple of it
	switch r := g.UsedCells; {
	case !g.Infinite:
		return image.Rect(0, 0, g.Width, g.Height)
	case r.Empty():
		return image.Rect(0, 0, 1, 1)
	default:
		return image.Rect(r.Min.X&-chunk, r.Min.Y&-chunk, (r.Max.X+chunk-1)&-chunk, (r.Max.Y+chunk-1)&-chunk)
	}
}

// bounds returns the box of the cells, in whole units of the world. It is widened by
// offsets, whose Min and Max are the least and the greatest offsets of layers, with Y down.
func (g *grid) bounds(offsets render.Rect) render.Rect {
	r, tiles := g.extent(), render.Tilemap{CellSize: g.cellSize, Layout: g.Layout}
	if r.Empty() {
		return render.Rect{}
	}
	low, high := mgl32.Vec2{math.MaxFloat32, math.MaxFloat32}, mgl32.Vec2{-math.MaxFloat32, -math.MaxFloat32}
	// Every other row or column may stick out, so two are measured along each edge.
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
	// The editor rounds with Y down, so each Y is negated, rounded and negated again. Negating twice also turns floor into ceiling.
	floor := func(v float32) float32 { return float32(math.Floor(float64(v))) }
	return render.Rect{
		Min: mgl32.Vec2{floor(low[0]+left) + floor(offsets.Min[0]), floor(-offsets.Max[1]) - floor(-low[1])},
		Max: mgl32.Vec2{floor(high[0]+left) - floor(-offsets.Max[0]), 0 - floor(-high[1]) - floor(offsets.Min[1])},
	}
}
