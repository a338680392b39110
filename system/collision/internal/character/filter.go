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

func (q *solidQuery) filterGroup(group solidGroup) {
	if group != q.filter.group {
		q.filter.group = group
		q.obstacles.invalidate()
	}
}

func (q *solidQuery) filterBodies(bodies bodyFilter) {
	q.filter.bodies = bodies
	q.obstacles.invalidate()
}

// isStoppedBy applies the filter to a solid collider.
func (q *solidQuery) isStoppedBy(id entity.ID) bool {
	f := &q.filter
	if !f.group.displacement.IsZero() {
		if motion := q.motions.motionOf(id); q.motions.sameDisplacement(f.group.displacement, q.motions.displacementOf(&motion)) != f.group.only {
			return false
		}
	}
	if f.bodies != anySolid && q.world.IsBody(id) != (f.bodies == onlyBodies) {
		return false
	}
	isRider := slices.ContainsFunc(f.riders, func(r rider) bool { return r.id == id })
	return !isRider && (f.carrier == 0 || !q.world.IsBody(id) || !q.world.StandsOn(f.carrier, id))
}
