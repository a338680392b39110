package crowd

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

// Sees reports whether a strip between two points, which reaches halfWidth to each side, meets no solid cell.
// The strip has square ends, so a circle that touches a wall sees the points that it can walk straight to.
func (w *Walls) Sees(from, to Vec, halfWidth float32) bool {
	along := to.Sub(from)
	length := fmath.Sqrt(along.Dot(along))
	if len(w.Costs) == 0 || length == 0 {
		return true
	}
	along = along.Mul(1 / length)
	across := along.Perp().Abs().Mul(halfWidth)
	x0, y0, x1, y1 := w.cellsAround(
		Vec{X: spatial.Min(from.X, to.X), Y: spatial.Min(from.Y, to.Y)}.Sub(across),
		Vec{X: spatial.Max(from.X, to.X), Y: spatial.Max(from.Y, to.Y)}.Add(across))

	// The rest is in cells. A cell in the strip's AABB meets the strip if their projections overlap both across it and along it.
	perUnit := 1 / w.CellSize
	start := from.Sub(w.Origin).Mul(perUnit).Sub(Vec{X: 0.5, Y: 0.5}) // so that a cell's centre is at its coordinates
	halfCell := float32(0.5 * (along.Abs().X + along.Abs().Y))
	wide, long := float32(halfWidth*perUnit)+halfCell, float32(length*perUnit)+halfCell
	slanted := y1-y0 > 2 && x1-x0 > 2 && along.Abs().Y > 1e-3 // each row then needs only some of the columns
	var slope, halfRow float32
	if slanted {
		slope, halfRow = along.X/along.Y, wide/along.Abs().Y
	}
	for y := y0; y <= y1; y++ {
		first, last := x0, x1
		if slanted {
			middle := start.X + float32(slope*(float32(y)-start.Y))
			first, last = max(x0, cell(middle-halfRow)+1), min(x1, cell(middle+halfRow))
		}
		for x := first; x <= last; x++ {
			if w.isSolid(x, y) {
				offset := Vec{X: float32(x), Y: float32(y)}.Sub(start)
				if ahead, aside := along.Dot(offset), along.Cross(offset); ahead > -halfCell && ahead < long && aside > -wide && aside < wide {
					return false
				}
			}
		}
	}
	return true
}

// TerrainCost returns the length of a line, weighted by how much more than ground the open cells under it cost.
func (w *Walls) TerrainCost(from, to Vec, ground uint8) float32 {
	along := to.Sub(from)
	length := fmath.Sqrt(along.Dot(along))
	samples, sum := min(cell(2*length/w.CellSize)+1, 4*(w.Width+w.Height)), 0
	for i := range samples {
		at := from.Add(along.Mul((float32(i) + 0.5) / float32(samples)))
		if x, y, _, _ := w.cellsAround(at, at); uint(x) < uint(w.Width) && uint(y) < uint(w.Height) && !w.isSolid(x, y) {
			sum += int(w.Costs[y*w.Width+x]) - int(ground)
		}
	}
	return float32(length * (float32(sum) / float32(samples)))
}
