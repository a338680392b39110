package tiled

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// figure is an object's shape round its entity, with Y up.
type figure struct {
	centre mgl32.Vec2 // from the object's position, before it is turned
	size   mgl32.Vec2
	points []mgl32.Vec2
	shape  collision.Shape
	exists bool // it has an extent, and so shape is valid
}

func figureOf(o *tmx.Object, on plane) (f figure) {
	project := func(v mgl32.Vec2) mgl32.Vec2 { return up(on.project(v)) }
	for _, p := range o.Points {
		f.points = append(f.points, project(p))
	}
	switch o.Shape {
	case tmx.Point:
	case tmx.Polyline:
		f.shape = collision.Polyline(f.points...)
	case tmx.Polygon:
		var err error
		if f.shape, err = collision.Outline(f.points...); err != nil && len(f.points) > 0 { // it has no one inside, but has its edges
			f.shape = collision.Polyline(append(slices.Clone(f.points), f.points[0])...)
		}
	default:
		f.centre, f.size = project(fmath.Mul2(o.Size, 0.5)), mgl32.Vec2{mgl32.Abs(o.Size[0]), mgl32.Abs(o.Size[1])}
		f.shape = boxed(o.Shape, f.size)
		if on != (plane{}) && f.shape.Validate() == nil {
			f.shape = collision.Shape{Points: mapped(corners(f.shape), project)}
			across := f.size[0] + f.size[1]
			f.size = mgl32.Vec2{on.project(mgl32.Vec2{across, 0})[0], across / 2}
		}
	}
	f.exists = f.shape.Validate() == nil
	return f
}

// boxed returns a shape that fills a box round the origin.
func boxed(shape tmx.ObjectShape, size mgl32.Vec2) collision.Shape {
	half, radius := fmath.Mul2(size, 0.5), float32(min(size[0], size[1])/2)
	switch {
	case radius == 0: // a line, or nothing
		return collision.Segment(half.Mul(-1), half)
	case shape == tmx.Rectangle:
		return collision.Box(size.Elem())
	case shape == tmx.Ellipse || size[0] == size[1]:
		return collision.Ellipse(size.Elem())
	}
	end := half.Sub(mgl32.Vec2{radius, radius})
	return collision.Capsule(end.Mul(-1), end, radius)
}

// corners returns a box, a polygon, a circle or a capsule as a polygon, which any linear map keeps convex.
func corners(s collision.Shape) []mgl32.Vec2 {
	if x, y := float32(s.Size[0]/2), float32(s.Size[1]/2); x != 0 {
		return []mgl32.Vec2{{-x, -y}, {x, -y}, {x, y}, {-x, y}}
	}
	if s.Radius == 0 {
		return s.Points
	}
	const sides = 32
	core, ring := s.Points, make([]mgl32.Vec2, sides)
	if len(core) == 0 {
		core = []mgl32.Vec2{{}}
	}
	for i := range ring {
		sin, cos := fmath.SincosDegrees(float32(i) * 360 / sides)
		out, from := mgl32.Vec2{cos, sin}, core[0]
		if last := core[len(core)-1]; fmath.Dot2(last, out) > fmath.Dot2(from, out) {
			from = last
		}
		ring[i] = from.Add(fmath.Mul2(out, s.Radius))
	}
	return ring
}

func mapped(points []mgl32.Vec2, f func(mgl32.Vec2) mgl32.Vec2) []mgl32.Vec2 {
	result := make([]mgl32.Vec2, len(points))
	for i, p := range points {
		result[i] = f(p)
	}
	return result
}

// tileShapes returns a tile's collision shapes, in convex parts.
func (b *builder) tileShapes(set *tmx.Tileset, t *tmx.Tile) []render.TileShape {
	shapes, known := b.shapes[t]
	if known || len(t.Shapes) == 0 {
		return shapes
	}
	on, origin := plane(set.IsometricCell), mgl32.Vec2{0, t.Size()[1]}
	if on != (plane{}) { // the top corner of a cell that stands at the tile's bottom left
		origin = mgl32.Vec2{float32(on[0] / 2), on[1]}
	}
	for _, o := range t.Shapes {
		f := figureOf(o, on)
		if !f.exists {
			continue
		}
		turn, at := transform.Degrees(-o.Degrees), origin.Add(up(on.project(o.Position)))
		for _, part := range collision.Group(f.shape).Parts {
			points := part.Points
			if part.Radius == 0 {
				points = corners(part)
			} else if len(points) == 0 {
				points = []mgl32.Vec2{{}}
			}
			points = mapped(points, func(p mgl32.Vec2) mgl32.Vec2 { return at.Add(turn.Apply(f.centre.Add(p))) })
			shapes = appendSound(shapes, render.TileShape{Points: points, Radius: part.Radius})
		}
	}
	b.shapes[t] = shapes
	return shapes
}

// appendSound appends a convex part that has been moved. If rounding has dented or flattened it, it is cut again or left out.
func appendSound(shapes []render.TileShape, s render.TileShape) []render.TileShape {
	if shapeOf(s).Validate() == nil {
		return append(shapes, s)
	}
	cut, _ := collision.Outline(s.Points...)
	for _, part := range cut.Parts {
		shapes = append(shapes, render.TileShape{Points: part.Points})
	}
	return shapes
}

func shapeOf(s render.TileShape) collision.Shape {
	if len(s.Points) == 1 {
		return collision.Circle(s.Radius).At(s.Points[0].Elem())
	}
	return collision.Shape{Points: s.Points, Radius: s.Radius}
}

// stretched returns a tile's shapes about its centre, scaled along each axis, and whether there are any.
func stretched(shapes []render.TileShape, centre, by mgl32.Vec2) (collision.Shape, bool) {
	var moved []render.TileShape
	for _, s := range shapes {
		if whole := shapeOf(s); s.Radius > 0 && mgl32.Abs(by[0]) != mgl32.Abs(by[1]) {
			s = render.TileShape{Points: mapped(corners(whole), whole.Offset.Add)}
		}
		points := mapped(s.Points, func(p mgl32.Vec2) mgl32.Vec2 { return times(p.Sub(centre), by) })
		moved = appendSound(moved, render.TileShape{Points: points, Radius: s.Radius * mgl32.Abs(by[0])})
	}
	var group collision.Shape
	for _, s := range moved {
		group.Parts = append(group.Parts, shapeOf(s))
	}
	return group, len(moved) > 0
}

func times(a, b mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{float32(a[0] * b[0]), float32(a[1] * b[1])} }
