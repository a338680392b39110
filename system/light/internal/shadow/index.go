package shadow

import (
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
)

// Group is some edges of one solid that lie close together, with the box around them.
type Group struct {
	Box   spatial.Rect32
	Edges []Edge
}

// gridSide is the number of cells along each side of an [index].
const gridSide = 32

// index is a uniform grid of groups, for finding those near a light. It is built in one go, and never edited.
type index struct {
	groups  []Group
	origin  spatial.Vec32
	perUnit spatial.Vec32 // cells in a unit of the world

	// The groups that touch a cell are entries[starts[cell]:starts[cell+1]]. The cells go row by row.
	starts  [gridSide*gridSide + 2]int32
	entries []entry
}

type entry struct {
	box            spatial.Rect32
	group          int32
	firstX, firstY uint8 // the group's lowest cell
}

// cellRange is the cells from (x0, y0) to (x1, y1), both included.
type cellRange struct{ x0, y0, x1, y1 int }

// cellsOf returns the cells that a box touches. Those at the grid's edge reach on for ever.
func (x *index) cellsOf(box spatial.Rect32) cellRange {
	cell := func(offset, perUnit float32) int { return int(spatial.Min(spatial.Max(0, offset*perUnit), gridSide-1)) }
	low, high := box.Min.Sub(x.origin), box.Max.Sub(x.origin)
	return cellRange{cell(low.X, x.perUnit.X), cell(low.Y, x.perUnit.Y), cell(high.X, x.perUnit.X), cell(high.Y, x.perUnit.Y)}
}

// build sorts x.groups into the cells of a region, by a counting sort. No cell is smaller than minCell.
func (x *index) build(region spatial.Rect32, minCell float32) {
	size := region.Size()
	x.origin, x.perUnit = region.Min, spatial.Vec32{X: 1 / max(size.X/gridSide, minCell, 1e-30), Y: 1 / max(size.Y/gridSide, minCell, 1e-30)}
	eachCell := func(visit func(cell int, e entry)) {
		for i := range x.groups {
			r := x.cellsOf(x.groups[i].Box)
			for row := r.y0; row <= r.y1; row++ {
				for column := r.x0; column <= r.x1; column++ {
					visit(row*gridSide+column, entry{x.groups[i].Box, int32(i), uint8(r.x0), uint8(r.y0)})
				}
			}
		}
	}
	clear(x.starts[:])
	eachCell(func(cell int, _ entry) { x.starts[cell+2]++ })
	for i := 2; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	x.entries = grow.Resized(x.entries, int(x.starts[len(x.starts)-1]))
	eachCell(func(cell int, e entry) { // starts[cell+1] moves from the start of the cell's entries to their end
		x.entries[x.starts[cell+1]] = e
		x.starts[cell+1]++
	})
}

// appendNear appends each group whose box overlaps another, once.
func (x *index) appendNear(near []*Group, box spatial.Rect32) []*Group {
	r := x.cellsOf(box)
	for row := r.y0; row <= r.y1; row++ {
		for column := r.x0; column <= r.x1; column++ {
			cell := row*gridSide + column
			for i := x.starts[cell]; i < x.starts[cell+1]; i++ {
				// A group counts in the lowest cell that it shares with the box.
				if e := &x.entries[i]; max(int(e.firstX), r.x0) == column && max(int(e.firstY), r.y0) == row && e.box.Overlaps(box) {
					near = append(near, &x.groups[e.group])
				}
			}
		}
	}
	return near
}
