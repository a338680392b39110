package character

import (
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Clearance is the room that a move needs in order to meet nothing. It spares most moves in open space the [Controller].
//
// It is for a body of one convex part that has not been carried, pushed or teleported, and that has no floor. If every solid
// keeps out of the room, [Controller.Move] would make the whole step, keep the velocity and touch nothing. A change to the
// controller must keep that true. A test in package collision plays random scenes both ways.
type Clearance struct {
	// Area bounds the body over its whole step, and the short casts with which the controller then looks for surfaces.
	Area spatial.Rect64
	// Depth is how far the AABB of a solid that has an area may reach into Area. It lets a body slide flush along a wall.
	Depth float64

	gap float64 // more than those casts and the tolerance together
}

// Set measures the room for a body with given bounds and position. With axisAligned,
// the body is TopDown and has the default Up, so the controller casts only along the axes on which it moves.
// It reports false if the body is too small for its distance from the origin, so that rounding could decide.
func (c *Clearance) Set(bounds spatial.Rect64, position, step, velocity spatial.Vec64, axisAligned bool) bool {
	tolerance := toleranceOf(bounds, position)
	size := bounds.Size()
	// A cast is 3 tolerances long. That for a floor is longer, by up to the inverse of the least minFloorCos.
	if cast := float64(4 * tolerance); axisAligned {
		by := step.Add(spatial.Vec64{X: sign(velocity.X), Y: sign(velocity.Y)}.Mul(cast))
		c.Area, c.gap = bounds.Stretch(by), float64(4*cast)
	} else {
		c.Area, c.gap = bounds.Stretch(step).Grow(1000*cast), float64(4000*cast)
	}
	c.Depth = float64(0.25 * tolerance) // half of an obstacle's inset, which leaves room for the rounding of a circle's radius
	return 32*tolerance < spatial.Max(size.X, size.Y)
}

// sign returns 1, -1 or 0. Headings are too random to predict, so it is written to need no branch.
func sign(v float64) float64 {
	var positive, negative int
	if v > 0 {
		positive = 1
	}
	if v < 0 {
		negative = 1
	}
	return float64(positive - negative)
}

// PassesCircle reports whether a round body keeps out of a circle's way, although their AABBs may overlap.
// Offset leads from the body's centre to the circle's, and radii is the sum of the two radii.
func (c *Clearance) PassesCircle(offset, step spatial.Vec64, radii float64) bool {
	if along, square := offset.Dot(step), step.Dot(step); along >= square {
		offset = offset.Sub(step)
	} else if along > 0 {
		offset = offset.Sub(step.Mul(along / square))
	}
	least := float64(radii*(1+narrowphase.Epsilon32)) + c.gap
	return offset.Dot(offset) > least*least
}
