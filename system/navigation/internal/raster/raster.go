// Package raster turns shapes and tiles into a grid of costs, and keeps it up to date one block of cells at a time.
// It reads no component.
//
// A [Raster] holds [Source]s, such as a wall or a tile map. Changing one marks the blocks under it dirty, and
// [Raster.Repaint] paints each dirty block afresh from the sources that touch it. Where sources overlap, the greatest
// [Ink] wins. So the costs depend only on the sources that there are now, and not on the order or history of changes.
package raster

import (
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

// BlockSize is the number of cells along each side of a block.
const BlockSize = 16

// Block holds the costs of one block, row by row.
type Block = [BlockSize * BlockSize]uint8

// Layout places a grid in the world. The zero value has no cells. It is saved, so its fields' names are part of the file format.
type Layout struct {
	X, Y          float32 // the corner of cell (0, 0) that has the least X and Y
	CellSize      float32
	Width, Height int32 // in cells; they are multiples of BlockSize
	Ground        uint8 // the cost of a cell that no source covers; 0 is a wall
}

// Blocks returns the number of blocks, which are numbered row by row.
func (l *Layout) Blocks() int { return int(l.Width/BlockSize) * int(l.Height/BlockSize) }

// Corner returns the first cell of a block.
func (l *Layout) Corner(block int) (x, y int) {
	across := int(l.Width / BlockSize)
	return block % across * BlockSize, block / across * BlockSize
}

// Area returns the part of the world that a block covers.
func (l *Layout) Area(block int) spatial.Rect64 {
	x, y := l.Corner(block)
	return spatial.Rect64{Min: l.toWorld(float64(x), float64(y)), Max: l.toWorld(float64(x+BlockSize), float64(y+BlockSize))}
}

func (l *Layout) toWorld(x, y float64) spatial.Vec64 {
	return spatial.Vec64{X: x, Y: y}.Mul(float64(l.CellSize)).Add(spatial.Vec64{X: float64(l.X), Y: float64(l.Y)})
}

// Source is something that gives cells their costs.
type Source interface {
	// Paint draws the source on the canvas of one block.
	Paint(*Canvas)
}

// BlockSet is a set of block numbers.
type BlockSet struct {
	has  []bool
	list []int
}

// Add puts a block in the set.
func (s *BlockSet) Add(block int) {
	if grow.To(&s.has, block); !s.has[block] {
		s.has[block], s.list = true, append(s.list, block)
	}
}

// Reset makes the set hold the blocks below n.
func (s *BlockSet) Reset(n int) {
	s.Keep(func(int) bool { return false })
	for block := range n {
		s.Add(block)
	}
}

// Keep calls keep for each block, in no fixed order, and drops those for which it returns false. It returns the number that are left.
func (s *BlockSet) Keep(keep func(block int) bool) int {
	s.list = slices.DeleteFunc(s.list, func(block int) bool {
		s.has[block] = keep(block)
		return !s.has[block]
	})
	return len(s.list)
}

// Raster is a grid of costs and the sources that it is painted from. The zero value has neither.
type Raster struct {
	Layout
	// Costs has the cells, row by row. It is current after Repaint.
	Costs []uint8

	sources []Source // by the number that the caller gives each; nil for none
	index   spatial.Grid
	dirty   BlockSet
	canvas  Canvas
}

// SetLayout moves or resizes the grid, and makes all of it dirty.
func (r *Raster) SetLayout(l Layout) {
	r.Layout, r.Costs = l, make([]uint8, int(l.Width)*int(l.Height))
	r.dirty.Reset(l.Blocks())
}

// Set gives a number to a source, which paints nothing outside its bounds. The caller must also Invalidate what has changed.
func (r *Raster) Set(number int32, s Source, bounds spatial.Rect64) {
	grow.To(&r.sources, int(number))
	r.sources[number] = s
	r.index.Set(number, spatial.RoundOutward(bounds))
}

// Remove undoes Set, if that was called. The caller must also Invalidate the source's bounds.
func (r *Raster) Remove(number int32) {
	if int(number) < len(r.sources) && r.sources[number] != nil {
		r.sources[number] = nil
		r.index.Remove(number)
	}
}

// Invalidate marks the blocks under a part of the world dirty.
func (r *Raster) Invalidate(area spatial.Rect64) {
	if r.Blocks() == 0 {
		return
	}
	origin, perUnit := r.toWorld(0, 0), 1/float64(r.CellSize)/BlockSize
	area = area.Grow(float64(float64(r.CellSize) * edgeTolerance))
	low, high := area.Min.Sub(origin).Mul(perUnit), area.Max.Sub(origin).Mul(perUnit)
	across := int(r.Width / BlockSize)
	x0, x1 := span(low.X, high.X, across)
	y0, y1 := span(low.Y, high.Y, int(r.Height/BlockSize))
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			r.dirty.Add(y*across + x)
		}
	}
}

// Repaint paints the dirty blocks, and calls changed for each whose costs are no longer the same.
func (r *Raster) Repaint(changed func(block int)) {
	r.dirty.Keep(func(block int) bool {
		r.canvas.reset(r.Area(block), float64(r.CellSize))
		r.index.Sweep(spatial.Sweep{Box: r.canvas.Area}, 0, func(number int32) float64 {
			r.sources[number].Paint(&r.canvas)
			return 0
		})
		if costs := r.canvas.costs(r.Ground); costs != r.Block(block) {
			x, y := r.Corner(block)
			for row := range BlockSize {
				copy(r.Costs[(y+row)*int(r.Width)+x:], costs[row*BlockSize:(row+1)*BlockSize])
			}
			changed(block)
		}
		return false
	})
}

// Block returns a copy of one block's costs.
func (r *Raster) Block(block int) (costs Block) {
	x, y := r.Corner(block)
	for row := range BlockSize {
		copy(costs[row*BlockSize:(row+1)*BlockSize], r.Costs[(y+row)*int(r.Width)+x:])
	}
	return costs
}
