package character

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// This file has the tests of solidQuery other than the shape cast: what the body overlaps, and what its centre would pass through.
// An offset is a position of the body, relative to where its move started. The body's centre is that of its thickest convex part.

// deepestOverlap returns the solid that the body is farthest inside at an offset, or zero. The Score is minus the depth, and
// the Normal is the way out. With includeOneWay, one-way platforms that the body's feet are in count.
func (q *solidQuery) deepestOverlap(at spatial.Vec64, includeOneWay bool) (best narrowphase.BestHit) {
	q.eachOverlap(at, func(o *obstacle, depth float64, normal spatial.Vec64) {
		if !o.oneWay() || includeOneWay && normal.Dot(o.Top) >= q.surfaces.minFloorCos {
			best.Offer(-depth, o.ID, normal, spatial.Vec64{})
		}
	})
	return best
}

// eachOverlap visits the obstacles that the body, at an offset, is inside by more than the tolerance, with the depth and the way out.
func (q *solidQuery) eachOverlap(at spatial.Vec64, visit func(o *obstacle, depth float64, normal spatial.Vec64)) {
	q.obstacles.eachNear(at, spatial.Vec64{}, 1, func(o *obstacle) (keep bool) {
		if depth, normal, inside := o.overlap(at, q.body.tolerance); inside {
			visit(o, depth, normal)
		}
		return false
	})
}

// isInOneWay reports whether the body, at an offset, is inside a one-way platform by more than the tolerance.
func (q *solidQuery) isInOneWay(at spatial.Vec64) (inside bool) {
	q.obstacles.eachNear(at, spatial.Vec64{}, 1, func(o *obstacle) (keep bool) {
		if o.oneWay() && !inside {
			_, _, inside = o.overlap(at, q.body.tolerance)
		}
		return false
	})
	return inside
}

// fellThroughOneWay reports whether the body would pass down through a one-way platform in going straight from one offset to another.
func (q *solidQuery) fellThroughOneWay(from, to spatial.Vec64) (fell bool) {
	by := to.Sub(from)
	q.obstacles.search(q.obstacles.findSolids, leg{from, by}, 4*q.body.tolerance, func(o *obstacle) (keep bool) {
		if o.oneWay() && !fell {
			_, fell = q.sweepBody(o, from, by)
		}
		return false
	})
	return fell
}

// centreIsBlocked reports whether the body's centre would enter a solid in going straight from one offset to another. The centre
// may leave a part that it starts in. It passes through one-way platforms, and through colliders for which passable, if given, returns true.
func (q *solidQuery) centreIsBlocked(from, to spatial.Vec64, passable func(entity.ID) bool) (blocked bool) {
	centre, by := q.body.centre.Add(from), to.Sub(from)
	solids := q.obstacles.solidsNearCentre(from, to)
	for i := 0; i < len(solids) && !blocked; i++ {
		solid := &solids[i]
		if solid.oneWay() || passable != nil && passable(solid.ID) {
			continue
		}
		switch distance, away := solid.Hull.SignedDistance(centre); {
		case distance < -q.body.tolerance:
		case distance <= q.body.tolerance:
			blocked = goesInto(by, away)
		default:
			_, _, blocked = solid.Hull.Raycast(centre, by, 1)
		}
	}
	return blocked
}

// eachSolidAtCentre visits the solids, other than one-way platforms, that contain the body's centre at an offset, edges included.
func (q *solidQuery) eachSolidAtCentre(at spatial.Vec64, visit func(*Solid)) {
	solids := q.obstacles.solidsNearCentre(at, at)
	for i := range solids {
		if distance, _ := solids[i].Hull.SignedDistance(q.body.centre.Add(at)); distance <= 0 && !solids[i].oneWay() {
			visit(&solids[i])
		}
	}
}
