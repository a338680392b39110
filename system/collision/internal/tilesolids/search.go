package tilesolids

import (
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/transform/fmath"
)

// Search finds the solids of one tile map that a moving box may touch. A solid is one convex collision shape of a tile,
// or the whole cell if the tile collides and has no shapes. Set the exported fields, and call Run.
//
// Times are those of a [spatial.Sweep]: at time t, the box has moved by t times the sweep's displacement.
type Search struct {
	Map         renderdata.Tilemap
	Overhang    *Overhang         // which tiles have shapes that stick out of their cells, and how far
	LocalBounds spatial.Rect64    // the AABB of all the solids, in the map's space, from [Bounds]
	Pose        narrowphase.Pose  // from the map's space to the world; not singular
	Hull        *narrowphase.Hull // output: before each visit, Run overwrites it with that solid's shape in the world

	local spatial.Sweep // the moving box, in the map's space
	limit float64       // the time at which the sweep ends
}

// Visitor is called for each solid that a [Search] finds, and reads the solid from Search.Hull. It returns the sweep's new
// end time, so that a search for the first hit can skip whatever lies beyond a hit. A negative time stops the search.
type Visitor func(oneWay bool) (limit float64)

// Run visits the solids that a box may touch as it moves, in the world, by up to limit times the sweep's displacement.
// It returns the limit that the last visit returned, or the given one if there was no visit.
// A solid may be visited more than once, unless the displacement is zero.
func (s *Search) Run(sweep spatial.Sweep, limit float64, visit Visitor) float64 {
	s.local, s.limit = spatial.Sweep{Box: sweep.Box.Translate(s.Pose.Origin.Neg()), By: sweep.By}, limit
	if s.Pose.X != (spatial.Vec64{X: 1}) || s.Pose.Y != (spatial.Vec64{Y: 1}) { // most maps are neither rotated nor scaled
		inverse := s.Pose.Inverse()
		s.local = spatial.Sweep{Box: inverse.VectorBounds(s.local.Box), By: inverse.Vector(sweep.By)}
	}
	s.local.Box = s.local.Box.Grow(roundingMargin(s.LocalBounds))
	if sweep.By.IsZero() {
		if limit >= 0 && s.local.Box.Overlaps(s.LocalBounds) {
			s.scanArea(s.local.Box, visit)
		}
		return s.limit
	}
	times := s.local.OverlapTimes(s.LocalBounds, limit)
	if times.Empty() {
		return limit
	}
	// The AABB of a long diagonal sweep covers many cells that the box never touches, so the sweep is scanned in substeps.
	// A substep is at most two cells long, or the box's longer side if that is more, since shorter ones would mostly rescan
	// the same cells. The number of chunks caps the count, which keeps a long sweep across a sparse map cheap.
	size, cellSize := s.local.Box.Size(), float64(min(s.Map.CellSize[0], s.Map.CellSize[1]))
	wanted := s.local.By.Len() * (times.To - times.From) / max(size.X, size.Y, 2*cellSize)
	steps := fmath.ToInt[int](min(wanted, float64(renderdata.ChunkSize*len(s.Map.Chunks)))) + 1
	for step := range steps {
		start, area := s.local.Substep(times, step, steps)
		if start > s.limit {
			break
		}
		s.scanArea(area, visit)
	}
	return s.limit
}

// roundingMargin covers the rounding to float32 of the cells and the shapes within some bounds.
func roundingMargin(bounds spatial.Rect64) float64 {
	return float64(bounds.MaxAbsCoordinate() * 0x1p-21)
}

// cellRange is a rectangle of cells, edges included. Y runs down.
type cellRange struct{ left, top, right, bottom int32 }

func (r cellRange) contains(x, y int32) bool {
	return r.left <= x && x <= r.right && r.top <= y && y <= r.bottom
}

// cellsUnder returns a range that has every cell which overlaps an area of the map's space.
func (s *Search) cellsUnder(area spatial.Rect64) cellRange {
	if s.Map.Layout.Kind == renderdata.Orthogonal { // this is what CellAt gives, without its cost of building a lattice in each call
		cell := func(at, size float32) int32 { return renderdata.Floor32(float64(at) / float64(size)) }
		low, high, size := area.Min.Vec2(), area.Max.Vec2(), s.Map.CellSize
		return cellRange{cell(low[0], size[0]), cell(-high[1], size[1]), cell(high[0], size[0]), cell(-low[1], size[1])}
	}
	left, bottom := s.Map.CellAt(area.Min.Vec2())
	right, top := s.Map.CellAt(area.Max.Vec2())
	// In the other layouts the cells' AABBs overlap, and the area's other two corners may be in cells farther out.
	x1, y1 := s.Map.CellAt(spatial.Vec64{X: area.Min.X, Y: area.Max.Y}.Vec2())
	x2, y2 := s.Map.CellAt(spatial.Vec64{X: area.Max.X, Y: area.Min.Y}.Vec2())
	return cellRange{min(left, x1) - 1, min(top, y1) - 1, max(right, x2) + 1, max(bottom, y2) + 1}
}

// scanArea visits the solids in an area of the map's space. It skips the chunks that do not exist, so a vast area is cheap.
func (s *Search) scanArea(area spatial.Rect64, visit Visitor) {
	under := s.cellsUnder(area)
	around := under // the cells from which an overhanging tile can reach the area
	if s.Overhang.distance > 0 {
		around = s.cellsUnder(area.Grow(s.Overhang.distance))
	}
	// The chunks are sorted by row and then by column, so a binary search skips those that are left or right of the area.
	left, top, right, bottom := chunkOf(around.left), chunkOf(around.top), chunkOf(around.right), chunkOf(around.bottom)
	for rest := chunksFrom(s.Map.Chunks, left, top); len(rest) > 0 && rest[0].Y <= bottom; {
		chunk := &rest[0]
		if chunk.X == right && chunk.Y == bottom { // the area's last chunk, and usually its only one
			s.scanChunk(chunk, under, around, visit)
			return
		}
		switch {
		case chunk.X < left:
			rest = chunksFrom(rest[1:], left, chunk.Y)
			continue
		case chunk.X >= right:
			rest = chunksFrom(rest[1:], left, chunk.Y+1)
		default:
			rest = rest[1:]
		}
		s.scanChunk(chunk, under, around, visit)
	}
}

// chunkOf returns the chunk coordinate of a cell coordinate, rounding down.
func chunkOf(cell int32) int32 { return cell &^ (renderdata.ChunkSize - 1) / renderdata.ChunkSize }

// chunksFrom drops the chunks that come before (x, y), in their order of rows and then columns.
func chunksFrom(chunks []renderdata.Chunk, x, y int32) []renderdata.Chunk {
	i, _ := renderdata.FindChunk(chunks, x, y)
	return chunks[i:]
}

// scanChunk visits a chunk's tiles in the range under, which covers the searched area. In the wider range
// around, it visits only the tiles whose shapes stick out of their cells.
func (s *Search) scanChunk(chunk *renderdata.Chunk, under, around cellRange, visit Visitor) {
	const size = renderdata.ChunkSize
	x0, y0 := chunk.X*size, chunk.Y*size
	for y := max(around.top, y0); y <= min(around.bottom, y0+size-1) && s.limit >= 0; y++ {
		for x := max(around.left, x0); x <= min(around.right, x0+size-1); x++ {
			c := chunk.Cells[(y-y0)*size+x-x0]
			if c == 0 {
				continue
			}
			if s.Overhang.distance > 0 && s.Overhang.includes(c) {
				s.visitCell(x, y, c, s.Overhang.distance, visit)
			} else if under.contains(x, y) {
				s.visitCell(x, y, c, 0, visit)
			}
		}
	}
}

// visitCell visits the shapes of the tile in a cell or, if the tile collides and has none, the cell's own outline.
// Overhang is how far the tile's shapes may stick out of the cell, in the map's space.
func (s *Search) visitCell(x, y int32, c renderdata.Cell, overhang float64, visit Visitor) {
	_, tile := s.Map.Lookup(c)
	if !Collides(tile) {
		return
	}
	cell := cellRect(&s.Map, x, y)
	if !s.local.Hits(cell.Grow(overhang), s.limit) {
		return
	}
	if len(tile.Shapes) == 0 {
		if s.Map.Layout.Kind == renderdata.Orthogonal {
			s.Hull.SetRect(cell, &s.Pose)
		} else {
			var buffer [6]spatial.Vec64
			s.Hull.SetPolygon(appendCellOutline(buffer[:0], cell, s.Map.Layout), &s.Pose)
		}
		s.limit = visit(tile.OneWay)
		return
	}
	pose := s.Pose.Mul(tilePose(&s.Map, x, y, c))
	for i := 0; i < len(tile.Shapes) && s.limit >= 0; i++ {
		setHull(s.Hull, &tile.Shapes[i], pose)
		s.limit = visit(tile.OneWay)
	}
}

// appendCellOutline appends the corners of a cell whose AABB is r: a hexagon,
// or a diamond, which is a hexagon whose two straight sides have no length.
func appendCellOutline(to []spatial.Vec64, r spatial.Rect64, l renderdata.Layout) []spatial.Vec64 {
	middle, halfSide := r.Min.Add(r.Max).Mul(0.5), 0.0
	if l.Kind == renderdata.Hexagonal {
		halfSide = float64(float64(l.Side) / 2)
	}
	at := func(x, y float64) spatial.Vec64 { return spatial.Vec64{X: x, Y: y} }
	if l.StaggerX {
		a, b := middle.X-halfSide, middle.X+halfSide
		return append(to, at(r.Min.X, middle.Y), at(a, r.Min.Y), at(b, r.Min.Y), at(r.Max.X, middle.Y), at(b, r.Max.Y), at(a, r.Max.Y))
	}
	a, b := middle.Y-halfSide, middle.Y+halfSide
	return append(to, at(middle.X, r.Min.Y), at(r.Max.X, a), at(r.Max.X, b), at(middle.X, r.Max.Y), at(r.Min.X, b), at(r.Min.X, a))
}
