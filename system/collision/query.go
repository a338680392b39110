package collision

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// Filter says which colliders a query may find. The zero value finds them all.
type Filter struct {
	// Mask holds the layers to look on. Set it with [Only], or leave it out for [AllLayers].
	Mask optional.Bits
	// Except is left out: usually the entity that asks.
	Except entity.ID
	// Solid leaves out sensors, and one-way colliders and tiles.
	Solid bool
}

func (f Filter) takes(id entity.ID, layer Layers, sensor bool) bool {
	return asMask(f.Mask)&layer != 0 && id != f.Except && (!f.Solid || !sensor)
}

// Hit is a place on a collider. Of several that are equally near, a query gives that of the least ID.
type Hit struct {
	ID entity.ID
	// Point is on its surface, and Normal points out of it there, with length 1. Both are in the world.
	Point, Normal mgl32.Vec2
	// Distance is how far away it is, or how far a cast went. It is 0 from inside the collider.
	Distance float32
}

// best keeps the least of some hits, in an order that has no ties, so that the order of the search does not show.
type best struct {
	value         float64
	id            entity.ID
	normal, point geom.Vec
}

func (b *best) offer(value float64, id entity.ID, normal, point geom.Vec) {
	if b.id == 0 || value <= b.value && cmp.Or(cmp.Compare(value, b.value), cmp.Compare(id, b.id),
		compareVecs(normal, b.normal), compareVecs(point, b.point)) < 0 {
		*b = best{value, id, normal, point}
	}
}

// compareVecs puts the higher first.
func compareVecs(a, b geom.Vec) int { return cmp.Or(cmp.Compare(b.Y, a.Y), cmp.Compare(a.X, b.X)) }

// limit is the greatest value that could still be the best.
func (b *best) limit(otherwise float64) float64 {
	if b.id == 0 {
		return otherwise
	}
	return b.value
}

// hit returns the best, whose distance is its value times a unit.
func (b *best) hit(unit float64) (Hit, bool) {
	return Hit{b.id, b.point.Narrow(), b.normal.Narrow(), float32(b.value*unit) + 0}, b.id != 0
}

// valid fails the game unless a query's numbers are in range, and otherwise brings the index up to date.
func (s *Space) valid(query string, numbers ...float32) bool {
	if !inRange(numbers...) {
		s.asker.Fail(fmt.Errorf("%s: %w: %v must be finite and within %g", query, ErrRange, slices.Clone(numbers), MaxCoordinate))
		return false
	}
	return s.ready()
}

// validShape is valid for a shape and its pose. It also reports false if the pose has collapsed.
func (s *Space) validShape(query string, shape *Shape, t transform.Transform2d) (geom.Pose, bool) {
	if err := shape.Validate(); err != nil {
		s.asker.Fail(fmt.Errorf("%s: %w", query, err))
		return geom.Pose{}, false
	}
	pose := poseOf(t)
	return widePose(&pose), s.valid(query, pose[:]...) && !widePose(&pose).Collapsed()
}

func poseOf(t transform.Transform2d) mgl32.Mat2x3 {
	x, y := t.DirectionToParent(mgl32.Vec2{1, 0}), t.DirectionToParent(mgl32.Vec2{0, 1})
	return mgl32.Mat2x3{x[0], x[1], y[0], y[1], t.Position[0], t.Position[1]}
}

// distinct sorts the IDs after the first n, and drops repeats.
func distinct(ids []entity.ID, n int) []entity.ID {
	slices.Sort(ids[n:])
	return ids[:n+len(slices.Compact(ids[n:]))]
}

// AtPoint appends the colliders that hold a point, edges included, in rising order.
func (s *Space) AtPoint(to []entity.ID, point mgl32.Vec2, f Filter) []entity.ID {
	if !s.valid("AtPoint", point[:]...) {
		return to
	}
	n, p := len(to), geom.Wide(point)
	s.find(geom.Around(p), geom.Vec{}, 0, f, func(part solid) float64 {
		if gap, _ := part.hull.Distance(p); gap <= 0 {
			to = append(to, part.owner.id)
		}
		return 0
	})
	return distinct(to, n)
}

// Overlapping appends the colliders that a shape would overlap if it had a pose in the world, in rising order.
func (s *Space) Overlapping(to []entity.ID, shape Shape, at transform.Transform2d, f Filter) []entity.ID {
	pose, ok := s.validShape("Overlapping", &shape, at)
	if !ok {
		return to
	}
	n := len(to)
	for i := range shape.count() {
		shape.place(&s.probe, i, pose)
		s.find(s.probe.Bounds(), geom.Vec{}, 0, f, func(part solid) float64 {
			if len(to) > n && to[len(to)-1] == part.owner.id {
				return 0
			}
			if _, _, ok := s.depth(part.hull, &s.probe); ok {
				to = append(to, part.owner.id)
			}
			return 0
		})
	}
	return distinct(to, n)
}

// Nearest returns the nearest place on any collider that is within a distance of a point. The distance may be infinite.
func (s *Space) Nearest(point mgl32.Vec2, within float32, f Filter) (Hit, bool) {
	if !s.valid("Nearest", point[0], point[1], min(within, MaxCoordinate/2)) {
		return Hit{}, false
	}
	var nearest best
	p, farthest := geom.Wide(point), min(float64(within), 8*MaxCoordinate)
	for reach, searched := 1.0, -1.0; searched < nearest.limit(farthest); reach *= 4 {
		searched = min(reach, nearest.limit(farthest))
		s.find(geom.Around(p).Grow(searched), geom.Vec{}, 0, f, func(part solid) float64 {
			if gap, out := part.hull.Distance(p); gap <= farthest {
				nearest.offer(max(gap, 0), part.owner.id, out, p.Sub(out.Mul(gap)))
			}
			return 0
		})
	}
	return nearest.hit(1)
}

// Raycast returns the first collider on the line from one point to another. A ray that
// grazes an edge hits it. One that starts inside a collider hits it at once,
// with the start as its Point and the shortest way out as its Normal.
func (s *Space) Raycast(from, to mgl32.Vec2, f Filter) (Hit, bool) {
	if !s.valid("Raycast", from[0], from[1], to[0], to[1]) {
		return Hit{}, false
	}
	var first best
	p, by := geom.Wide(from), geom.Wide(to).Sub(geom.Wide(from))
	s.find(geom.Around(p), by, 1, f, func(part solid) float64 {
		if t, normal, ok := part.hull.Ray(p, by, first.limit(1)); ok {
			first.offer(t, part.owner.id, normal, p.Add(by.Mul(t)))
		}
		return first.limit(1)
	})
	hit, ok := first.hit(by.Len())
	s.tell(Cast{from, to, hit})
	return hit, ok
}

// ShapeCast returns the first collider that a shape would run into as it moved from a pose in the world by an offset.
// Sliding along a surface, or away from it, is not a hit. Starting with an overlap is one, at once.
func (s *Space) ShapeCast(shape Shape, from transform.Transform2d, offset mgl32.Vec2, f Filter) (Hit, bool) {
	pose, ok := s.validShape("ShapeCast", &shape, from)
	if !ok || !s.valid("ShapeCast", offset[:]...) {
		return Hit{}, false
	}
	var first best
	by := geom.Wide(offset)
	for i := range shape.count() {
		shape.place(&s.probe, i, pose)
		bounds := s.probe.Bounds()
		s.find(bounds, by, first.limit(1), f, func(part solid) float64 {
			if t, normal, ok := s.castProbe(part.hull, bounds, by); ok && t <= first.limit(1) {
				first.offer(t, part.owner.id, normal, geom.Meeting(part.hull, &s.probe, by.Mul(t), normal))
			}
			return first.limit(1)
		})
	}
	hit, ok := first.hit(by.Len())
	s.tell(Cast{from.Position, from.Position.Add(offset), hit})
	return hit, ok
}
