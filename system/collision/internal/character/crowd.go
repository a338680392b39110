package character

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
)

// Bodies move one at a time, so a body that a solid carries or pushes finds others in its way that
// the same solid is about to move too. This file deals with such a body by its [Status]:
//
//   - A Rider is ignored. It follows its floor in its own move.
//   - A Stalled body is ignored too, if it is overhead or this is a push. It depenetrates itself afterwards.
//   - A Waiting body makes its move first, since that may take it out of the way.
//   - A body that is Done is pushed ahead of one that a solid pushes, and so on along a row.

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
