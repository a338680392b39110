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

// outline is an object's geometry in its entity's space: around the origin, with Y up.
type outline struct {
	centre   mgl32.Vec2   // the entity's offset from the object's position, before the object's rotation
	size     mgl32.Vec2   // of its bounding box; zero for a point, a polygon or a polyline
	points   []mgl32.Vec2 // of a polygon or a polyline
	shape    collision.Shape
	hasShape bool // shape is valid; a point or an empty box has none
}

// outlineOf converts an object's geometry. On an isometric grid a box, an ellipse or a capsule is skewed into a polygon.
func outlineOf(o *tmx.Object, iso isoProjection) (out outline) {
	project := func(v mgl32.Vec2) mgl32.Vec2 { return flipY(iso.project(v)) }
	out.points = mapSlice(o.Points, project)
	switch o.Shape {
	case tmx.Point:
	case tmx.Polyline:
		out.shape = collision.Polyline(out.points...)
	case tmx.Polygon:
		var err error
		if out.shape, err = collision.Outline(out.points...); err != nil && len(out.points) > 0 { // it crosses itself or has no area, so only its edges collide
			out.shape = collision.Polyline(append(slices.Clone(out.points), out.points[0])...)
		}
	default:
		out.centre, out.size = project(fmath.Mul2(o.Size, 0.5)), mgl32.Vec2{mgl32.Abs(o.Size[0]), mgl32.Abs(o.Size[1])}
		out.shape = shapeInBox(o.Shape, out.size)
		if iso != (isoProjection{}) && out.shape.Validate() == nil {
			out.shape = collision.Shape{Points: mapSlice(toPolygon(out.shape), project)}
			across := out.size[0] + out.size[1]
			out.size = mgl32.Vec2{iso.project(mgl32.Vec2{across, 0})[0], across / 2}
		}
	}
	out.hasShape = out.shape.Validate() == nil
	return out
}

// shapeInBox returns the rectangle, ellipse or capsule that fills a box centred on the origin.
func shapeInBox(shape tmx.ObjectShape, size mgl32.Vec2) collision.Shape {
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

// toPolygon returns the corners of a box or a polygon, or of a polygon that approximates a circle or a capsule.
// Unlike a round shape, a convex polygon can be skewed or scaled unevenly.
func toPolygon(s collision.Shape) []mgl32.Vec2 {
	if x, y := float32(s.Size[0]/2), float32(s.Size[1]/2); x != 0 {
		return []mgl32.Vec2{{-x, -y}, {x, -y}, {x, y}, {-x, y}}
	}
	if s.Radius == 0 {
		return s.Points
	}
	const sides = 32
	core, ring := s.Points, make([]mgl32.Vec2, sides) // core is a capsule's segment, or a circle's centre
	if len(core) == 0 {
		core = []mgl32.Vec2{{}}
	}
	for i := range ring {
		sin, cos := fmath.SincosDegrees(float32(i) * 360 / sides)
		out, from := mgl32.Vec2{cos, sin}, core[0] // from becomes the end of the core that lies furthest in the direction out
		if last := core[len(core)-1]; fmath.Dot2(last, out) > fmath.Dot2(from, out) {
			from = last
		}
		ring[i] = from.Add(fmath.Mul2(out, s.Radius))
	}
	return ring
}

// mapSlice returns the result of f for each item, or nil if there are no items.
func mapSlice[From, To any](items []From, f func(From) To) []To {
	results := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		results = append(results, f(item))
	}
	return results
}

// convexShapes returns a tile's collision shapes as convex parts, measured from the tile's bottom left corner with Y up.
func convexShapes(t *tmx.Tile) (shapes []render.TileShape) {
	iso, origin := isoProjection(t.Set.IsometricCell), mgl32.Vec2{0, t.Size()[1]}
	if iso != (isoProjection{}) { // the top corner of a cell that stands at the tile's bottom left
		origin = mgl32.Vec2{float32(iso[0] / 2), iso[1]}
	}
	for _, o := range t.Shapes {
		out := outlineOf(o, iso)
		if !out.hasShape {
			continue
		}
		turn, at := transform.Degrees(-o.Degrees), origin.Add(flipY(iso.project(o.Position)))
		for _, part := range collision.Group(out.shape).Parts {
			points := part.Points
			if part.Radius == 0 {
				points = toPolygon(part)
			} else if len(points) == 0 {
				points = []mgl32.Vec2{{}}
			}
			points = mapSlice(points, func(p mgl32.Vec2) mgl32.Vec2 { return at.Add(turn.Apply(out.centre.Add(p))) })
			shapes = appendValid(shapes, render.TileShape{Points: points, Radius: part.Radius})
		}
	}
	return shapes
}

// appendValid appends a convex part that has been transformed. If rounding
// has made it concave it is split into convex parts, and if flat it is dropped.
func appendValid(shapes []render.TileShape, s render.TileShape) []render.TileShape {
	if shapeOf(s).Validate() == nil {
		return append(shapes, s)
	}
	split, _ := collision.Outline(s.Points...)
	return append(shapes, mapSlice(split.Parts, func(part collision.Shape) render.TileShape { return render.TileShape{Points: part.Points} })...)
}

// shapeOf converts a tile's shape to a collider's. One point with a radius is a circle.
func shapeOf(s render.TileShape) collision.Shape {
	if len(s.Points) == 1 {
		return collision.Circle(s.Radius).At(s.Points[0].Elem())
	}
	return collision.Shape{Points: s.Points, Radius: s.Radius}
}

// scaledShapes returns a tile's shapes as one group, moved so that centre is the origin and then scaled.
// It also reports whether the group has any part, since scaling may flatten them all.
func scaledShapes(shapes []render.TileShape, centre, scale mgl32.Vec2) (collision.Shape, bool) {
	var moved []render.TileShape
	for _, s := range shapes {
		if whole := shapeOf(s); s.Radius > 0 && mgl32.Abs(scale[0]) != mgl32.Abs(scale[1]) { // a round shape cannot be stretched
			s = render.TileShape{Points: mapSlice(toPolygon(whole), whole.Offset.Add)}
		}
		points := mapSlice(s.Points, func(p mgl32.Vec2) mgl32.Vec2 { return mulElem(p.Sub(centre), scale) })
		moved = appendValid(moved, render.TileShape{Points: points, Radius: s.Radius * mgl32.Abs(scale[0])})
	}
	return collision.Shape{Parts: mapSlice(moved, shapeOf)}, len(moved) > 0
}

func mulElem(a, b mgl32.Vec2) mgl32.Vec2 {
	return mgl32.Vec2{float32(a[0] * b[0]), float32(a[1] * b[1])}
}
