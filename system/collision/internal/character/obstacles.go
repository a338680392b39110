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
	// minkowski is the Minkowski difference of the two: the offsets, from the start of the move, at which they overlap.
	minkowski narrowphase.Hull
	bounds    spatial.Rect64 // of minkowski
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
	// A region covers the step, the slides and the snap to the floor that follow it, but no more than twice the size of the body.
	s.margin = min(float64(2.5*step.Len()), 2*size) + float64(32*s.body.tolerance)
	s.cached, s.tooDense, s.skipOneWay = false, false, skipOneWay
}

// invalidate must be called when the solids, the filter or the body's hulls have changed.
func (s *obstacleSet) invalidate() { s.cached = false }

// eachNear visits at least the obstacles that the body could meet in moving from the offset from along the vector by.
// If visit returns true, the pointer to that obstacle is good until the next search. A visit must not search the set.
func (s *obstacleSet) eachNear(from, by spatial.Vec64, visit func(*obstacle) (keep bool)) {
	path := spatial.PointRect(from).Swept(by).Grow(4 * s.body.tolerance)
	if !s.cached || !s.region.Contains(path) {
		s.region, s.cached = spatial.PointRect(from).Grow(s.margin), false
		if !s.tooDense && s.region.Contains(path) {
			s.search(s.findSolids, leg{from: from}, s.margin, func(*obstacle) (keep bool) {
				s.tooDense = s.tooDense || len(s.list) > maxCachedObstacles
				return !s.tooDense
			})
			s.cached = !s.tooDense
		}
	}
	if !s.cached {
		s.search(s.findSolids, leg{from, by}, 4*s.body.tolerance, visit)
		return
	}
	for i := range s.list {
		visit(&s.list[i])
	}
}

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
		var sweeps [partsPerSearch]spatial.Sweep // of each part in this search
		for i, box := range bounds[first:end] {
			sweeps[i] = sweepOf(box)
		}
		s.solids = s.solids[:0]
		find(&s.solids, sweepOf(unionOf(bounds[first:end])))
		for i := range s.solids {
			solid := &s.solids[i]
			if s.skipOneWay && solid.oneWay() {
				continue
			}
			var solidBounds spatial.Rect64
			if len(hulls) > 1 { // find has tested a sole part already
				solidBounds = solid.Hull.Bounds()
			}
			for part := first; part < end; part++ {
				if len(hulls) > 1 && !sweeps[part-first].Hits(solidBounds, 1) {
					continue
				}
				o := extend(&s.list)
				o.minkowski.SetDifference(&solid.Hull, &hulls[part])
				o.Solid, o.bodyPart, o.bounds = solid, &hulls[part], o.minkowski.Bounds()
				if !keep(o) {
					s.list = s.list[:len(s.list)-1]
				} else if end < len(hulls) { // the next call of find will overwrite the solid
					o.Solid = s.keptSolids.Add(solid)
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
