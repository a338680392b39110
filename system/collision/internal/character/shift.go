package character

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
)

// A shift moves a body again after its own move of the tick, because something that moved later has run into it or
// has moved its floor. Each method here is one kind of shift, and follows [Controller.Begin] in place of [Controller.Move].
// The Velocity and the Touches of a shift's Outcome mean nothing.

// ShiftAhead moves the body by an offset, ahead of another body that a solid pushes. It pushes the next body in its turn.
func (c *Controller) ShiftAhead(by spatial.Vec64, pusher entity.ID) {
	c.crowd.pusher, c.Pushed = pusher, true
	c.slidePassively(by, 0, pushBodies)
	c.passiveLeg = leg{by: c.Offset}
}

// ShiftWithFloor moves the body by an offset, to keep its place on a floor that has been shifted.
func (c *Controller) ShiftWithFloor(by spatial.Vec64, floor entity.ID) {
	c.slidePassively(by, floor, waitForBodies)
	c.passiveLeg = leg{by: c.Offset}
}

// ShiftOutOf moves the body out of the way of a solid, along the Fast path of that solid's [Motion]. The body may be crushed.
func (c *Controller) ShiftOutOf(solid entity.ID) {
	overrun := !c.applyPush(c.pushOf(solid), false, true)
	c.Crushed = !c.depenetrate(true, overrun)
	c.passiveLeg = leg{by: c.Offset}
}
