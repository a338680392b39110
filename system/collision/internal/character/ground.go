package character

import (
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
)

// detectSurfaces ends a move. With short casts, it finds the wall that the body is pushing against and the
// floor or the ceiling that the body is flush with. A body that was standing also snaps down to a floor that slopes away.
func (c *Controller) detectSurfaces(wasStanding bool) {
	rules := &c.surfaces
	across, near := rules.up.Perp(), c.flushDistance()
	if speed := c.Velocity.Dot(across); speed != 0 {
		c.snapToWallOrCeiling(across.Mul(math.Copysign(near, speed)))
	}
	c.Touches[Floor] = Touch{} // the slide may have hit a floor and then left it
	switch rise := c.Velocity.Dot(rules.up); {
	case rules.topDown && rise == 0:
	case rules.topDown || goesInto(c.Velocity, rules.up.Neg()):
		c.snapToWallOrCeiling(rules.up.Mul(math.Copysign(near, rise)))
	default:
		reach := near / rules.minFloorCos
		if wasStanding { // add what the steepest floor drops over the step, up to the body's height
			gradient := math.Sqrt(1-float64(rules.minFloorCos*rules.minFloorCos)) / rules.minFloorCos
			reach += min(float64(math.Abs(c.step.Dot(across))*gradient), c.body.bounds.Size().Dot(rules.up.Abs()))
		}
		c.snapToFloor(rules.up.Mul(-reach))
	}
}

// flushDistance is how far from a surface the body may be and still count as touching it.
func (c *Controller) flushDistance() float64 { return float64(3 * c.body.tolerance) }

// snapToWallOrCeiling puts the body flush with the first surface within an offset of it, unless that is a floor.
func (c *Controller) snapToWallOrCeiling(by spatial.Vec64) {
	if h, ok := c.cast(by); ok && c.surfaces.sideOf(h.normal) != Floor {
		c.snap(h, by)
	}
}

// snapToFloor puts the body flush with the first surface within an offset of it, if that is a floor.
func (c *Controller) snapToFloor(by spatial.Vec64) {
	switch h, ok := c.cast(by); {
	case !ok:
	case c.surfaces.sideOf(h.normal) == Floor:
		c.snap(h, by)
	default:
		c.standIfWedged(h)
	}
}

// snap moves the body up to the hit of a cast, and out of any overlap within the tolerance, and records the touch.
func (c *Controller) snap(h hit, by spatial.Vec64) {
	c.Offset = c.Offset.Add(by.Mul(h.time)).Sub(h.normal.Mul(min(h.distance, 0)))
	c.touch(h)
}

// standIfWedged makes a floor of the steep surface under the body, if another keeps the body from sliding down it, as in a V.
func (c *Controller) standIfWedged(under hit) {
	up, slope := c.surfaces.up, under.normal
	if under.distance > c.flushDistance() || slope.Dot(up) <= uprightTolerance {
		return
	}
	id, point := under.obstacle.ID, under.obstacle.contactPoint(c.Offset, slope) // the next cast may overwrite the obstacle
	downhill := slope.Mul(slope.Dot(up)).Sub(up).Unit()
	if other, ok := c.cast(downhill.Mul(c.body.safeStep)); ok && other.distance <= c.flushDistance() {
		c.touchAt(id, point, up)
	}
}
