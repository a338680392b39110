package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Layout is the arrangement of a [Tilemap]'s cells. The zero value is rows of rectangles.
type Layout struct {
	Kind LayoutKind
	// StaggerX shifts every other column of a Staggered or Hexagonal map, rather than every other row.
	StaggerX bool
	// StaggerEven shifts the even ones, rather than the odd.
	StaggerEven bool
	// Side is the length of a hexagon's two sides that run along the staggered axis.
	Side float32
	// Leftward and Upward reverse the order in which an Orthogonal map's tiles are drawn, which shows where they overlap.
	Leftward, Upward bool
	// RepeatX and RepeatY draw cell (0, 0), and no other, without end along its row or its column, or both. They are for backdrops.
	RepeatX, RepeatY bool
}

// LayoutKind is the shape of a map's grid.
type LayoutKind uint8

// The kinds of layout.
const (
	// Orthogonal has rows of rectangles.
	Orthogonal LayoutKind = iota
	// Isometric has diamonds, with x running down to the right and y down to the left.
	Isometric
	// Staggered has diamonds in rows or columns that interlock.
	Staggered
	// Hexagonal has hexagons in rows or columns that interlock.
	Hexagonal
)

// Lattice computes where the cells of a map lie, for any layout. Its lengths are in the entity's units, with Y down.
type Lattice struct {
	Layout
	Width, Height float64 // of a cell
	stepX, stepY  float64 // from one column, and one row, to the next
}

// LatticeOf returns the lattice of a map.
func LatticeOf(m *Tilemap) Lattice {
	w, h := float64(m.CellSize[0]), float64(m.CellSize[1])
	l := Lattice{m.Layout, w, h, w, h}
	if l.Kind != Hexagonal {
		l.Side = 0
	}
	switch {
	case l.Kind == Isometric:
		l.stepX, l.stepY = w/2, h/2
	case l.IsStaggered() && l.StaggerX:
		l.stepX = (w + float64(l.Side)) / 2
	case l.IsStaggered():
		l.stepY = (h + float64(l.Side)) / 2
	}
	return l
}

// IsStaggered reports whether every other row or column is shifted by half a cell.
func (l *Lattice) IsStaggered() bool { return l.Kind == Staggered || l.Kind == Hexagonal }

// IsShifted reports whether row i, or with StaggerX column i, is one of the shifted ones.
func (l *Lattice) IsShifted(i int32) bool { return l.IsStaggered() && (i&1 == 0) == l.StaggerEven }

// Corner returns the top left of the rectangle around a cell.
func (l *Lattice) Corner(x, y int32) (left, top float64) {
	across, down := float64(x), float64(y)
	switch {
	case l.Kind == Isometric:
		across, down = across-down, across+down
	case l.StaggerX && l.IsShifted(x):
		down += 0.5
	case !l.StaggerX && l.IsShifted(y):
		across += 0.5
	}
	return float64(across * l.stepX), float64(down * l.stepY)
}

// CellRect returns the rectangle around a cell, in the entity's space.
func (m *Tilemap) CellRect(x, y int32) Rect {
	l := LatticeOf(m)
	left, top := l.Corner(x, y)
	return Rect{mgl32.Vec2{float32(left), float32(-top - l.Height)}, mgl32.Vec2{float32(left + l.Width), float32(-top)}}
}

// CellAt returns the cell that holds a point of the entity's space.
func (m *Tilemap) CellAt(p mgl32.Vec2) (x, y int32) {
	l := LatticeOf(m)
	px, py := float64(p[0]), -float64(p[1])
	switch l.Kind {
	case Orthogonal:
		return Floor32(px / l.Width), Floor32(py / l.Height)
	case Isometric:
		across, down := px/l.Width-0.5, py/l.Height
		return Floor32(down + across), Floor32(down - across)
	}
	nearest, column, row := math.Inf(1), Floor32(px/l.stepX), Floor32(py/l.stepY)
	for i := range int32(4) {
		cx, cy := column-i&1, row-i>>1
		left, top := l.Corner(cx, cy)
		if d := l.distanceFromCentre(px-left, py-top); d < nearest {
			nearest, x, y = d, cx, cy
		}
	}
	return x, y
}

// distanceFromCentre is 0 at the centre of a staggered cell and 1 on its outline, for a point measured from its corner.
func (l *Lattice) distanceFromCentre(x, y float64) float64 {
	across, along, side := math.Abs(x/l.Width-0.5), math.Abs(y/l.Height-0.5), float64(l.Side)/l.Height
	if l.StaggerX {
		across, along, side = along, across, float64(l.Side)/l.Width
	}
	return 2 * max(across, along+float64(across*(1-side)))
}

// Floor32 rounds down, to a number that can be added to another without overflow. NaN gives the least.
func Floor32(v float64) int32 {
	const limit = 1<<30 - 1
	if !(v > -limit) {
		return -limit
	}
	if v > limit {
		return limit
	}
	return int32(math.Floor(v))
}
