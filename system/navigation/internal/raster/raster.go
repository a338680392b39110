// Package raster turns shapes and tiles into a grid of costs, and keeps it up to date one block of cells at a time.
// It reads no component.
//
// A [Raster] holds [Source]s, such as a wall or a tile map. Changing one marks the blocks under it dirty, and
// [Raster.Repaint] paints each dirty block afresh from the sources that touch it. Where sources overlap, the greatest
// [RankedCost] wins. So the costs depend only on the sources that there are now, and not on the order or history of changes.
package raster

import (
	"bytes"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

// BlockSize is the number of cells along each side of a block.
const BlockSize = 16

// Layout places a grid in the world. The zero value has no cells.
type Layout struct {
	X, Y          float32 // the corner of cell (0, 0) that has the least X and Y
	CellSize      float32
	Width, Height int   // in cells
	Ground        uint8 // the cost of a cell that no source covers
}

// Blocks returns the number of blocks, which are numbered row by row.
func (l *Layout) Blocks() int { return blocksFor(l.Width) * blocksFor(l.Height) }

func blocksFor(cells int) int { return (cells + BlockSize - 1) / BlockSize }

// Corner returns the first cell of a block.
func (l *Layout) Corner(block int) (x, y int) {
	across := blocksFor(l.Width)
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

// Raster is a grid of costs and the sources that it is painted from. The zero value has neither.
type Raster struct {
	Layout
	// Costs has the cells, row by row. It is current after Repaint.
	Costs []uint8

	sources []Source // by the number that the caller gives each; nil for none
	index   spatial.Grid
	dirty   []int  // blocks
	isDirty []bool // by block
	painted []bool // by block: its cells may have costs other than the 1 that SetLayout gave them
	canvas  Canvas
}

// SetLayout moves or resizes the grid, gives every cell a cost of 1, and makes them all dirty.
func (r *Raster) SetLayout(l Layout) {
	r.Layout, r.Costs = l, bytes.Repeat([]byte{1}, l.Width*l.Height)
	r.dirty, r.isDirty, r.painted = r.dirty[:0], make([]bool, l.Blocks()), make([]bool, l.Blocks())
	for block := range l.Blocks() {
		r.markDirty(block)
	}
}

func (r *Raster) markDirty(block int) {
	if !r.isDirty[block] {
		r.isDirty[block], r.dirty = true, append(r.dirty, block)
	}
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
	across := blocksFor(r.Width)
	x0, x1 := span(low.X, high.X, across)
	y0, y1 := span(low.Y, high.Y, blocksFor(r.Height))
	for y := y0; y < y1; y++ {
		for x := x0; x < x1; x++ {
			r.markDirty(y*across + x)
		}
	}
}

// Repaint paints the dirty blocks, and calls changed for each cell whose cost is no longer the same.
func (r *Raster) Repaint(changed func(x, y int, old, cost uint8)) {
	for _, block := range r.dirty {
		r.isDirty[block] = false
		r.canvas.reset(r.Area(block), float64(r.CellSize))
		r.index.Sweep(spatial.Sweep{Box: r.canvas.Area}, 0, func(number int32) float64 {
			r.sources[number].Paint(&r.canvas)
			return 0
		})
		if !r.painted[block] && r.Ground == 1 && r.canvas.isBlank() { // as most blocks of a new layout are
			continue
		}
		r.painted[block] = true
		left, bottom := r.Corner(block)
		for y := bottom; y < min(bottom+BlockSize, r.Height); y++ {
			for x := left; x < min(left+BlockSize, r.Width); x++ {
				if old, cost := r.Costs[y*r.Width+x], r.canvas.cost(x-left, y-bottom, r.Ground); cost != old {
					r.Costs[y*r.Width+x] = cost
					changed(x, y, old, cost)
				}
			}
		}
	}
	r.dirty = r.dirty[:0]
}
