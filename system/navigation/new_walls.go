package navigation

import "slices"

// newWalls is the cells that have become walls since the last tick. It implements crowd.NewWalls.
// state.syncGrid fills it on every tick, so it need not be saved.
type newWalls struct {
	now *Grid
	// If the grid has a new size or place, reframed is set and before is the old grid. Otherwise cells lists the new walls, in rising order.
	reframed bool
	before   Grid
	cells    []int
}

func (w *newWalls) reset(now *Grid) { *w = newWalls{now: now, cells: w.cells[:0]} }

// add records a cell by its chunk and its index there. Cells must be added in the order of those.
func (w *newWalls) add(chunk, cell int) { w.cells = append(w.cells, chunk*len(openChunk)+cell) }

// Any reports whether there may be a new wall.
func (w *newWalls) Any() bool { return w.reframed || len(w.cells) > 0 }

// Has reports whether a blocked cell of the present grid was open in the last tick.
func (w *newWalls) Has(x, y int) bool {
	if !w.now.hasCell(x, y) {
		return false
	}
	if !w.reframed {
		chunk, cell := w.now.locate(x, y)
		_, found := slices.BinarySearch(w.cells, chunk*len(openChunk)+cell)
		return found
	}
	if w.before.Width == 0 {
		return true
	}
	x, y = w.before.CellAt(w.now.Center(x, y))
	return !w.before.hasCell(x, y) || w.before.At(x, y) != Blocked
}
