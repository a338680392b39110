package character

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// Controller moves one body at a time. Call [Controller.Begin], and then either [Controller.Move] for the body's own
// move of the tick, or one of the Shift methods. Then read the Outcome. It allocates nothing once its buffers have grown.
//
// A solid is a collider that can stop the body. It is fast if it moved too far in the tick for depenetration to tell which side
// it came from, so that it must be swept. A shift is an extra move of a body that has already had its own move in the tick.
// The body's centre is that of its thickest convex part, and decides which side of a solid the body is on.
type Controller struct {
	Outcome // so far, during a move

	body     bodyShape
	surfaces surfaceRules

	// These point to the fields above and to each other, so a Controller must not be copied.
	motions      solidMotions
	solids       solidQuery
	slider       slider
	depenetrator depenetrator
	pushes       pushResolver

	passiveLeg leg           // the part of the move on which the body was carried or pushed
	step       spatial.Vec64 // the displacement that the body's own velocity asks for, after that
}

// Body is the shape and the settings of the body that is to move.
type Body struct {
	Parts []narrowphase.Primitive // must not change during the move
	Pose  narrowphase.Pose        // where the move starts; not singular
	// SafeStep is the longest step of a solid after which an overlap with the body still shows which side the solid came from.
	SafeStep float64

	Up       spatial.Vec64 // away from floors, at any length; zero means +Y
	MaxSlope float32       // the steepest floor, in radians
	TopDown  bool          // every surface is a wall
	Drop     bool          // one-way platforms are ignored
}

// Request is what a body is to do in its own move, and what has happened to it since its last one.
type Request struct {
	// Carried is the path on which tweens, parents and the body's own rotation have brought it to Body.Pose. Solids have not stopped that yet.
	Carried Paths
	// CentreShift is how far a change of scale, rotation or shape has moved the body's centre relative to its position.
	CentreShift spatial.Vec64
	// Floor is the collider that the body rides, or 0. FloorAnchor is where, in the world, the body's place on it now is.
	Floor       entity.ID
	FloorAnchor spatial.Vec64
	// Teleported says that the body is new, or that the game has written its position.
	Teleported bool
	// WasCrushed is the Crushed of its last move.
	WasCrushed bool
	// LiftedByOneWay says that the body was clear of one-way platforms, so any that it is in now has risen into it and must lift it.
	LiftedByOneWay bool
}

// Outcome is the result of a move. All of it is in the world's space.
type Outcome struct {
	Offset   spatial.Vec64 // from where the body started
	Velocity spatial.Vec64 // what the surfaces have left of it
	Touches  [3]Touch      // by Side
	// Crushed says that a moving solid squeezed the body against another, or that the body could reach no free place.
	Crushed bool
	// InOneWay says that the body ended partly through a one-way platform, or is dropping through them.
	InOneWay bool
	// Pushed says that a solid pushed the body, directly or through other bodies.
	Pushed bool
	// CarriedBy is the displacement of the fast solids that carried or pushed the body, or zero.
	CarriedBy spatial.Vec64
	// KeptUp says that the body went the whole of CarriedBy, and so counts as one of those solids.
	KeptUp bool
}

// Touch is a surface that the body is against. The zero value is none.
type Touch struct {
	Other         entity.ID
	Point, Normal mgl32.Vec2
}

// leg is one straight segment of a move. It starts at from, an offset from where the move began, and its displacement is by.
type leg struct{ from, by spatial.Vec64 }

// New returns a controller for bodies in a world.
func New(w World) *Controller {
	c := &Controller{}
	outcome, body, surfaces := &c.Outcome, &c.body, &c.surfaces
	c.motions = solidMotions{world: w, body: body}
	c.solids = solidQuery{world: w, body: body, surfaces: surfaces, motions: &c.motions}
	c.slider = slider{outcome: outcome, world: w, body: body, surfaces: surfaces, solids: &c.solids}
	c.depenetrator = depenetrator{outcome: outcome, world: w, body: body, surfaces: surfaces, motions: &c.motions, solids: &c.solids, slider: &c.slider}
	c.pushes = pushResolver{outcome: outcome, world: w, body: body, motions: &c.motions, solids: &c.solids, slider: &c.slider}
	accept := c.solids.isStoppedBy // bound once, since a function that is passed through an interface is allocated
	c.solids.obstacles.body = body
	c.solids.obstacles.findSolids = func(to *SolidList, sweep spatial.Sweep) { w.FindSolids(to, sweep, accept) }
	return c
}

// Begin starts a move. Step is the offset that the body's velocity asks for in this tick. For a shift, both are zero.
func (c *Controller) Begin(body *Body, velocity, step spatial.Vec64) {
	c.Outcome, c.step = Outcome{Velocity: velocity}, step
	c.body.begin(body)
	c.surfaces.set(body)
	c.motions.bodyCarried, c.motions.bodyTeleported = spatial.Vec64{}, false
	c.solids.obstacles.begin(step, body.Drop)
	c.solids.filter.riders, c.solids.depenetrated = c.solids.filter.riders[:0], false
}

// Centre returns the centre of the body's thickest part, at the start of the move.
func (c *Controller) Centre() spatial.Vec64 { return c.body.centre }

// Move makes the body's own move of the tick.
func (c *Controller) Move(r *Request) {
	c.motions.bodyTeleported = r.Teleported
	centreShift := c.undoCentreShift(r.CentreShift)

	// First comes all that is done to the body.
	c.motions.bodyCarried = r.Carried.Total.DisplacementTo(c.body.centre)
	c.passiveLeg.from = c.motions.bodyCarried.Neg()
	var floorDisplacement spatial.Vec64
	if r.Floor != 0 {
		floorDisplacement = c.rideFloor(r)
	} else {
		c.slider.sweepCarriedPath(r.Carried.Simulated, c.motions.bodyCarried)
	}
	overrun := !c.pushes.applyPushes(floorDisplacement, r.LiftedByOneWay) // the body could not get out of the way of a fast solid
	c.passiveLeg.by = c.Offset.Sub(c.passiveLeg.from)
	c.KeptUp = !narrowphase.WorthSweeping(c.passiveLeg.by.Sub(c.CarriedBy), c.body.SafeStep)
	c.redoCentreShift(centreShift)
	c.Crushed = !c.depenetrator.depenetrate(r.LiftedByOneWay, overrun)

	// Then the body moves by its velocity.
	c.step = c.slider.stopAtRiders(c.step)
	c.slider.slide(c.step)
	c.slider.detectSurfaces(c.step, r.Floor != 0)
	c.InOneWay = c.solids.obstacles.skipOneWay || c.solids.isInOneWay(c.Offset)
}

// rideFloor takes a standing body to its anchor on its floor. It returns the floor's displacement, or zero if the floor is not fast.
func (c *Controller) rideFloor(r *Request) (displacement spatial.Vec64) {
	// The body goes where its floor does, and not where its parent does, so only the rotation is left of the carried path.
	start := c.body.Pose.Origin
	if back := r.Carried.Total.DisplacementTo(start).Neg(); r.WasCrushed || narrowphase.WorthSweeping(back, c.body.SafeStep) {
		c.Offset = back
	}
	toAnchor := r.FloorAnchor.Sub(start).Sub(c.Offset)
	floor := c.motions.motionOf(r.Floor)
	displacement = cmp.Or(c.motions.displacementOf(&floor), floor.CarriedBy)
	c.CarriedBy = displacement
	c.slider.sweepCarriedPath(narrowphase.Path{Rotation: r.Carried.Total.Rotation, Pivot: start}, displacement)
	c.solids.filterGroup(solidGroup{displacement: displacement})
	c.slider.slidePassively(toAnchor, r.Floor, waitForBodies)
	c.solids.filterGroup(solidGroup{})
	if displacement.IsZero() { // the floor is slow, or was teleported, so the body has crossed no sensor on the way
		c.passiveLeg.from = c.Offset
	}
	return displacement
}

// undoCentreShift places the body's parts so that their centre is where it was before Request.CentreShift. The body is carried and
// pushed like that, and so stays on its own side of every solid. It returns the shift, or zero if that is only rounding.
func (c *Controller) undoCentreShift(shift spatial.Vec64) spatial.Vec64 {
	if !narrowphase.WorthSweeping(shift, 4*c.body.tolerance) {
		return spatial.Vec64{}
	}
	pose := c.body.Pose
	pose.Origin = pose.Origin.Sub(shift)
	c.body.place(pose)
	c.solids.obstacles.invalidate()
	return shift
}

// redoCentreShift puts the parts back. If that would take the centre into a solid, the body goes only as far as it can.
func (c *Controller) redoCentreShift(shift spatial.Vec64) {
	if shift.IsZero() {
		return
	}
	c.body.place(c.body.Pose)
	c.solids.obstacles.invalidate()
	if before := c.Offset.Sub(shift); c.solids.centreIsBlocked(before, c.Offset, nil) || c.solids.fellThroughOneWay(before, c.Offset) {
		touches := c.Touches
		c.Offset = before
		c.slider.slidePassively(shift, 0, stopAtBodies)
		c.Touches = touches
	}
}

// A shift moves a body again after its own move of the tick, because something that moved later has run into it or
// has moved its floor. Each method below is one kind of shift, and follows [Controller.Begin] in place of [Controller.Move].
// The Velocity and the Touches of a shift's Outcome mean nothing.

// ShiftAhead moves the body by an offset, ahead of another body that a solid pushes. It pushes the next body in its turn.
func (c *Controller) ShiftAhead(by spatial.Vec64, pusher entity.ID) {
	c.slider.pusher, c.Pushed = pusher, true
	c.slider.slidePassively(by, 0, pushBodies)
	c.passiveLeg = leg{by: c.Offset}
}

// ShiftWithFloor moves the body by an offset, to keep its place on a floor that has been shifted.
func (c *Controller) ShiftWithFloor(by spatial.Vec64, floor entity.ID) {
	c.slider.slidePassively(by, floor, waitForBodies)
	c.passiveLeg = leg{by: c.Offset}
}

// ShiftOutOf moves the body out of the way of a solid, along the Fast path of that solid's [Motion]. The body may be crushed.
func (c *Controller) ShiftOutOf(solid entity.ID) {
	overrun := !c.pushes.applyPush(c.pushes.pushOf(solid), false, true)
	c.Crushed = !c.depenetrator.depenetrate(true, overrun)
	c.passiveLeg = leg{by: c.Offset}
}
