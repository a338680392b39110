package character

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// maxSlides is how many surfaces one slide may meet. What is left of the slide is then dropped.
const maxSlides = 8

// slide is move and slide: it moves the body by an offset, and deflects the rest of the move along each surface
// that it hits. It records those surfaces in Touches, deflects the Velocity, and leaves its course in c.legs.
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
	if !(by.Len() <= narrowphase.MaxMove) {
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

// sweepCarriedPath makes solids stop a move that has been made already: that of a tween, a moving parent or the body's
// own rotation. The path ends where the body is. Solids with the given displacement came along with the body, and do not count.
func (c *Controller) sweepCarriedPath(path narrowphase.Path, displacement spatial.Vec64) {
	end, back := c.Offset, path.DisplacementTo(c.body.centre).Neg()
	if !narrowphase.WorthSweeping(back, 0) {
		return
	}
	c.filterGroup(solidGroup{displacement: displacement})
	defer c.filterGroup(solidGroup{})
	start := end.Add(back)
	if !narrowphase.WorthSweeping(back, c.body.safeStep) && !c.centreIsBlocked(start, end, nil) {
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
	if c.centreIsBlocked(start, end, nil) || narrowphase.WorthSweeping(stopped.Sub(end), 4*c.body.tolerance) && c.deepestOverlap(false).solid == 0 {
		c.Offset = stopped
	} else {
		c.Touches = touches
	}
}
