package character

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// obstacle pairs one convex part of a solid near the body with one convex part of the body.
// Here an offset is a position of the body, relative to where its move started.
type obstacle struct {
	*Solid
	bodyPart *narrowphase.Hull
	// blocking holds every offset at which the two overlap by the body's tolerance, with half of that to spare for rounding.
	// Most obstacles are rejected by this box, such as a floor that the body slides along, and never need their Minkowski difference.
	blocking spatial.Rect64

	difference narrowphase.Hull // see minkowski; it has no vertices until then

	// The last result of signedDistance, and its argument. The stages of a move often ask about the same offset.
	measured           bool
	measuredAt, normal spatial.Vec64
	distance           float64
}

// set pairs a solid with a part of the body, given the AABB of each.
func (o *obstacle) set(solid *Solid, solidBounds spatial.Rect64, part *narrowphase.Hull, partBounds spatial.Rect64, tolerance float64) {
	inset := float64(tolerance / 2)
	if len(solid.Hull.Vertices) < 3 && len(part.Vertices) < 3 && solid.Hull.Radius+part.Radius <= tolerance {
		inset = -inset // the difference may be thinner than the tolerance, and then blocks whatever touches it
	}
	o.Solid, o.bodyPart, o.difference.Vertices, o.measured = solid, part, o.difference.Vertices[:0], false
	o.blocking = spatial.Rect64{Min: solidBounds.Min.Sub(partBounds.Max), Max: solidBounds.Max.Sub(partBounds.Min)}.Grow(-inset)
}

// minkowski returns the Minkowski difference of the two parts: the offsets at which they overlap.
func (o *obstacle) minkowski() *narrowphase.Hull {
	if len(o.difference.Vertices) == 0 {
		o.difference.SetDifference(&o.Hull, o.bodyPart)
	}
	return &o.difference
}

// signedDistance returns how far the body at an offset is from the solid, which is negative if they overlap, and the way out.
func (o *obstacle) signedDistance(at spatial.Vec64) (distance float64, normal spatial.Vec64) {
	if !o.measured || o.measuredAt != at {
		o.measured, o.measuredAt = true, at
		o.distance, o.normal = o.minkowski().SignedDistance(at)
	}
	return o.distance, o.normal
}

// overlap reports whether the body at an offset is inside the solid by more than a tolerance, and if so how deep, and the way out.
func (o *obstacle) overlap(at spatial.Vec64, tolerance float64) (depth float64, normal spatial.Vec64, inside bool) {
	distance, normal := o.signedDistance(at)
	return -distance, normal, distance < -tolerance && o.difference.Bounds().Grow(-tolerance).ContainsPoint(at)
}

// contactPoint returns where, in the world, the body at an offset touches the solid along a normal.
func (o *obstacle) contactPoint(offset, normal spatial.Vec64) spatial.Vec64 {
	return narrowphase.ContactPoint(&o.Hull, o.bodyPart, offset, normal)
}

// maxCachedObstacles is the most obstacles that are kept between casts. Each is a pair of parts, so two shapes
// of many parts can have a great many. Past the limit, each cast makes them one at a time and keeps only those it needs.
const maxCachedObstacles = 1024

// obstacleSet finds the obstacles round the moving body. A move makes several casts, so the
// set caches the obstacles of a small region, and one search of the world usually serves the whole move.
type obstacleSet struct {
	body       *bodyShape
	findSolids func(*SolidList, spatial.Sweep) // World.FindSolids, through the solidFilter
	skipOneWay bool                            // one-way platforms are left out

	list     []obstacle
	cached   bool           // list has every obstacle that the body can meet at an offset within region
	region   spatial.Rect64 // of offsets
	margin   float64        // how far a region reaches from the offset for which it is made
	tooDense bool           // a region has had more than maxCachedObstacles, so this move caches no more

	// These hold the solids that the obstacles point to. Each list reuses its memory, so a pointer is good until the next search.
	solids     SolidList // from the last call of find
	keptSolids SolidList // for a body of many parts: copies of the solids of earlier calls
	nearCentre SolidList // the result of solidsNearCentre, which must not disturb the cache
}

// begin empties the cache, and sizes its regions for a move of a given step.
func (s *obstacleSet) begin(step spatial.Vec64, skipOneWay bool) {
	size := s.body.longerSide()
	if s.body.hasManyParts() {
		size = float64(4 * s.body.SafeStep)
	}
	s.margin = SearchMargin(step.Len(), size, s.body.tolerance, s.body.TopDown)
	s.cached, s.tooDense, s.skipOneWay = false, false, skipOneWay
}

// SearchMargin returns how far round a body a usual move looks for solids. That covers a step of some length and, in a
// platformer, the climb up a slope and the snap to the floor. It is never much more than twice the size of the body.
func SearchMargin(step, size, tolerance float64, topDown bool) float64 {
	if !topDown {
		step = float64(2.5 * step)
	}
	return spatial.Min(step, float64(2*size)) + float64(32*tolerance)
}

// invalidate must be called when the solids, the filter or the body's hulls have changed.
func (s *obstacleSet) invalidate() { s.cached = false }

// eachNear visits the obstacles that could block the body as it moves from the offset from along the vector by. It may leave out those
// that lie beyond a fraction of the way. If visit returns true, the pointer to that obstacle is good until the next search.
// A visit must not search the set.
func (s *obstacleSet) eachNear(from, by spatial.Vec64, fraction float64, visit func(*obstacle) (keep bool)) {
	path := lineBounds(from, by)
	searched := path
	if fraction != 1 {
		by = by.Mul(fraction)
		searched = lineBounds(from, by)
	}
	if searched = searched.Grow(4 * s.body.tolerance); !s.cached || !s.region.Contains(searched) {
		s.cacheRegion(from, searched)
	}
	if !s.cached {
		s.search(s.findSolids, leg{from, by}, 4*s.body.tolerance, func(o *obstacle) (keep bool) { return o.blocking.Overlaps(path) && visit(o) })
		return
	}
	for i := range s.list {
		if o := &s.list[i]; o.blocking.Overlaps(path) {
			visit(o)
		}
	}
}

// cacheRegion caches the obstacles round an offset, unless the region would not hold the offsets that are needed, or has too many.
func (s *obstacleSet) cacheRegion(centre spatial.Vec64, needed spatial.Rect64) {
	s.region, s.cached = spatial.PointRect(centre).Grow(s.margin), false
	if !s.tooDense && s.region.Contains(needed) {
		s.search(s.findSolids, leg{from: centre}, s.margin, func(*obstacle) (keep bool) {
			s.tooDense = s.tooDense || len(s.list) > maxCachedObstacles
			return !s.tooDense
		})
		s.cached = !s.tooDense
	}
}

// lineBounds returns the AABB of the line from a point along a vector.
func lineBounds(from, by spatial.Vec64) spatial.Rect64 { return spatial.PointRect(from).Stretch(by) }

// search pairs each part of the body with each solid, from find, that comes within a margin of
// that part as the body moves along the straight line l.
// It replaces the list with those obstacles for which keep returns true.
func (s *obstacleSet) search(find func(*SolidList, spatial.Sweep), l leg, margin float64, keep func(*obstacle) bool) {
	s.list, s.keptSolids, s.cached = s.list[:0], s.keptSolids[:0], false
	hulls, bounds := s.body.hulls, s.body.hullBounds
	sweepOf := func(box spatial.Rect64) spatial.Sweep {
		return spatial.Sweep{Box: box.Translate(l.from).Grow(margin), By: l.by}
	}
	for first := 0; first < len(hulls); first += partsPerSearch {
		end := min(first+partsPerSearch, len(hulls))
		s.solids = s.solids[:0]
		find(&s.solids, sweepOf(unionOf(bounds[first:end])))
		for i := range s.solids {
			solid := &s.solids[i]
			if s.skipOneWay && solid.oneWay() {
				continue
			}
			solidBounds := solid.Hull.Bounds()
			for part := first; part < end; part++ {
				if len(hulls) > 1 { // find has tested a sole part already
					if sweep := sweepOf(bounds[part]); !sweep.Hits(solidBounds, 1) {
						continue
					}
				}
				o := extend(&s.list)
				o.set(solid, solidBounds, &hulls[part], bounds[part], s.body.tolerance)
				if !keep(o) {
					s.list = s.list[:len(s.list)-1]
				} else if end < len(hulls) { // the next call of find will overwrite the solid
					o.Solid = s.keptSolids.Add(&solid.Hull)
					o.ID, o.Part, o.Top = solid.ID, solid.Part, solid.Top
				}
			}
		}
	}
}

// solidsNearCentre returns the solids near the line that the body's centre takes
// between two offsets. The result is good until the next call.
func (s *obstacleSet) solidsNearCentre(from, to spatial.Vec64) SolidList {
	s.nearCentre = s.nearCentre[:0]
	s.findSolids(&s.nearCentre, spatial.Sweep{Box: spatial.PointRect(s.body.centre.Add(from)).Grow(4 * s.body.tolerance), By: to.Sub(from)})
	return s.nearCentre
}
