package character

import (
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// This file pushes the body out of the solids that it overlaps. An offset is a position of the body, relative to where its move
// started. The body's centre is that of its thickest convex part. Its tolerance is the depth of overlap that still counts as touching.

const (
	// maxDepenetrations is how often a body is pushed out of its deepest overlap before a free place is searched for instead.
	maxDepenetrations = 8
	// maxEscapeDiagonals is how far that search goes, in diagonals of the body's AABB.
	maxEscapeDiagonals = 2
)

// depenetrate takes the body out of the solids that have moved into it, or that it was put in. With includeOneWay, one-way
// platforms that have risen into it count. It reports false if the body is crushed: a moving solid has
// squeezed it against another, or it can reach no free place.
// Overrun says that the body is crushed already, having failed to get out of the way of a swept solid.
//
// The body's centre never enters a solid on the way, so the body stays on its own side of every wall.
// Nor does the body go down through a one-way platform.
func (c *Controller) depenetrate(includeOneWay, overrun bool) bool {
	start := c.Offset
	c.depenetrated = c.pushOutOfOverlaps(includeOneWay)
	if c.depenetrated {
		return !overrun
	}
	// Only a body or a solid that has just been placed justifies a distant free place. Otherwise the player would see the body jump.
	c.Offset = start
	squeezed, reach := false, float64(maxEscapeDiagonals*c.body.diagonal())
	c.eachOverlap(func(o *obstacle, _ float64, _ spatial.Vec64) {
		if o.oneWay() {
			return
		}
		motion := c.world.MotionOf(o.ID)
		squeezed = squeezed || motion.Moved && !c.teleported
		if (motion.Placed || c.teleported) && !overrun {
			reach = math.Inf(1)
		}
	})
	cost := c.findFreePlace(start, reach)
	c.depenetrated = !math.IsInf(cost, 1)
	// A squeeze is forgiven if the way out is short, as from a sharp wedge, where pushing out makes little progress.
	return c.depenetrated && !overrun && (!squeezed || cost <= c.body.diagonal()/16)
}

// pushOutOfOverlaps moves the body out of its deepest overlap, again and again. It reports whether
// that has freed the body, without taking it through a solid or down through a one-way platform.
func (c *Controller) pushOutOfOverlaps(includeOneWay bool) bool {
	start := c.Offset
	for i := range maxDepenetrations {
		deepest := c.deepestOverlap(includeOneWay && i == 0)
		if !deepest.Found() {
			return i == 0 || !c.centreIsBlocked(start, c.Offset, nil) && !c.fellThroughOneWay(start)
		}
		by := deepest.Normal.Mul(-deepest.Score)
		// A solid that has come to the body pushes the bodies behind it too.
		if motion := c.world.MotionOf(deepest.ID); !c.teleported && (motion.Moved || motion.Placed && !c.world.IsBody(deepest.ID)) {
			c.pushBodiesAside(by, deepest.ID)
		}
		c.Offset = c.Offset.Add(by)
	}
	return false
}

// deepestOverlap returns the solid that the body is farthest inside, or zero. The Score is minus the depth, and
// the Normal is the way out. With includeOneWay, one-way platforms that the body's feet are in count.
func (c *Controller) deepestOverlap(includeOneWay bool) (best narrowphase.BestHit) {
	c.eachOverlap(func(o *obstacle, depth float64, normal spatial.Vec64) {
		if !o.oneWay() || includeOneWay && normal.Dot(o.Top) >= c.surfaces.minFloorCos {
			best.Offer(-depth, o.ID, normal, spatial.Vec64{})
		}
	})
	return best
}

// eachOverlap visits the obstacles that the body is inside by more than the tolerance, with the depth and the way out.
func (c *Controller) eachOverlap(visit func(o *obstacle, depth float64, normal spatial.Vec64)) {
	c.obstacles.eachNear(c.Offset, spatial.Vec64{}, func(o *obstacle) (keep bool) {
		if o.bounds.Grow(-c.body.tolerance).ContainsPoint(c.Offset) {
			if distance, normal := o.minkowski.SignedDistance(c.Offset); distance < -c.body.tolerance {
				visit(o, -distance, normal)
			}
		}
		return false
	})
}

// fellThroughOneWay reports whether the body would pass down through a one-way platform in coming straight to where it is from an offset.
func (c *Controller) fellThroughOneWay(from spatial.Vec64) (fell bool) {
	by := c.Offset.Sub(from)
	c.obstacles.search(c.obstacles.findSolids, leg{from, by}, 4*c.body.tolerance, func(o *obstacle) (keep bool) {
		if o.oneWay() && !fell {
			_, fell = c.sweepBody(o, from, by)
		}
		return false
	})
	return fell
}

// centreIsBlocked reports whether the body's centre would enter a solid in going straight from one offset to another. The centre
// may leave a part that it starts in. It passes through one-way platforms, and through colliders for which passable, if given, returns true.
func (c *Controller) centreIsBlocked(from, to spatial.Vec64, passable func(entity.ID) bool) (blocked bool) {
	centre, by := c.body.centre.Add(from), to.Sub(from)
	solids := c.obstacles.solidsNearCentre(from, to)
	for i := 0; i < len(solids) && !blocked; i++ {
		solid := &solids[i]
		if solid.oneWay() || passable != nil && passable(solid.ID) {
			continue
		}
		switch distance, away := solid.Hull.SignedDistance(centre); {
		case distance < -c.body.tolerance:
		case distance <= c.body.tolerance:
			blocked = goesInto(by, away)
		default:
			_, _, blocked = solid.Hull.Raycast(centre, by, 1)
		}
	}
	return blocked
}

// maxSolidsPassed is how many solids the search for a free place goes past, in each direction.
const maxSolidsPassed = 256

// findFreePlace is the last resort of depenetration. It puts the body in the nearest free place that its centre can reach
// in a straight line from a start, and returns the cost of going there: the distance, or more if that is downwards.
// If there is no such place within reach, the body stays at the start and the cost is infinite.
func (c *Controller) findFreePlace(start spatial.Vec64, reach float64) (cost float64) {
	up, left := c.surfaces.up, c.surfaces.up.Perp()
	directions := [...]spatial.Vec64{up, left, left.Neg(), up.Neg(), up.Add(left), up.Sub(left), left.Sub(up), up.Add(left).Neg()}
	inBody, buriedIn := c.findEnclosers(start, directions[:])
	passable := func(id entity.ID) bool { return id == buriedIn || inBody && c.world.IsBody(id) }

	cost, place := math.Inf(1), start
	try := func(direction spatial.Vec64) {
		if lower, ok := c.findFreePlaceAlong(start, direction.Unit(), reach, cost, passable); ok {
			cost, place = lower, c.Offset
		}
	}
	for _, direction := range directions {
		try(direction)
	}
	if math.IsInf(cost, 1) { // a gap may lie between those directions
		for _, direction := range narrowphase.UnitCircle() {
			try(direction.Rotate(math.Pi / narrowphase.EllipseVertices))
		}
	}
	c.Offset = place
	return cost
}

// findFreePlaceAlong moves the body to the first free place in a unit direction. It reports false
// if there is none within reach that costs less than costLimit, and the body's offset is then anywhere.
func (c *Controller) findFreePlaceAlong(start, direction spatial.Vec64, reach, costLimit float64, passable func(entity.ID) bool) (cost float64, ok bool) {
	weight := 1.0
	if !c.surfaces.topDown && direction.Dot(c.surfaces.up) < -0.5 {
		weight = 8 // under the floor is seldom a good place
	}
	for distance, i := 0.0, 0; i < maxSolidsPassed && distance <= reach && distance*weight < costLimit; i++ {
		c.Offset = start.Add(direction.Mul(distance))
		further := 0.0 // to be out of all that the body is inside here
		c.eachOverlap(func(o *obstacle, _ float64, _ spatial.Vec64) {
			if !o.oneWay() {
				further = max(further, o.minkowski.ExitDistance(c.Offset, direction))
			}
		})
		// Each check of the centre covers the whole way so far, so one is made only at the end and when i is a power of 2.
		if (further == 0 || i&(i-1) == 0) && c.centreIsBlocked(start, c.Offset, passable) {
			break
		}
		if further == 0 {
			return distance * weight, !c.fellThroughOneWay(start)
		}
		distance += further
	}
	return 0, false
}

// findEnclosers detects the two cases in which the body has no side to stay on, so that its centre may pass through solids.
//
// InBody says that the centre is inside another body. The body is then in a pile, and may climb out through the other bodies.
// BuriedIn is a collider of many parts, such as a tile map, into which the game has teleported the
// body so deep that in every direction one part leads into another. The body may leave through those parts.
func (c *Controller) findEnclosers(at spatial.Vec64, directions []spatial.Vec64) (inBody bool, buriedIn entity.ID) {
	c.enclosers = c.enclosers[:0]
	c.eachSolidAtCentre(at, func(s *Solid) { c.enclosers = append(c.enclosers, s.ID) })
	slices.Sort(c.enclosers)
	for _, id := range slices.Compact(c.enclosers) {
		leadsOut := func(direction spatial.Vec64) bool { return c.centreEmerges(id, at, direction.Unit()) }
		if c.world.IsBody(id) {
			inBody = true
		} else if c.teleported && buriedIn == 0 && !slices.ContainsFunc(directions, leadsOut) {
			buriedIn = id
		}
	}
	return inBody, buriedIn
}

// centreEmerges reports whether the body's centre is outside a collider once it has left, in a unit
// direction, the parts of that collider that it is inside at an offset.
func (c *Controller) centreEmerges(id entity.ID, from, direction spatial.Vec64) bool {
	depth, outside := 0.0, true
	c.eachSolidAtCentre(from, func(s *Solid) {
		if s.ID == id {
			depth = max(depth, s.Hull.ExitDistance(c.body.centre.Add(from), direction))
		}
	})
	c.eachSolidAtCentre(from.Add(direction.Mul(depth+float64(16*c.body.tolerance))), func(s *Solid) { outside = outside && s.ID != id })
	return outside
}

// eachSolidAtCentre visits the solids, other than one-way platforms, that contain the body's centre at an offset, edges included.
func (c *Controller) eachSolidAtCentre(at spatial.Vec64, visit func(*Solid)) {
	solids := c.obstacles.solidsNearCentre(at, at)
	for i := range solids {
		if distance, _ := solids[i].Hull.SignedDistance(c.body.centre.Add(at)); distance <= 0 && !solids[i].oneWay() {
			visit(&solids[i])
		}
	}
}
