package collision

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// The queries here ask the broad phase for candidates with a sweep, which is an AABB and a displacement (zero for an area query),
// and then test each convex part of those colliders exactly. A time is a fraction of the displacement. A visitor of parts
// returns the time up to which the search goes on, so an area query returns 0 and a cast returns its best hit so far.

// ErrNoSystem means that a scene without the collision system was queried.
var ErrNoSystem = errors.New("the scene has no collision system")

// Space answers questions about one scene's colliders.
//
// A query sees each collider where its GlobalTransform puts it: where it was
// when the tick began, until the Propagate phase. During a tick,
// the first query of a handler fixes what the rest of them see, except that a
// removed entity is never found. A bad argument fails the game.
// Queries allocate nothing, and must not be made inside Cache.Parallel.
type Space struct {
	caller *system.Context // the first system to ask for the space; a bad query fails the game in its name

	// These are nil until the collision system is set up.
	sync      *colliderSync
	colliders *colliderSet
	tracker   *contactTracker
	bodies    *system.Cache[movingBodies]
	index3d   *index3d

	nearestReach float64 // half the side of the first square that Nearest searches; it changes only how long that takes

	watchers    []func(Cast)
	overlapTest              // scratch; its probe is the shape of a query
	points      []mgl32.Vec2 // scratch for Parts
}

// SpaceOf returns the space of a system's scene, which is good for as long as
// the scene. The collision system may be added later, but before the first query.
func SpaceOf(c *system.Context) *Space {
	s := system.Transient[Space](c)
	if s.caller == nil {
		s.caller = c
	}
	return s
}

// beginQuery brings the colliders up to date, once in each handler. It fails the game
// and reports false if one of the query's numbers is out of range, or if the scene has no collision system.
func (s *Space) beginQuery(name string, numbers ...float32) bool {
	if !inRange(numbers...) {
		s.caller.Fail(fmt.Errorf("%s: %w: %v must be finite and within %g", name, ErrRange, slices.Clone(numbers), MaxCoordinate))
		return false
	}
	if s.sync == nil {
		s.caller.Fail(ErrNoSystem)
		return false
	}
	if handler := intrinsic.HandlerSerial(s.sync.c); handler == 0 || handler != s.sync.refreshedIn {
		s.sync.refresh()
	}
	return true
}

// beginShapeQuery is beginQuery for a shape and its transform. It also reports false, without failing, if the transform has a scale of 0.
func (s *Space) beginShapeQuery(name string, shape *Shape, t transform.Transform2d) (narrowphase.Pose, bool) {
	if err := shape.Validate(); err != nil {
		s.caller.Fail(fmt.Errorf("%s: %w", name, err))
		return narrowphase.Pose{}, false
	}
	matrix := matrixOfLocal(t)
	pose := narrowphase.PoseOf(&matrix)
	return pose, s.beginQuery(name, matrix[:]...) && pose.Determinant() != 0
}

// search is [colliderSet.search] through a query's filter.
func (s *Space) search(sweep spatial.Sweep, limit float64, f Filter, visit partVisitor) {
	s.searchWhere(sweep, limit, f, func(int32) bool { return true }, visit)
}

// searchWhere is search among the proxies (the broad phase's AABBs) for which wanted returns true.
func (s *Space) searchWhere(sweep spatial.Sweep, limit float64, f Filter, wanted func(proxy int32) bool, visit partVisitor) {
	accept := func(proxy int32) bool {
		c := s.colliders.OwnerOf(proxy)
		return wanted(proxy) && f.accepts(c.ID, Layers(c.Layer), c.Sensor)
	}
	layers := uint32(asMask(f.Mask))
	if f.Solid {
		layers &= s.colliders.solidLayers
	}
	s.colliders.search(sweep, limit, layers, accept, func(part convexPart) float64 {
		if !f.Solid || !part.oneWay {
			limit = visit(part)
		}
		return limit
	})
}

// Filter says which colliders a query may find. The zero value finds them all.
type Filter struct {
	// Mask holds the layers to look on. Set it with [Only], or leave it out for [AllLayers].
	Mask optional.Bits
	// Except is left out: usually the entity that asks.
	Except entity.ID
	// Solid leaves out sensors, and one-way colliders and tiles.
	Solid bool
}

func (f Filter) accepts(id entity.ID, layer Layers, sensor bool) bool {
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

// hitOf returns a query's result, whose distance is the best hit's score times unit: the cast's
// length if the score is a time of impact, 1 if it is a distance, and -1 if it is minus a depth.
func hitOf(best *narrowphase.BestHit, unit float64) (Hit, bool) {
	return Hit{best.ID, best.Point.Vec2(), best.Normal.Vec2(), float32(best.Score*unit) + 0}, best.Found() // adding 0 turns -0 into 0
}

// sortUnique sorts the IDs after the first n, and drops the repeats among them.
func sortUnique(ids []entity.ID, n int) []entity.ID {
	slices.Sort(ids[n:])
	return ids[:n+len(slices.Compact(ids[n:]))]
}

// AtPoint appends the colliders that hold a point, edges included, in rising order.
func (s *Space) AtPoint(to []entity.ID, point mgl32.Vec2, f Filter) []entity.ID {
	if !s.beginQuery("AtPoint", point[:]...) {
		return to
	}
	n, p := len(to), spatial.FromVec2(point)
	s.search(spatial.Sweep{Box: spatial.PointRect(p)}, 0, f, func(part convexPart) float64 {
		if distance, _ := part.hull.SignedDistance(p); distance <= 0 {
			to = append(to, part.owner.ID)
		}
		return 0
	})
	return sortUnique(to, n)
}

// Overlapping appends the colliders that a shape would overlap if it had a pose in the world, in rising order.
func (s *Space) Overlapping(to []entity.ID, shape Shape, at transform.Transform2d, f Filter) []entity.ID {
	pose, ok := s.beginShapeQuery("Overlapping", &shape, at)
	if !ok {
		return to
	}
	n := len(to)
	for i := range shape.partCount() {
		s.probe.Set(shape.primitive(i), pose)
		s.search(spatial.Sweep{Box: s.probe.Bounds}, 0, f, func(part convexPart) float64 {
			if len(to) > n && to[len(to)-1] == part.owner.ID { // another part of the same collider has just been found
				return 0
			}
			if _, _, overlaps := s.probe.Penetration(part.hull); overlaps {
				to = append(to, part.owner.ID)
			}
			return 0
		})
	}
	return sortUnique(to, n)
}

// Nearest returns the nearest place on any collider that is within a distance of a point. The distance may be infinite.
func (s *Space) Nearest(point mgl32.Vec2, within float32, f Filter) (Hit, bool) {
	if !s.beginQuery("Nearest", point[0], point[1], min(within, MaxCoordinate/2)) {
		return Hit{}, false
	}
	// The search covers ever larger squares, until one holds every place that could be nearer than the best so far.
	var nearest narrowphase.BestHit
	p, farthest := spatial.FromVec2(point), min(float64(within), narrowphase.MaxMove)
	mayBeNearer := func(proxy int32) bool {
		limit := nearest.Limit(farthest)
		return s.colliders.ProxyBounds(proxy).DistanceSquared(p) <= limit*limit*1.001 // the margin keeps ties from rounding
	}
	for reach, searched := max(s.nearestReach, 1), -1.0; searched < nearest.Limit(farthest); reach *= 2 {
		searched = min(reach, nearest.Limit(farthest))
		s.searchWhere(spatial.Sweep{Box: spatial.PointRect(p).Grow(searched)}, 0, f, mayBeNearer, func(part convexPart) float64 {
			if distance, normal := part.hull.SignedDistance(p); distance <= farthest {
				nearest.Offer(max(distance, 0), part.owner.ID, normal, p.Sub(normal.Mul(distance)))
			}
			return 0
		})
	}
	// The first square follows the distances that queries have lately found. It grows slowly, so a rare far result costs later queries little.
	if nearest.Limit(farthest) > s.nearestReach {
		s.nearestReach = max(s.nearestReach, 1) * 1.1
	} else {
		s.nearestReach *= 0.95
	}
	return hitOf(&nearest, 1)
}

// Raycast returns the first collider on the line from one point to another. A ray that
// grazes an edge hits it. One that starts inside a collider hits it at once,
// with the start as its Point and the shortest way out as its Normal.
func (s *Space) Raycast(from, to mgl32.Vec2, f Filter) (Hit, bool) {
	if !s.beginQuery("Raycast", from[0], from[1], to[0], to[1]) {
		return Hit{}, false
	}
	var first narrowphase.BestHit
	p, by := spatial.FromVec2(from), spatial.FromVec2(to).Sub(spatial.FromVec2(from))
	s.search(spatial.Sweep{Box: spatial.PointRect(p), By: by}, 1, f, func(part convexPart) float64 {
		if t, normal, ok := part.hull.Raycast(p, by, first.Limit(1)); ok {
			first.Offer(t, part.owner.ID, normal, p.Add(by.Mul(t)))
		}
		return first.Limit(1)
	})
	return s.finishCast(from, to, &first, by.Len())
}

// ShapeCast returns the first collider that a shape would run into as it moved from a pose in the world by an offset.
// Sliding along a surface, or away from it, is not a hit. Starting with an overlap is one, at once.
func (s *Space) ShapeCast(shape Shape, from transform.Transform2d, offset mgl32.Vec2, f Filter) (Hit, bool) {
	pose, ok := s.beginShapeQuery("ShapeCast", &shape, from)
	if !ok || !s.beginQuery("ShapeCast", offset[:]...) {
		return Hit{}, false
	}
	var first narrowphase.BestHit
	by := spatial.FromVec2(offset)
	for i := range shape.partCount() {
		s.probe.Set(shape.primitive(i), pose)
		s.search(spatial.Sweep{Box: s.probe.Bounds, By: by}, first.Limit(1), f, func(part convexPart) float64 {
			if t, normal, ok := s.probe.Cast(part.hull, by); ok && t <= first.Limit(1) {
				first.Offer(t, part.owner.ID, normal, narrowphase.ContactPoint(part.hull, &s.probe.Hull, by.Mul(t), normal))
			}
			return first.Limit(1)
		})
	}
	return s.finishCast(from.Position, from.Position.Add(offset), &first, by.Len())
}

// Contacts appends the entities that overlapped one when the last tick's events were sent, and are still alive.
func (s *Space) Contacts(to []entity.ID, id entity.ID) []entity.ID {
	if s.beginQuery("Contacts") {
		for _, c := range s.tracker.state.of(id.Index()) {
			if c.ID == id && s.sync.c.World().Alive(c.Other) {
				to = append(to, c.Other)
			}
		}
	}
	return to
}

// Penetration returns the deepest overlap of two colliders, whatever their
// layers. Moving id by the hit's Normal times its Distance would end that overlap.
func (s *Space) Penetration(id, other entity.ID) (Hit, bool) {
	if !s.beginQuery("Penetration") {
		return Hit{}, false
	}
	set := s.colliders
	a, b, sign := set.Find(id), set.Find(other), 1.0
	if a == nil || b == nil || a == b || a.Empty || b.Empty {
		return Hit{}, false
	}
	if !isProbe(a, b) {
		a, b, sign = b, a, -1
	}
	var deepest narrowphase.BestHit
	offer := func(depth float64, normal spatial.Vec64) (more bool) {
		deepest.Offer(-depth, other, normal.Mul(sign), narrowphase.ContactPoint(&s.part, &s.probe.Hull, spatial.Vec64{}, normal))
		return true
	}
	for p := range set.ProxiesOf(a) {
		set.Sweep(spatial.Sweep{Box: set.ProxyBounds(p)}, 0, b.Layer, func(q int32) float64 {
			if set.OwnerOf(q) == b {
				set.eachOverlap(&s.overlapTest, p, q, offer)
			}
			return 0
		})
	}
	return hitOf(&deepest, -1)
}

// Cast is a ray or shape cast that has been made.
type Cast struct {
	From, To mgl32.Vec2
	// Hit is zero if it met nothing.
	Hit Hit
}

// Watch has see called after each ray and shape cast in the plane, for a tool
// that shows or counts them. The function must not change the simulation.
func (s *Space) Watch(see func(Cast)) { s.watchers = append(s.watchers, see) }

// finishCast returns the result of a cast of some length, whose scores are times of impact, and passes it to the watchers.
func (s *Space) finishCast(from, to mgl32.Vec2, first *narrowphase.BestHit, length float64) (Hit, bool) {
	hit, ok := hitOf(first, length)
	for _, see := range s.watchers {
		see(Cast{from, to, hit})
	}
	return hit, ok
}

// Convex is a convex part of a collider, or of a tile, as it lies in the world.
type Convex struct {
	ID entity.ID
	// Points are the corners, anticlockwise, or the ends of a segment, or the centre of a circle.
	Points []mgl32.Vec2
	// Radius is how far the part reaches beyond them.
	Radius         float32
	Sensor, OneWay bool
}

// Parts visits the parts in and near a rectangle, for drawing. Their order is not fixed, so the
// simulation must not depend on it. The points are good only for the visit, which must not make a query.
func (s *Space) Parts(low, high mgl32.Vec2, visit func(Convex)) {
	s.parts("Parts", low, high, Filter{}, visit)
}

// SolidParts is [Space.Parts] without sensors and one-way platforms, which cost it little, and nothing if they have layers of their own.
func (s *Space) SolidParts(low, high mgl32.Vec2, visit func(Convex)) {
	s.parts("SolidParts", low, high, Filter{Solid: true}, visit)
}

func (s *Space) parts(query string, low, high mgl32.Vec2, f Filter, visit func(Convex)) {
	if !s.beginQuery(query, low[0], low[1], high[0], high[1]) {
		return
	}
	s.search(spatial.Sweep{Box: spatial.BoundsOf(spatial.FromVec2(low), spatial.FromVec2(high))}, 0, f, func(part convexPart) float64 {
		convex := convexOf(part.hull, &s.points)
		convex.ID, convex.Sensor, convex.OneWay = part.owner.ID, part.owner.Sensor, part.oneWay
		visit(convex)
		return 0
	})
}
