package character

import (
	"math"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

const (
	// maxDepenetrations is how often a body is pushed out of its deepest overlap before a free place is searched for instead.
	maxDepenetrations = 8
	// maxEscapeDiagonals is how far that search goes, in diagonals of the body's AABB.
	maxEscapeDiagonals = 2
)

// depenetrate takes the body out of the solids that have moved into it, or that it was put in. With includeOneWay, one-way
// platforms that have risen into it count. It reports false if the body is crushed: a moving solid has
// squeezed it against another, or it can reach no free place. Overrun says that a fast solid has crushed it already.
//
// The body's centre never enters a solid on the way, so the body stays on its own side of every wall.
// Nor does the body go down through a one-way platform.
func (c *Controller) depenetrate(includeOneWay, overrun bool) bool {
	start := c.Offset
	c.depenetrated = c.pushOutOfOverlaps(includeOneWay)
	if c.depenetrated {
		return !overrun
	}
	// Only a body or a solid that has just been placed is worth a long way out. Anything else would be seen as a jump.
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
		if deepest.solid == 0 {
			return i == 0 || !c.centreIsBlocked(start, c.Offset, nil) && !c.fellThroughOneWay(start)
		}
		by := deepest.normal.Mul(deepest.depth)
		// A solid that has come to the body pushes the bodies behind it too.
		if motion := c.world.MotionOf(deepest.solid); !c.teleported && (motion.Moved || motion.Placed && !c.world.IsBody(deepest.solid)) {
			c.pushBodiesAside(by, deepest.solid)
		}
		c.Offset = c.Offset.Add(by)
	}
	return false
}

// overlap is a solid that the body is inside. Moving the body by depth along normal parts them. The zero value is none.
type overlap struct {
	solid  entity.ID
	depth  float64
	normal spatial.Vec64
}

// deepestOverlap returns the solid that the body is farthest inside. With includeOneWay, one-way platforms that its feet are in count.
func (c *Controller) deepestOverlap(includeOneWay bool) overlap {
	var best narrowphase.BestHit
	c.eachOverlap(func(o *obstacle, depth float64, normal spatial.Vec64) {
		if !o.oneWay() || includeOneWay && normal.Dot(o.Top) >= c.surfaces.minFloorCos {
			best.Offer(-depth, o.ID, normal, spatial.Vec64{})
		}
	})
	return overlap{best.ID, -best.Score, best.Normal}
}

// eachOverlap visits the obstacles that the body is inside by more than the tolerance, with the depth and the way out.
func (c *Controller) eachOverlap(visit func(o *obstacle, depth float64, normal spatial.Vec64)) {
	test := func(o *obstacle) (keep bool) {
		if o.bounds.Grow(-c.body.tolerance).ContainsPoint(c.Offset) {
			if distance, normal := o.difference.SignedDistance(c.Offset); distance < -c.body.tolerance {
				visit(o, -distance, normal)
			}
		}
		return false
	}
	// Either near calls test and keeps nothing, or it returns its cache.
	obstacles := c.obstacles.near(c.Offset, spatial.Vec64{}, test)
	for i := range obstacles {
		test(&obstacles[i])
	}
}

// isInOneWay gives Outcome.InOneWay.
func (c *Controller) isInOneWay() (inside bool) {
	c.eachOverlap(func(o *obstacle, _ float64, _ spatial.Vec64) { inside = inside || o.oneWay() })
	return inside || c.obstacles.skipOneWay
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
