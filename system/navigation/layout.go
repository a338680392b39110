package navigation

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/navigation/internal/raster"
)

// These size the grid of a scene that has had no agent that walks, and so has no radius to go by.
const (
	// mostCellsWithoutAgents is the size up to which its grid is made finer than its tiles.
	mostCellsWithoutAgents = 1 << 20
	// cellsWithoutAgents is about how many cells the longer side of its grid has, if there is no tile either.
	cellsWithoutAgents = 128
)

// sourceSummary is what the grid's layout needs to know of the walls and terrain that a scene has now.
type sourceSummary struct {
	any       bool // there is at least one source
	bounds    spatial.Rect64
	irregular bool // some source is not made of whole square tiles that line up with corner and tile

	// A corner and the side of a tile, in the world, of the map with the smallest tiles. The side is 0 if there is no map.
	corner mgl32.Vec2
	tile   float32
}

// summarize returns the summary of some sources. The result does not depend on their order, which a restore changes.
func summarize(sources []*entitySource) (s sourceSummary) {
	var finest entity.ID
	for _, source := range sources {
		if !s.any {
			s.any, s.bounds = true, source.bounds
		}
		s.bounds, s.irregular = s.bounds.Union(source.bounds), s.irregular || len(source.outline.parts) > 0
		if source.tiles == nil {
			continue
		}
		corner, tile, whole := source.tiles.lattice()
		s.irregular = s.irregular || !whole || finest != 0 && (tile != s.tile || corner != s.corner)
		if finest == 0 || tile < s.tile || tile == s.tile && source.id < finest {
			finest, s.corner, s.tile = source.id, corner, tile
		}
	}
	return s
}

// extent is what the grid's layout remembers of a scene. It only ever grows, so that a door or an agent
// which comes and goes does not have the whole grid built again. It is saved.
type extent struct {
	HasBounds               bool
	Low, High               [2]float64 // of the walls and terrain
	Irregular               bool       // as in a sourceSummary
	LeastRadius, MostRadius float32    // of the agents that walk; 0 if there has been none
}

func (e *extent) bounds() spatial.Rect64 {
	return spatial.Rect64{Min: spatial.Vec64{X: e.Low[0], Y: e.Low[1]}, Max: spatial.Vec64{X: e.High[0], Y: e.High[1]}}
}

// including returns the extent grown to hold the sources of a summary.
func (e extent) including(s sourceSummary) extent {
	if !s.any {
		return e
	}
	bounds := s.bounds
	if old := e.bounds(); e.HasBounds && old.Contains(bounds) {
		bounds = old
	} else if e.HasBounds {
		bounds = old.Union(bounds)
		bounds.Min.X, bounds.Max.X = withRoom(old.Min.X, old.Max.X, bounds.Min.X, bounds.Max.X)
		bounds.Min.Y, bounds.Max.Y = withRoom(old.Min.Y, old.Max.Y, bounds.Min.Y, bounds.Max.Y)
	}
	e.HasBounds, e.Irregular = true, e.Irregular || s.irregular
	e.Low, e.High = [2]float64{bounds.Min.X + 0, bounds.Min.Y + 0}, [2]float64{bounds.Max.X + 0, bounds.Max.Y + 0} // adding 0 turns -0 into 0
	return e
}

// withRoom moves each end of an interval that has grown further out, by a quarter of the old length.
// Walls that have spread one way will probably go on, and each growth builds the whole grid again.
func withRoom(oldLow, oldHigh, low, high float64) (float64, float64) {
	room := float64((oldHigh - oldLow) / 4)
	if low < oldLow {
		low -= room
	}
	if high > oldHigh {
		high += room
	}
	return low, high
}

// includeAgents grows the extent to hold the radii of the valid agents that walk.
func (e *extent) includeAgents(agents []Agent) {
	for i := range agents {
		if a := &agents[i]; !between(a.Radius, e.LeastRadius, e.MostRadius) && !a.Flying && between(a.Radius, minRadius, MaxAgentRange) {
			e.LeastRadius, e.MostRadius = min(cmp.Or(e.LeastRadius, a.Radius), a.Radius), max(e.MostRadius, a.Radius)
		}
	}
}

// layoutFor places the grid of a scene whose game gives none. It has no cells if the scene has never had a wall or terrain.
func layoutFor(e extent, s sourceSummary, config Config) (raster.Layout, error) {
	if !e.HasBounds {
		return raster.Layout{}, nil
	}
	cell := float64(config.CellSize.Or(0))
	if cell == 0 {
		cell = cellSizeFor(e, s)
	}
	low, cells := gridBounds(e, s, cell)
	if !(max(cells.X, cells.Y) <= MaxGridSide && cells.X*cells.Y <= MaxGridCells) {
		return raster.Layout{}, fmt.Errorf("%w: the walls from %v to %v need a grid of %g by %g cells of size %g, and the most is %d a side and %d in all; bring the walls closer together, or set a larger Config.CellSize, which may close narrow gaps",
			ErrInvalid, e.Low, e.High, cells.X, cells.Y, cell, MaxGridSide, MaxGridCells)
	}
	return raster.Layout{X: low.Vec2()[0], Y: low.Vec2()[1], CellSize: float32(cell), Width: int(cells.X), Height: int(cells.Y), Ground: max(config.Ground, Open)}, nil
}

// cellSizeFor returns the cell size of a scene whose Config gives none. It starts from a tile's side, or with no tiles from a huge power of
// two, and halves that until it is no more than the least agent's radius. Whole square tiles are not divided.
//
// It never chooses a coarser grid to save memory, or to suit a wide agent, since that would silently close doorways. Those cases are errors.
func cellSizeFor(e extent, s sourceSummary) float64 {
	size := e.bounds().Size()
	cell, wanted := float64(s.tile), float64(e.LeastRadius)
	switch {
	case s.tile < MinCellSize:
		if cell = 0x1p40; wanted == 0 {
			wanted = max(size.X, size.Y) / cellsWithoutAgents
		}
	case !e.Irregular:
		return cell
	case wanted == 0:
		wanted = cell / 2
	}
	for ; cell > wanted && cell/2 >= MinCellSize; cell /= 2 {
		if _, cells := gridBounds(e, s, float64(cell/2)); e.LeastRadius == 0 && (cells.X*cells.Y > mostCellsWithoutAgents || max(cells.X, cells.Y) > MaxGridSide) {
			break
		}
	}
	return cell
}

// gridBounds returns the corner and the size in cells of a grid of whole blocks that has room for the widest agent to walk round everything.
func gridBounds(e extent, s sourceSummary, cell float64) (low, cells spatial.Vec64) {
	block, corner := float64(cell*raster.BlockSize), spatial.FromVec2(s.corner)
	area := e.bounds().Grow(float64(2*float64(e.MostRadius)) + float64(4*cell)).Translate(corner.Neg())
	first := spatial.Vec64{X: math.Floor(area.Min.X / block), Y: math.Floor(area.Min.Y / block)}
	end := spatial.Vec64{X: math.Ceil(area.Max.X / block), Y: math.Ceil(area.Max.Y / block)}
	return first.Mul(block).Add(corner), end.Sub(first).Mul(raster.BlockSize)
}
