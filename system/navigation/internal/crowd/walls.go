package crowd

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// maxSubsteps bounds the work of one slide along walls. The rest of a longer move is dropped.
const maxSubsteps = 256

// Walls is a grid of square cells, some of which are solid. With no cells, it has no walls.
type Walls struct {
	Origin        Vec // the corner of cell (0, 0) that has the least X and Y
	CellSize      float32
	Width, Height int
	Costs         []uint8 // row by row; 0 is solid
	Closed        bool    // everything outside the grid is solid too
}

// cell returns the column or row that holds an offset from the origin, given in cells. Far outside the grid it is clamped.
func cell(offset float32) int {
	const limit = 1 << 24
	offset = spatial.Max(-limit, spatial.Min(offset, limit))
	i := int(offset)
	if float32(i) > offset {
		i--
	}
	return i
}

func (w *Walls) isSolid(x, y int) bool {
	if uint(x) >= uint(w.Width) || uint(y) >= uint(w.Height) {
		return w.Closed
	}
	return w.Costs[y*w.Width+x] == 0
}

// cellsAround returns the range of cells, ends included, under a box. It reaches at most one cell outside the grid.
func (w *Walls) cellsAround(low, high Vec) (x0, y0, x1, y1 int) {
	perUnit := 1 / w.CellSize
	low, high = low.Sub(w.Origin).Mul(perUnit), high.Sub(w.Origin).Mul(perUnit)
	return min(max(cell(low.X), -1), w.Width), min(max(cell(low.Y), -1), w.Height),
		min(max(cell(high.X), -1), w.Width), min(max(cell(high.Y), -1), w.Height)
}

// isClear reports whether no solid cell is under a box.
func (w *Walls) isClear(low, high Vec) bool {
	perUnit := 1 / w.CellSize
	if a, b := low.Sub(w.Origin).Mul(perUnit), high.Sub(w.Origin).Mul(perUnit); a.X >= 0 && a.Y >= 0 && b.X < float32(w.Width) && b.Y < float32(w.Height) {
		// Most boxes are on the grid, and over at most four cells. Those need no loop, whose length could not be predicted.
		if x0, y0, x1, y1 := int(a.X), int(a.Y), int(b.X), int(b.Y); x1-x0 <= 1 && y1-y0 <= 1 {
			bottom, top := w.Costs[y0*w.Width:], w.Costs[y1*w.Width:]
			return uint32(bottom[x0])*uint32(bottom[x1])*uint32(top[x0])*uint32(top[x1]) != 0
		}
	}
	x0, y0, x1, y1 := w.cellsAround(low, high)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			if w.isSolid(x, y) {
				return false
			}
		}
	}
	return true
}

// Tolerance returns how far a circle may be in a wall without that counting. It covers the rounding of its position.
func Tolerance(at Vec, radius float32) float32 {
	return spatial.Min(float32(0.25*radius), float32(1e-4*radius)+float32(0x1p-22*(at.Abs().X+at.Abs().Y)))
}

// Fits reports whether a circle is clear of walls.
func (w *Walls) Fits(at Vec, radius float32) bool {
	if len(w.Costs) == 0 {
		return true
	}
	out, ok := w.penetration(at, radius)
	return ok && out.IsZero()
}

// penetration returns the displacement that takes a circle out of the solid cell that it is deepest in, or zero
// if it is in none. It reports false if the centre itself is in a solid cell.
func (w *Walls) penetration(at Vec, radius float32) (out Vec, ok bool) {
	if x, y, _, _ := w.cellsAround(at, at); w.isSolid(x, y) {
		return Vec{}, false
	}
	within := radius - Tolerance(at, radius)
	nearest, found := float32(within*within), false
	x0, y0, x1, y1 := w.cellsAround(Vec{X: at.X - radius, Y: at.Y - radius}, Vec{X: at.X + radius, Y: at.Y + radius})
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			if w.isSolid(x, y) {
				away := Vec{X: w.beyond(at.X, w.Origin.X, x), Y: w.beyond(at.Y, w.Origin.Y, y)}
				if squared := away.Dot(away); squared < nearest {
					nearest, out, found = squared, away, true
				}
			}
		}
	}
	if !found || nearest == 0 {
		return Vec{}, !found
	}
	return out.Mul(radius/fmath.Sqrt(nearest) - 1), true
}

// beyond returns how far a coordinate lies past the end of a column or row, or minus how far before its start, or 0.
func (w *Walls) beyond(at, origin float32, index int) float32 {
	start, end := origin+float32(float32(index)*w.CellSize), origin+float32(float32(index+1)*w.CellSize)
	return at - spatial.Max(start, spatial.Min(at, end))
}

// depenetrate moves a circle out of the walls that it is partly in. It reports false if a few moves do not free it.
func (w *Walls) depenetrate(at Vec, radius float32) (Vec, bool) {
	for range 4 {
		out, ok := w.penetration(at, radius)
		if !ok || out.IsZero() {
			return at, ok
		}
		at = at.Add(out)
	}
	return at, false
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// slide moves a circle by a displacement, along any wall that it meets, and returns where it ends.
// It reports false, and does not move the circle, if that begins too deep in a wall to be pushed out.
func (w *Walls) slide(at, by Vec, radius float32) (Vec, bool) {
	to := at.Add(by)
	middle, reach := at.Add(by.Mul(0.5)), Vec{X: abs(by.X), Y: abs(by.Y)}.Mul(0.5).Add(Vec{X: radius, Y: radius})
	if len(w.Costs) == 0 || w.isClear(middle.Sub(reach), middle.Add(reach)) {
		return to, true
	}
	to, free := w.depenetrate(at, radius)
	if !free {
		return at, false
	}
	// A substep is too short to take the centre into a wall, or the circle through a gap that is narrower than itself.
	longest := float32(0.5 * radius)
	substeps := cell(fmath.Sqrt(by.Dot(by))/longest) + 1
	by = by.Mul(1 / float32(substeps))
	for range min(substeps, maxSubsteps) {
		next, free := w.depenetrate(to.Add(by), radius)
		if !free || next == to {
			break
		}
		to = next
	}
	return to, true
}
