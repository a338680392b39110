package character

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// maxSlides is how many surfaces one slide may meet. What is left of the slide is then dropped.
const maxSlides = 8

// slide is move and slide: it moves the body by an offset, and deflects the rest of the move along each surface
// that it hits. It records those surfaces in Touches, deflects the Velocity, and leaves the straight segments that it travelled in c.legs.
func (c *Controller) slide(remaining spatial.Vec64) {
	rules := &c.surfaces
	var lastNormal spatial.Vec64
	c.legs = c.legs[:0]
	for by, i := remaining, 0; i < maxSlides && !by.IsZero(); i++ {
		h, ok := c.castAmongBodies(by)
		if !ok {
			c.advance(by)
			return
		}
		c.advance(by.Mul(h.time))
		c.touch(h)
		// The climb is not kept in remaining, so that a body does not fly off the top of a slope.
		remaining = rules.deflect(remaining.Mul(1-h.time), h.normal)
		by = rules.climb(remaining, h.normal)
		// If this surface turns the body back into the last one, the two wedge it, unless both are floors.
		if goesInto(by, lastNormal) && (rules.sideOf(lastNormal) != Floor || rules.sideOf(h.normal) != Floor) {
			if goesInto(c.Velocity, lastNormal) {
				c.Velocity = spatial.Vec64{}
			}
			return
		}
		lastNormal = h.normal
	}
}

func (c *Controller) advance(by spatial.Vec64) {
	c.legs = append(c.legs, leg{c.Offset, by})
	c.Offset = c.Offset.Add(by)
}

// touch records a surface that the body is flush with, and deflects the velocity along it.
func (c *Controller) touch(h hit) {
	c.touchAt(h.obstacle.ID, h.obstacle.contactPoint(c.Offset, h.normal), h.normal)
}

func (c *Controller) touchAt(other entity.ID, point, normal spatial.Vec64) {
	c.Touches[c.surfaces.sideOf(normal)] = Touch{other, point.Vec2(), normal.Vec2()}
	c.Velocity = c.surfaces.deflectVelocity(c.Velocity, normal)
}

// slidePassively is slide for a move that is not the body's own doing, so it leaves the velocity alone.
// Carrier is the floor that the body is following, or 0. The policy says what to do about other bodies in the way.
func (c *Controller) slidePassively(by spatial.Vec64, carrier entity.ID, policy crowdPolicy) {
	if by.Len() <= c.body.tolerance {
		c.Offset = c.Offset.Add(by)
		return
	}
	if !(by.Len() <= narrowphase.MaxMove) { // too long, or NaN
		return
	}
	if carrier != 0 && c.world.IsBody(carrier) { // the filter leaves out the bodies under such a carrier, for this slide only
		c.obstacles.invalidate()
		defer c.obstacles.invalidate()
	}
	velocity := c.Velocity
	c.filter.carrier, c.crowd.policy = carrier, policy
	c.slide(by)
	c.filter.carrier, c.crowd.policy, c.Velocity = 0, stopAtBodies, velocity
}

// sweepCarriedPath checks, after the fact, a move that ignored solids: that of a tween, a moving parent or the body's own rotation.
// The path ends where the body is. If it went through a solid, the body is put where a slide along the path would have ended.
// Solids with the given displacement came along with the body, and do not count.
func (c *Controller) sweepCarriedPath(path narrowphase.Path, displacement spatial.Vec64) {
	end, back := c.Offset, path.DisplacementTo(c.body.centre).Neg()
	if !narrowphase.WorthSweeping(back, 0) {
		return
	}
	c.filterGroup(solidGroup{displacement: displacement})
	defer c.filterGroup(solidGroup{})
	start := end.Add(back)
	if !narrowphase.WorthSweeping(back, c.body.SafeStep) && !c.centreIsBlocked(start, end, nil) {
		return
	}
	touches, chords := c.Touches, narrowphase.Chords(path.Rotation)
	c.Offset = start
	for i, from := 1, back; i <= chords; i++ {
		to := path.Rewind(c.body.centre, 1-float64(i)/float64(chords)).Sub(c.body.centre)
		c.slidePassively(to.Sub(from), 0, stopAtBodies)
		from = to
	}
	// The slide counts only if the path went right through a solid. A body that it just pressed into one is left to depenetration.
	stopped := c.Offset
	c.Offset = end
	if c.centreIsBlocked(start, end, nil) || narrowphase.WorthSweeping(stopped.Sub(end), 4*c.body.tolerance) && c.deepestOverlap(false).ID == 0 {
		c.Offset = stopped
	} else {
		c.Touches = touches
	}
}

// Bodies move one at a time, so a body that a solid carries or pushes finds others in its way that
// the same solid is about to move too. A slide deals with each of those others by its [Status]:
//
//   - A Rider, which stands on the moving body, is ignored. It follows its floor in its own move.
//   - A Stalled body, which cannot move until this move ends, is ignored too if it is overhead or this is a push.
//     It depenetrates itself afterwards.
//   - A Waiting body, which has yet to move, makes its move first, since that may take it out of the way.
//   - A body that is Done with its move is pushed ahead of one that a solid pushes, and so on along a row.

// crowdPolicy says what a slide does about the bodies in its way.
type crowdPolicy uint8

const (
	stopAtBodies  crowdPolicy = iota // they are solids like any other; this is the policy of the body's own step
	waitForBodies                    // it ignores riders, lets the others move first, and then stops at them
	pushBodies                       // it does the same, but pushes them
)

// crowdState is the current slide's dealings with other bodies.
type crowdState struct {
	policy crowdPolicy
	pusher entity.ID   // with pushBodies: the solid behind the push
	pushed []entity.ID // the bodies that the current cast has pushed; each gets one push
}

// rider is a body that the moving body has run into and ignores, and where they met.
type rider struct {
	id     entity.ID
	normal spatial.Vec64
	point  spatial.Vec64 // where the contact would be if the moving body's offset were zero
}

// castAmongBodies is cast, after the bodies in the way have been dealt with as the policy says.
func (c *Controller) castAmongBodies(by spatial.Vec64) (hit, bool) {
	c.crowd.pushed = c.crowd.pushed[:0]
	for {
		h, ok := c.cast(by)
		if !ok || c.crowd.policy == stopAtBodies || !c.clearBody(h, by.Mul(1-h.time)) {
			return h, ok
		}
		c.obstacles.invalidate()
	}
}

// clearBody tries to get what a cast has hit out of the way of the rest of the move. It reports whether the cast is worth making again.
func (c *Controller) clearBody(h hit, rest spatial.Vec64) bool {
	id, crowd := h.obstacle.ID, &c.crowd
	switch status := c.world.StatusOf(id); {
	case status == Rider, status == Stalled && (crowd.policy == pushBodies || c.surfaces.sideOf(h.normal) == Ceiling):
		c.filter.riders = append(c.filter.riders, rider{id, h.normal, h.obstacle.contactPoint(c.Offset, h.normal).Sub(c.Offset)})
		return true
	case status == Waiting:
		c.world.MoveFirst(id)
		return true
	case status == Done && crowd.policy == pushBodies && !slices.Contains(crowd.pushed, id):
		crowd.pushed = append(crowd.pushed, id)
		return c.world.Push(id, rest, crowd.pusher)
	}
	return false
}

// pushBodiesAside pushes the bodies that are in the way of a move out of a solid. It does not make that move.
func (c *Controller) pushBodiesAside(by spatial.Vec64, solid entity.ID) {
	c.crowd.policy, c.crowd.pusher, c.Pushed = pushBodies, solid, true
	c.filterBodies(onlyBodies)
	c.castAmongBodies(by)
	c.crowd.policy = stopAtBodies
	c.filterBodies(anySolid)
}

// stopAtRiders returns what the riders leave of the body's own step. They have yet to follow the body, so no cast would find them.
func (c *Controller) stopAtRiders(step spatial.Vec64) spatial.Vec64 {
	for _, r := range c.filter.riders {
		if goesInto(step, r.normal) {
			step = c.surfaces.deflect(step, r.normal)
			c.touchAt(r.id, r.point.Add(c.Offset), r.normal)
		}
	}
	return step
}
