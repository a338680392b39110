package collision

import (
	"cmp"
	"slices"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// tileSearch is a search of one map, in the map's own space.
type tileSearch struct {
	renderdata.Tilemap
	*detail
	owner *member
	hull  *geom.Hull
	pose  geom.Pose
	area  geom.Rect
	by    geom.Vec
	limit float64
}

func (s *Space) searchTiles(p int32, r geom.Rect, by geom.Vec, limit float64, visit func(solid) float64) float64 {
	slot := s.pieces[p].owner
	t := tileSearch{detail: &s.details[slot], owner: &s.members[slot], hull: &s.found, pose: widePose(&s.members[slot].pose), limit: limit}
	t.Tilemap, _ = s.tilemap.Value(t.owner.id)
	inverse := t.pose.Inverse()
	t.area, t.by = inverse.TurnRect(r.Add(t.pose.At.Neg())), inverse.Turn(by)
	bounds := s.pieces[p].core.Rect()
	t.area = t.area.Grow(bounds.Reach() * 0x1p-21) // cells are rounded to float32
	span := t.area.During(geom.Span{To: limit}, t.by, bounds)
	if span.Empty() {
		return limit
	}
	size := t.area.Size()
	stages := t.by.Len() * (span.To - span.From) / max(size.X, size.Y, 2*float64(min(t.CellSize[0], t.CellSize[1])))
	n := fmath.ToInt[int](min(stages, float64(renderdata.ChunkSize*len(t.Chunks)))) + 1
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
	nearLeft, nearTop, nearRight, nearBottom := left, top, right, bottom
	if t.overhang > 0 {
		left, top, right, bottom = t.cellsUnder(area.Grow(t.overhang))
	}
	chunkOf := func(cell int32) int32 { return cell &^ (renderdata.ChunkSize - 1) / renderdata.ChunkSize }
	for rest := t.Chunks; ; {
		rest = skipTo(rest, chunkOf(left), chunkOf(top))
		if len(rest) == 0 || rest[0].Y > chunkOf(bottom) {
			return
		}
		chunk := &rest[0]
		x0, y0 := chunk.X*renderdata.ChunkSize, chunk.Y*renderdata.ChunkSize
		switch {
		case chunk.X < chunkOf(left):
			rest = skipTo(rest[1:], chunkOf(left), chunk.Y)
			continue
		case chunk.X >= chunkOf(right):
			rest = skipTo(rest[1:], chunkOf(left), chunk.Y+1)
		default:
			rest = rest[1:]
		}
		for y := max(top, y0); y <= min(bottom, y0+renderdata.ChunkSize-1) && t.limit >= 0; y++ {
			for x := max(left, x0); x <= min(right, x0+renderdata.ChunkSize-1); x++ {
				c := chunk.Cells[(y-y0)*renderdata.ChunkSize+x-x0]
				if c == 0 {
					continue
				}
				if _, sticksOut := slices.BinarySearch(t.overhanging, c.Tile()); sticksOut {
					t.visitCell(x, y, c, t.overhang, visit)
				} else if nearLeft <= x && x <= nearRight && nearTop <= y && y <= nearBottom {
					t.visitCell(x, y, c, 0, visit)
				}
			}
		}
	}
}

func skipTo(chunks []renderdata.Chunk, x, y int32) []renderdata.Chunk {
	i, _ := slices.BinarySearchFunc(chunks, 0, func(c renderdata.Chunk, _ int) int {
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
	if t.Layout.Kind == renderdata.Orthogonal {
		return left, top, right, bottom
	}
	// The rectangles round these cells overlap, and the other two corners of the area may lie farther out.
	x1, y1 := t.CellAt(geom.Vec{X: area.Min.X, Y: area.Max.Y}.Narrow())
	x2, y2 := t.CellAt(geom.Vec{X: area.Max.X, Y: area.Min.Y}.Narrow())
	return min(left, x1) - 1, min(top, y1) - 1, max(right, x2) + 1, max(bottom, y2) + 1
}

func (t *tileSearch) visitCell(x, y int32, c renderdata.Cell, overhang float64, visit func(solid) float64) {
	_, tile := t.Lookup(c)
	if !blocks(tile) {
		return
	}
	cell := widenRect(t.CellRect(x, y))
	if t.area.During(geom.Span{To: t.limit}, t.by, cell.Grow(overhang)).Empty() {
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
func appendCell(to []geom.Vec, r geom.Rect, l renderdata.Layout) []geom.Vec {
	if l.Kind == renderdata.Orthogonal {
		return r.AppendCorners(to)
	}
	middle, half := r.Min.Add(r.Max).Mul(0.5), 0.0
	if l.Kind == renderdata.Hexagonal {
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
