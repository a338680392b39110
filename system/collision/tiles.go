package collision

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/render"
)

func blocks(t *render.Tile) bool { return t != nil && (t.Solid || t.OneWay || len(t.Shapes) > 0) }

func shapeOfTile(t *render.TileShape) Shape {
	if len(t.Points) == 1 {
		return Shape{Offset: t.Points[0], Radius: t.Radius}
	}
	return Shape{Points: t.Points, Radius: t.Radius}
}

func widenRect(r render.Rect) geom.Rect {
	return geom.Rect{Min: geom.Wide(r.Min), Max: geom.Wide(r.Max)}
}

func placement(m *render.Tilemap, x, y int32, c render.Cell) geom.Pose {
	a := m.Placement(x, y, c)
	return widePose(&mgl32.Mat2x3{a.AX, a.AY, a.BX, a.BY, a.X, a.Y})
}

// retile checks a member's tile map and gives it one piece, round all its
// chunks. The tiles themselves are read from the component by each search.
func (s *Space) retile(slot int32, c *Collider) error {
	s.dropPieces(slot)
	s.members[slot].traits = traitsOf(c)
	m, _ := s.tilemap.Value(s.members[slot].id)
	if !c.Shape.isZero() {
		return fmt.Errorf("%w: the collider of a tile map takes its shape from the tiles", ErrShape)
	}
	overhang, blocking, err := s.surveyTiles(&m)
	if err != nil || !blocking || len(m.Chunks) == 0 {
		return err
	}
	var bounds geom.Rect
	for i, chunk := range m.Chunks {
		if len(chunk.Cells) != render.ChunkSize*render.ChunkSize {
			return fmt.Errorf("%w: chunk %d of the tile map has %d cells", ErrShape, i, len(chunk.Cells))
		}
		for corner := range int32(4) {
			cell := widenRect(m.CellRect((chunk.X+corner&1)*render.ChunkSize-corner&1, (chunk.Y+corner>>1)*render.ChunkSize-corner>>1))
			if i == 0 && corner == 0 {
				bounds = cell
			}
			bounds = bounds.Union(cell)
		}
	}
	s.details[slot].overhang = overhang
	s.addPiece(slot, 0, bounds.Grow(overhang+float64(max(m.CellSize[0], m.CellSize[1]))), 0) // staggered rows stick out
	return nil
}

// surveyTiles returns how far the tiles' shapes reach outside their cells, and whether any tile is an obstacle.
func (s *Space) surveyTiles(m *render.Tilemap) (overhang float64, blocking bool, err error) {
	flips := []render.Cell{0, render.FlipDiagonal, render.Turn120, render.FlipDiagonal | render.Turn120}
	if m.Layout.Kind != render.Hexagonal {
		flips = flips[:2]
	}
	cell := widenRect(m.CellRect(0, 0))
	for _, set := range m.Tilesets {
		for i := range set.Tiles {
			tile := &set.Tiles[i]
			if blocking = blocking || blocks(tile); blocking && (!inRange(m.CellSize[:]...) || min(m.CellSize[0], m.CellSize[1]) <= 0) {
				return 0, false, fmt.Errorf("%w: the tile map's cell size %v must be finite and above 0", ErrShape, m.CellSize)
			}
			number := render.Cell(max(set.First, 1) + tile.ID)
			for j := range tile.Shapes {
				shape := shapeOfTile(&tile.Shapes[j])
				if err := shape.Validate(); err != nil {
					return 0, false, fmt.Errorf("tile %d, shape %d: %w", number, j, err)
				}
				for _, flip := range flips {
					for _, mirror := range [...]render.Cell{0, render.FlipX, render.FlipY, render.FlipX | render.FlipY} {
						shape.place(&s.found, 0, placement(m, 0, 0, number|flip|mirror))
						b := s.found.Bounds()
						overhang = max(overhang, cell.Min.X-b.Min.X, cell.Min.Y-b.Min.Y, b.Max.X-cell.Max.X, b.Max.Y-cell.Max.Y)
					}
				}
			}
		}
	}
	return overhang, blocking, nil
}

// tileSearch is a search of one map, in the map's own space.
type tileSearch struct {
	render.Tilemap
	owner *member
	hull  *geom.Hull
	pose  geom.Pose
	area  geom.Rect
	by    geom.Vec
	limit float64
}

func (s *Space) searchTiles(p int32, r geom.Rect, by geom.Vec, limit float64, visit func(solid) float64) float64 {
	slot := s.pieces[p].owner
	t := tileSearch{owner: &s.members[slot], hull: &s.found, pose: widePose(&s.members[slot].pose), limit: limit}
	t.Tilemap, _ = s.tilemap.Value(t.owner.id)
	inverse := t.pose.Inverse()
	t.area, t.by = inverse.TurnRect(r.Add(t.pose.At.Neg())).Grow(s.details[slot].overhang), inverse.Turn(by)
	bounds := s.pieces[p].core.Rect()
	t.area = t.area.Grow(bounds.Reach() * 0x1p-21) // cells are rounded to float32
	span := t.area.During(geom.Span{To: limit}, t.by, bounds)
	if span.Empty() {
		return limit
	}
	size := t.area.Size()
	stages := t.by.Len() * (span.To - span.From) / max(size.X, size.Y, 2*float64(min(t.CellSize[0], t.CellSize[1])))
	n := int(min(stages, float64(render.ChunkSize*len(t.Chunks)))) + 1
	for i := range n {
		from, area := t.area.Stage(span, t.by, i, n)
		if from > t.limit {
			break
		}
		t.scan(area, visit)
	}
	return t.limit
}

// scan visits the tiles in an area, and skips the chunks that do not exist.
func (t *tileSearch) scan(area geom.Rect, visit func(solid) float64) {
	left, top, right, bottom := t.cellsUnder(area)
	chunkOf := func(cell int32) int32 { return cell &^ (render.ChunkSize - 1) / render.ChunkSize }
	for rest := t.Chunks; ; {
		rest = skipTo(rest, chunkOf(left), chunkOf(top))
		if len(rest) == 0 || rest[0].Y > chunkOf(bottom) {
			return
		}
		chunk := &rest[0]
		x0, y0 := chunk.X*render.ChunkSize, chunk.Y*render.ChunkSize
		switch {
		case chunk.X < chunkOf(left):
			rest = skipTo(rest[1:], chunkOf(left), chunk.Y)
			continue
		case chunk.X >= chunkOf(right):
			rest = skipTo(rest[1:], chunkOf(left), chunk.Y+1)
		default:
			rest = rest[1:]
		}
		for y := max(top, y0); y <= min(bottom, y0+render.ChunkSize-1) && t.limit >= 0; y++ {
			for x := max(left, x0); x <= min(right, x0+render.ChunkSize-1); x++ {
				if c := chunk.Cells[(y-y0)*render.ChunkSize+x-x0]; c != 0 {
					t.visitCell(x, y, c, visit)
				}
			}
		}
	}
}

func skipTo(chunks []render.Chunk, x, y int32) []render.Chunk {
	i, _ := slices.BinarySearchFunc(chunks, 0, func(c render.Chunk, _ int) int {
		if c.Y != y {
			return cmp.Compare(c.Y, y)
		}
		return cmp.Compare(c.X, x)
	})
	return chunks[i:]
}

func (t *tileSearch) cellsUnder(area geom.Rect) (left, top, right, bottom int32) {
	left, bottom = t.CellAt(area.Min.Narrow())
	right, top = t.CellAt(area.Max.Narrow())
	if t.Layout.Kind == render.Orthogonal {
		return left, top, right, bottom
	}
	// The rectangles round these cells overlap, and the other two corners of the area may lie farther out.
	x1, y1 := t.CellAt(geom.Vec{X: area.Min.X, Y: area.Max.Y}.Narrow())
	x2, y2 := t.CellAt(geom.Vec{X: area.Max.X, Y: area.Min.Y}.Narrow())
	return min(left, x1) - 1, min(top, y1) - 1, max(right, x2) + 1, max(bottom, y2) + 1
}

func (t *tileSearch) visitCell(x, y int32, c render.Cell, visit func(solid) float64) {
	_, tile := t.Lookup(c)
	if !blocks(tile) {
		return
	}
	cell := widenRect(t.CellRect(x, y))
	if t.area.During(geom.Span{To: t.limit}, t.by, cell).Empty() {
		return
	}
	found := solid{t.hull, t.owner, tile.OneWay || t.owner.oneWay}
	if len(tile.Shapes) == 0 {
		var room [6]geom.Vec
		t.hull.Place(appendCell(room[:0], cell, t.Layout), 0, t.pose)
		t.limit = visit(found)
		return
	}
	pose := t.pose.Times(placement(&t.Tilemap, x, y, c))
	for i := 0; i < len(tile.Shapes) && t.limit >= 0; i++ {
		shape := shapeOfTile(&tile.Shapes[i])
		shape.place(t.hull, 0, pose)
		t.limit = visit(found)
	}
}

// appendCell appends the outline of a cell: a rectangle, a hexagon, or a diamond, which is a hexagon with no sides.
func appendCell(to []geom.Vec, r geom.Rect, l render.Layout) []geom.Vec {
	if l.Kind == render.Orthogonal {
		return r.AppendCorners(to)
	}
	middle, half := r.Min.Add(r.Max).Mul(0.5), 0.0
	if l.Kind == render.Hexagonal {
		half = float64(float64(l.Side) / 2)
	}
	if l.StaggerX {
		a, b := middle.X-half, middle.X+half
		return append(to, geom.Vec{X: r.Min.X, Y: middle.Y}, geom.Vec{X: a, Y: r.Min.Y}, geom.Vec{X: b, Y: r.Min.Y},
			geom.Vec{X: r.Max.X, Y: middle.Y}, geom.Vec{X: b, Y: r.Max.Y}, geom.Vec{X: a, Y: r.Max.Y})
	}
	a, b := middle.Y-half, middle.Y+half
	return append(to, geom.Vec{X: middle.X, Y: r.Min.Y}, geom.Vec{X: r.Max.X, Y: a}, geom.Vec{X: r.Max.X, Y: b},
		geom.Vec{X: middle.X, Y: r.Max.Y}, geom.Vec{X: r.Min.X, Y: b}, geom.Vec{X: r.Min.X, Y: a})
}
