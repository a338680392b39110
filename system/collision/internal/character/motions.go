package character

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
)

// solidMotions says how solids have moved in this tick, as that affects the moving body. A solid is fast if it moved too far for
// depenetration, and must be swept. Fast solids with the same displacement form a solidGroup, for filtering and for pushes.
type solidMotions struct {
	world World
	body  *bodyShape

	bodyTeleported bool          // see Request.Teleported
	bodyCarried    spatial.Vec64 // how far tweens and parents had moved the body's centre before the move began
}

// motionOf is World.MotionOf, except that for a body which has just been teleported it leaves out the moves
// that the game made by writing transforms. The body was not there yet, so those cannot have hit it.
func (m *solidMotions) motionOf(id entity.ID) Motion {
	motion := m.world.MotionOf(id)
	if m.bodyTeleported {
		motion.Fast.Total = motion.Fast.Simulated
	}
	return motion
}

// displacementOf returns how far a solid's fast move would have carried the body's centre, from where that was before the tick.
func (m *solidMotions) displacementOf(solid *Motion) spatial.Vec64 {
	if solid.KeptUp && !solid.CarriedBy.IsZero() { // a body that has kept up with fast solids is in their group
		return solid.CarriedBy
	}
	return solid.Fast.Total.DisplacementFrom(m.body.centre.Sub(m.bodyCarried), 1)
}

// sameDisplacement reports whether two solids are in one group. It allows for the rounding of poses, from which the displacements
// of written moves come. A solid that has no displacement, such as a wall, is in no group, however short that group's displacement is.
func (m *solidMotions) sameDisplacement(a, b spatial.Vec64) bool {
	if a.IsZero() || b.IsZero() {
		return false
	}
	return a.Sub(b).Len() <= max(min(16*m.body.tolerance, m.body.SafeStep/4), a.Len()*0x1p-14)
}
