package character

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// This file casts the body's shape along a straight line, to find the first surface in its way. The body's position is
// an offset from where its move started. An obstacle pairs one convex part of a nearby solid with one convex part of the body.
// Its method minkowski gives their Minkowski difference, so a shape cast is a raycast from the body's offset against that hull.
// The body's tolerance is the depth of overlap that still counts as touching.

// solidQuery answers geometric questions about the body among the solids that pass its filter: shape casts here, and overlap
// tests in overlap.go. It never moves the body. Each query is given the offset at which to test.
type solidQuery struct {
	world    World
	body     *bodyShape
	surfaces *surfaceRules
	motions  *solidMotions

	obstacles    obstacleSet
	filter       solidFilter
	depenetrated bool  // the body is known to be inside no solid
	hits         []hit // scratch for cast
}

// hit is where a sweep of the body runs into an obstacle.
type hit struct {
	time     float64 // the time of impact: the fraction of the sweep, from 0 to 1, that comes before the hit
	distance float64 // from the body to the obstacle before the sweep; negative if they overlap
	normal   spatial.Vec64
	obstacle *obstacle
}

// compareHits puts the earliest hit first, and breaks ties so that the order in which solids were found does not matter.
// Only the tiles of one map, or the body's own parts, can still tie. Those are found in a fixed order, which a stable sort keeps.
func compareHits(a, b hit) int {
	switch { // cmp.Or would make every comparison, and the first usually decides
	case a.time != b.time:
		return cmp.Compare(a.time, b.time)
	case a.distance != b.distance:
		return cmp.Compare(a.distance, b.distance)
	case a.normal != b.normal:
		return narrowphase.CompareVecs(a.normal, b.normal)
	}
	return cmp.Or(cmp.Compare(a.obstacle.ID, b.obstacle.ID), cmp.Compare(a.obstacle.Part, b.obstacle.Part))
}

// cast returns the first surface that the body would run into if it moved from the offset from along the vector by.
func (q *solidQuery) cast(from, by spatial.Vec64) (hit, bool) {
	fraction := 1.0
	if q.body.hasManyParts() {
		// Search a short way first, so as not to pair each part with all that lies beyond the first hit. The loop
		// below quadruples the fraction, so the minimum of 2⁻¹⁶ limits it to nine searches.
		fraction = min(max(4*q.body.SafeStep/by.Len(), 0x1p-16), 1)
	}
	for q.findHits(from, by, fraction) > fraction {
		fraction = min(4*fraction, 1)
	}
	switch len(q.hits) {
	case 0:
		return hit{}, false
	case 1:
		return q.hits[0], true
	}
	slices.SortStableFunc(q.hits, compareHits)
	length, first, tied := by.Len(), q.hits[0].time, 1
	for tied < len(q.hits) && (q.hits[tied].time-first)*length <= 2*q.body.tolerance {
		tied++
	}
	chosen := q.chooseSurface(q.hits[:tied], from, by)
	chosen.time = first
	return chosen, true
}

// findHits sweeps the body along the vector by. It is sure to test only the obstacles near the start of the sweep, up to
// the given fraction of its length, so a result above that fraction is not final. It returns the earliest time of impact,
// or 1 if there is none. It leaves in q.hits all the hits that tie with the earliest, and perhaps some later ones.
func (q *solidQuery) findHits(from, by spatial.Vec64, fraction float64) (earliest float64) {
	earliest, q.hits = 1, q.hits[:0]
	q.obstacles.eachNear(from, by, fraction, func(o *obstacle) (keep bool) {
		// The carrier is the floor that the body is following, which must not block it.
		if o.ID == q.filter.carrier {
			return false
		}
		h, ok := q.sweepBodyOrCentre(o, from, by)
		if !ok || h.time > earliest && (h.time-earliest)*by.Len() > 2*q.body.tolerance {
			return false
		}
		if h.time < earliest {
			earliest = h.time
		}
		q.hits = append(q.hits, h)
		return true // q.hits now points to o, so the obstacle set must not reuse its memory
	})
	return earliest
}

// chooseSurface picks among surfaces that are hit at the same time. At a seam between two solids, such as adjacent tiles,
// one hit may be on an internal edge: a face that the neighbouring solid covers. Sliding along that edge would run into the neighbour,
// so the real surface is the first along which no tied obstacle blocks a slide. In a corner all are blocked, and a floor is preferred.
func (q *solidQuery) chooseSurface(tied []hit, from, by spatial.Vec64) hit {
	if !slices.ContainsFunc(tied, func(h hit) bool { return h.normal != tied[0].normal }) {
		return tied[0]
	}
	at := from.Add(by.Mul(tied[0].time))
	length := max(by.Len(), 16*q.body.tolerance) // a slide that stays within the tolerance would always be clear
	for _, h := range tied {
		along := q.surfaces.climb(q.surfaces.deflect(by, h.normal), h.normal).Unit().Mul(length)
		blocks := func(other hit) bool {
			_, blocked := q.sweepBodyOrCentre(other.obstacle, at, along)
			return blocked
		}
		if !along.IsZero() && !slices.ContainsFunc(tied, blocks) {
			return h
		}
	}
	return tied[max(0, slices.IndexFunc(tied, func(h hit) bool { return q.surfaces.sideOf(h.normal) == Floor }))]
}

// sweepBody returns where the body, starting at the offset from and moving along the vector by, runs into an obstacle.
// An obstacle that it starts inside does not count. Nor does a one-way platform, except on its top.
func (q *solidQuery) sweepBody(o *obstacle, from, by spatial.Vec64) (hit, bool) {
	time, normal, ok := o.minkowski().TimeOfImpact(from, by, q.body.tolerance)
	if !ok || o.oneWay() && normal.Dot(o.Top) < q.surfaces.minFloorCos {
		return hit{}, false
	}
	distance, _ := o.signedDistance(from)
	return hit{time, distance, normal, o}, distance >= -q.body.tolerance
}

// sweepBodyOrCentre is sweepBody, except that a solid which the body already overlaps still stops a small circle round the
// body's centre. So a body that could not be depenetrated, as in a gap narrower than itself, cannot sink through the floor or walk through a wall.
func (q *solidQuery) sweepBodyOrCentre(o *obstacle, from, by spatial.Vec64) (hit, bool) {
	if q.depenetrated || o.bodyPart != q.body.thickest || o.oneWay() {
		return q.sweepBody(o, from, by)
	}
	if distance, _ := o.signedDistance(from); distance >= -q.body.tolerance {
		return q.sweepBody(o, from, by)
	}
	centre := q.body.centre.Add(from)
	switch distance, away := o.Hull.SignedDistance(centre); {
	case distance < -q.body.tolerance: // the centre is inside too, so it is too late to tell one side from the other
		return hit{}, false
	case distance <= q.body.innerRadius()+q.body.tolerance:
		return hit{normal: away, obstacle: o}, by.Dot(away) < -1e-12*by.Len()
	}
	grown := narrowphase.Hull{Vertices: o.Hull.Vertices, Radius: o.Hull.Radius + q.body.innerRadius()}
	time, normal, ok := grown.TimeOfImpact(centre, by, q.body.tolerance)
	return hit{time: time, normal: normal, obstacle: o}, ok
}
