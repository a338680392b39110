// Package grid holds what path searches and flow fields read: a copy of a grid's costs, and the indexes derived from it.
//
//   - [Map] has the cost of each cell, and tests lines of sight.
//   - [Layer] is the graph for agents of one size: where they fit, what each place costs, where a jump point
//     search must stop, and which places are connected.
//
// Every answer depends only on the map's frame and costs, never on the order of the edits that led to them.
// An edit marks tiles of 64 by 64 nodes as dirty, and a layer repairs those tiles when it is next asked for.
//
// # Coordinates
//
// A map is stored with a border of blocked cells, so that no loop needs to test for its edge.
// [Map.Write] takes the game's cell coordinates. A [Point] and a [Node] count the border, and so are greater by 1.
//
// Nothing here is safe for concurrent use, except that methods of Map other than Reset, Write and Layer only read.
package grid

import (
	"bytes"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Frame is the size of a grid and its place in the world. Origin is the bottom left corner of cell (0, 0).
type Frame struct {
	Width, Height int
	CellSize      float32
	Origin        mgl32.Vec2
}

// Point is a position measured in cells, from the bottom left corner of the map's border.
type Point struct{ X, Y float64 }

// Distance returns the length of the line from p to q.
func (p Point) Distance(q Point) float64 { return math.Sqrt(squared(p.X-q.X, p.Y-q.Y)) }

// Within returns the point nearest to p that is at most reach from centre along each axis.
func (p Point) Within(reach float64, centre Point) Point {
	return Point{min(max(p.X, centre.X-reach), centre.X+reach), min(max(p.Y, centre.Y-reach), centre.Y+reach)}
}

func squared(x, y float64) float64 { return float64(x*x) + float64(y*y) }

// ToCells converts a position in the world.
func (f *Frame) ToCells(p mgl32.Vec2) Point {
	size := float64(f.CellSize)
	return Point{(float64(p[0])-float64(f.Origin[0]))/size + 1, (float64(p[1])-float64(f.Origin[1]))/size + 1}
}

// ToWorld is the inverse of ToCells.
func (f *Frame) ToWorld(p Point) mgl32.Vec2 {
	size := float64(f.CellSize)
	return mgl32.Vec2{float32(float64((p.X-1)*size) + float64(f.Origin[0])), float32(float64((p.Y-1)*size) + float64(f.Origin[1]))}
}

// Clamp returns the point of the grid that is nearest to p.
func (f *Frame) Clamp(p Point) Point {
	return Point{min(max(p.X, 1), float64(f.Width+1)-tolerance), min(max(p.Y, 1), float64(f.Height+1)-tolerance)}
}

// A tile is a square of nodes that is repaired as one. Each of its rows is one word of a bitmap.
const (
	tileBits = 6
	tileSide = 1 << tileBits
)

// Map is the costs of a grid's cells, where 0 is blocked. The zero value is ready for Reset.
type Map struct {
	Frame
	tilesX, tilesY int
	stride         int // the cells in a stored row
	costs          []uint8
	open           bitmap
	layers         [MaxSize + 1]*Layer // by size
	inUse          []*Layer            // those that are not nil
}

// Reset gives the map a frame. If the width or height is new, every cell is blocked. Otherwise cells keep their costs.
func (m *Map) Reset(f Frame) {
	if m.costs == nil || f.Width != m.Width || f.Height != m.Height {
		tilesX, tilesY := (f.Width+1)>>tileBits+1, (f.Height+1)>>tileBits+1
		*m = Map{tilesX: tilesX, tilesY: tilesY, stride: tilesX * tileSide, open: newBitmap(tilesX, tilesY)}
		m.costs = make([]uint8, m.stride*tilesY*tileSide)
	}
	m.Frame = f
}

// Write sets a rectangle of the game's cells, which must lie on the grid, from rows that start stride apart in costs.
// It marks the nodes around the cells that changed dirty in every layer.
func (m *Map) Write(r image.Rectangle, costs []uint8, stride int) {
	var changed image.Rectangle
	for y := r.Min.Y; y < r.Max.Y; y++ {
		from, to := costs[(y-r.Min.Y)*stride:][:r.Dx()], m.costs[(y+1)*m.stride+r.Min.X+1:][:r.Dx()]
		if bytes.Equal(from, to) {
			continue
		}
		first, last := 0, len(from)-1
		for from[first] == to[first] {
			first++
		}
		for from[last] == to[last] {
			last--
		}
		copy(to, from)
		m.open.setNonZero(r.Min.X+1+first, y+1, from[first:last+1])
		changed = changed.Union(image.Rect(r.Min.X+first, y, r.Min.X+last+1, y+1))
	}
	if !changed.Empty() {
		for _, l := range m.inUse {
			l.markDirty(changed.Add(image.Pt(1, 1)))
		}
	}
}

// MaxSize is the width, in cells, of the widest agent.
const MaxSize = 64

// Size returns the width in cells of the narrowest corridor that an agent passes, given its radius in world units.
// The result is at least 1, and is MaxSize+1 for any agent that is too wide.
func (f *Frame) Size(radius float32) int {
	return int(min(max(math.Ceil(float64(2*f.Radius(radius))-tolerance), 1), MaxSize+1))
}

// Radius converts a radius from world units to cells.
func (f *Frame) Radius(radius float32) float64 { return float64(radius) / float64(f.CellSize) }

// Layer returns the layer for agents of a [Frame.Size], which must be at most MaxSize. It is up to date until the
// next Write. The first call for a size builds the layer, and later ones repair what edits have made dirty.
func (m *Map) Layer(size int) *Layer {
	l := m.layers[size]
	if l == nil {
		l = newLayer(m, size)
		m.layers[size], m.inUse = l, append(m.inUse, l)
	}
	if len(l.dirtyTiles) > 0 {
		l.repair()
	}
	return l
}
