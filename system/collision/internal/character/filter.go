package character

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
)

// solidFilter narrows which solids stop the body during one stage of its move. The zero value lets them all.
type solidFilter struct {
	group  solidGroup
	bodies bodyFilter
	// carrier is the body's floor, while the body follows that floor. Neither it nor the bodies under it are in the way.
	carrier entity.ID
	// riders are the bodies overhead that the body has run into and ignores. They stay until the move ends.
	riders []rider
}

// solidGroup is the solids that have the same displacement, as all the parts of a vehicle have. A solid's displacement
// is how far its move in this tick would have carried the body's centre. It is zero unless the solid is fast, which means
// that it moved too far for depenetration and must be swept.
//
// A cast tests either the group's solids alone or all
// the others, so that a body is not stopped by its own platform. With no displacement, a cast tests every solid.
type solidGroup struct {
	displacement spatial.Vec64
	only         bool // test the group, rather than the others
}

// bodyFilter says whether a cast tests other bodies, solids that are not bodies, or both.
type bodyFilter uint8

const (
	anySolid bodyFilter = iota
	onlyBodies
	onlyNonBodies
)

func (c *Controller) filterGroup(group solidGroup) {
	if group != c.filter.group {
		c.filter.group = group
		c.obstacles.invalidate()
	}
}

func (c *Controller) filterBodies(bodies bodyFilter) {
	c.filter.bodies = bodies
	c.obstacles.invalidate()
}

// isStoppedBy applies the filter to a solid collider.
func (c *Controller) isStoppedBy(id entity.ID) bool {
	f := &c.filter
	if !f.group.displacement.IsZero() {
		if motion := c.motionOf(id); c.sameDisplacement(f.group.displacement, c.displacementOf(&motion)) != f.group.only {
			return false
		}
	}
	if f.bodies != anySolid && c.world.IsBody(id) != (f.bodies == onlyBodies) {
		return false
	}
	isRider := slices.ContainsFunc(f.riders, func(r rider) bool { return r.id == id })
	return !isRider && (f.carrier == 0 || !c.world.IsBody(id) || !c.world.StandsOn(f.carrier, id))
}

// motionOf is World.MotionOf, except that for a body which has just been teleported it leaves out the moves
// that the game made by writing transforms. The body was not there yet, so those cannot have hit it.
func (c *Controller) motionOf(id entity.ID) Motion {
	motion := c.world.MotionOf(id)
	if c.teleported {
		motion.Fast.Total = motion.Fast.Simulated
	}
	return motion
}

// displacementOf returns how far a solid's fast move would have carried the body's centre, from where that was before the tick.
func (c *Controller) displacementOf(solid *Motion) spatial.Vec64 {
	if solid.KeptUp && !solid.CarriedBy.IsZero() { // a body that has kept up with fast solids is in their group
		return solid.CarriedBy
	}
	return solid.Fast.Total.DisplacementFrom(c.body.centre.Sub(c.carried), 1)
}

// sameDisplacement reports whether two solids are in one group. It allows for the rounding of poses, from which the displacements
// of written moves come. A solid that has no displacement, such as a wall, is in no group, however short that group's displacement is.
func (c *Controller) sameDisplacement(a, b spatial.Vec64) bool {
	if a.IsZero() || b.IsZero() {
		return false
	}
	return a.Sub(b).Len() <= max(min(16*c.body.tolerance, c.body.SafeStep/4), a.Len()*0x1p-14)
}
