package collision

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// This file moves one body: first its own move of the tick, and then any shifts, which are extra moves caused by what moves later.
// Both turn components into a call of the character controller, and store the outcome in components.
//
// A body's anchor is its position in its floor's space, by which it rides a moving floor. Its centre is that of its thickest
// convex part. Its carried path is the motion that tweens, parents and its own rotation gave it before the controller runs.

// localMove is the move that a body's velocity asks for, in the space of the body's parent.
type localMove struct {
	from, step  mgl32.Vec2
	rotation    float32 // in radians; it has been applied to the transform already
	hasParent   bool
	parentSpace narrowphase.Pose
}

// move makes a body's own move, unless it has had that in this tick. A body that it stands on moves first.
func (b *bodySystem) move(id entity.ID, e system.Computation) {
	state := b.stateOf(id)
	if state == nil || state.started || b.movedByMotion(id, e.Tick) {
		return
	}
	state.started = true
	m := b.beginMove(id, e)
	defer b.endMove(m)
	body, velocity := b.body.Get(id), b.velocity.Get(id)
	if floor := body.Floor.Other; floor != 0 && b.cache.Has(floor) {
		b.move(floor, e)
	}
	if gravity, ok := b.gravity.Value(id); ok {
		velocity.Linear = gravity.Apply(velocity.Linear, e.Delta)
	}
	if err := body.check(velocity, m.shape); err != nil {
		failEntity(b.c, id, err)
		return
	}
	before := m.self.Matrix
	move := localMove{step: fmath.Mul2(velocity.Linear, e.Delta), rotation: float32(velocity.Angular * e.Delta), hasParent: m.world.Parent(id) != 0}
	if velocity.Angular != 0 {
		b.local.Get(id).Rotate(move.rotation)
	}
	if move.hasParent || velocity.Angular != 0 { // the parent may be a body that has just moved
		b.sync.updatePose(m.self)
	}
	local, _ := b.local.Value(id)
	move.from = local.Position
	to := move.from.Add(move.step)
	if m.self.Empty { // nothing can stop it
		body.Floor, body.Wall, body.Ceiling, body.Crushed, body.Footing = Touch{}, Touch{}, Touch{}, false, Footing{}
	} else {
		move.parentSpace = m.parentSpace(local)
		to = b.moveAndSlide(m, body, &velocity.Linear, &move)
	}
	if to != move.from {
		b.local.Get(id).Position = to
	}
	m.publish(motion.Step{ID: id, By: to.Sub(move.from), Turn: move.rotation})
	if m.self.Matrix != before {
		m.moveAttachedSolids(id)
	}
}

// moveAndSlide runs the character controller, stores its outcome in the body and the velocity, and returns the new position.
// [freeMover.tryMove] makes the same writes for a move that touches nothing.
func (b *bodySystem) moveAndSlide(m *mover, body *Body, velocity *mgl32.Vec2, move *localMove) (to mgl32.Vec2) {
	incoming := move.parentSpace.Vector(spatial.FromVec2(*velocity))
	m.beginController(body, incoming, move.parentSpace.Vector(spatial.FromVec2(move.step)))
	request := b.request(m, body, move)
	m.controller.Move(&request)
	m.crossSensors()

	outcome := &m.controller.Outcome
	for side, touch := range [...]*Touch{character.Floor: &body.Floor, character.Wall: &body.Wall, character.Ceiling: &body.Ceiling} {
		now := Touch(outcome.Touches[side])
		otherWall := touch == &body.Wall && fmath.Dot2(now.Normal, touch.Normal) <= 0 // it faces a right angle or more from the last
		if now.Other != 0 && (touch.Other == 0 || otherWall) {
			b.events = append(b.events, touchEvent{character.Side(side), Landed{m.id, now.Other, now.Normal, *velocity}})
		}
		*touch = now
	}
	to = spatial.FromVec2(move.from).Add(move.parentSpace.InverseVector(outcome.Offset)).Vec2()
	body.Crushed, body.Footing = outcome.Crushed, Footing{Known: true, Position: to, Passing: outcome.InOneWay}
	if floor := m.find(body.Floor.Other); floor != nil {
		body.Footing.setAnchor(floor.Pose().InversePoint(m.self.Position().Add(outcome.Offset)))
	}
	if outcome.Velocity != incoming { // an unchanged velocity is left alone, since converting it to the world and back would round it
		*velocity = move.parentSpace.InverseVector(outcome.Velocity).Vec2()
	}
	return to
}

// request works out what has happened to a body since its last move. It also sets the mover's teleported and localCentre.
func (b *bodySystem) request(m *mover, body *Body, move *localMove) character.Request {
	// If the body is not where its last move left it, then either a tween has moved it, which reports a motion.Step, or the game has.
	footing, start := &body.Footing, m.self.Position()
	inPlace := footing.Known && footing.Position == move.from
	m.teleported = !footing.Known || !inPlace && b.paths.stepOf(m.id).By == mgl32.Vec2{}
	r := character.Request{Teleported: m.teleported, WasCrushed: body.Crushed, LiftedByOneWay: inPlace && !footing.Passing}
	if floor := m.find(body.Floor.Other); floor != nil && inPlace && !floor.Empty {
		r.Floor, r.FloorAnchor = floor.ID, floor.Pose().Point(footing.anchor())
	}

	var ownRotation float64 // the part of the carried path's rotation that is not a parent's
	if !inPlace || move.hasParent || move.rotation != 0 {
		spin := narrowphase.Path{Rotation: math.Copysign(1, move.parentSpace.Determinant()) * float64(move.rotation), Pivot: start}
		simulated, fast := b.paths.worldPath(m.id).Path, m.fastPathsOf(m.id)
		if m.teleported {
			fast.Total = fast.Simulated
		}
		r.Carried.Simulated = simulated.Compose(spin)
		r.Carried.Total = cmp.Or(fast.Total, simulated).Compose(spin)
		ownRotation = float64(b.paths.stepOf(m.id).Turn + move.rotation)
	}

	// Whatever has moved the centre relative to the position, beyond the rotation in the carried path, is the request's CentreShift.
	centre, lastCentre := move.parentSpace.InverseVector(m.controller.Centre().Sub(start)), b.history.centreOf(m.id)
	m.localCentre = optional.XY(centre.Vec2().Elem())
	// A standing body follows a rotation that the game wrote too. Under a parent, there is no telling whose rotation that is.
	written := r.Floor != 0 && r.Carried.Total.Rotation != r.Carried.Simulated.Rotation
	if written {
		ownRotation = r.Carried.Total.Rotation
	}
	if lastCentre.IsSet() && !m.teleported && (!written || !move.hasParent) {
		r.CentreShift = move.parentSpace.Vector(centre.Sub(spatial.FromVec2(lastCentre.Or(mgl32.Vec2{})).Rotate(ownRotation)))
	}
	return r
}

func (f *Footing) anchor() spatial.Vec64 { return spatial.Vec64{X: f.Anchor[0], Y: f.Anchor[1]} }

func (f *Footing) setAnchor(at spatial.Vec64) { f.Anchor = [2]float64{at.X, at.Y} }

// forgetForeignFloor makes a new body forget its floor if its anchor there is not where the body stands.
// That is so for a Body copied from another game, in which the floor's ID names another entity, or will.
// The body would otherwise be carried to the anchor, as if a platform had moved.
func forgetForeignFloor(w *entity.World, id entity.ID) {
	body, _ := entity.Value[Body](w, id)
	local, _ := entity.Value[transform.Transform2d](w, id)
	if !body.Footing.Known || body.Footing.Position != local.Position || !body.OnFloor() {
		return // its next move will not use the anchor
	}
	floor, alive := transform.Global(w, body.Floor.Other)
	self, _ := transform.Global(w, id)
	at, anchor := spatial.FromVec2(self.Position2d()), poseOfGlobal(floor).Point(body.Footing.anchor())
	// The allowance is 128 roundings of a float32 at that distance from the origin.
	if rounding := 0x1p-16 * (1 + at.Len()); !alive || anchor.Sub(at).Len() > rounding {
		body := entity.Get[Body](w, id)
		body.Floor, body.Footing = Touch{}, Footing{}
	}
}

// A shift moves a body again after its own move of the tick, because something that moved later has run
// into it or has moved its floor. The body's velocity and the surfaces that it touches stay as they are.

// shiftsPerBody bounds the shifts that one move sets off, for each body in the scene. A row needs one or two, but a jammed pile could need any number.
const shiftsPerBody = 4

// shift shifts a body. Run must call one of the controller's Shift methods. Budget points to the number of shifts that
// are left to the move which has caused this one. With nil, the shift has no such cause and gets a budget of its own.
func (b *bodySystem) shift(id entity.ID, e system.Computation, budget *int, run func(*mover)) {
	if budget != nil && *budget == 0 || b.colliders.Find(id).Empty {
		return
	}
	m := b.beginMove(id, e)
	defer b.endMove(m)
	m.shifting, m.shiftBudget = true, cmp.Or(budget, m.shiftBudget)
	*m.shiftBudget--
	body := b.body.Get(id)
	m.beginController(body, spatial.Vec64{}, spatial.Vec64{})
	run(m)
	offset := m.controller.Offset
	if offset.IsZero() {
		return
	}
	m.crossSensors()
	local := b.local.Get(id)
	from := local.Position
	local.Position = spatial.FromVec2(from).Add(m.parentSpace(*local).InverseVector(offset)).Vec2()
	body.Footing.Position = local.Position
	if floor := m.find(body.Floor.Other); floor != nil && !floor.Empty {
		if _, state := m.sceneOf(floor.ID); state.moving { // the floor's pose is not known yet, so have settleRider set the anchor
			state.shifted = true
		}
		body.Footing.setAnchor(body.Footing.anchor().Add(floor.Pose().InverseVector(offset)))
	}
	far := narrowphase.WorthSweeping(offset, b.colliders.SafeStep(m.self))
	for _, scene := range m.scenes {
		state := scene.stateOf(id)
		scene.anyShifted, state.shifted, state.keptUp = true, true, state.keptUp && !far
	}
	m.publish(motion.Step{ID: id, By: local.Position.Sub(from)})
	m.moveAttachedSolids(id)
}

// settleRider ends the pass for a body whose floor was shifted after the body had moved, and first for the bodies under it.
// A body that was pushed itself has gone far enough, and takes a new anchor on its floor. Any other follows its floor.
func (b *bodySystem) settleRider(id entity.ID, e system.Computation) {
	state := b.stateOf(id)
	body, _ := b.body.Value(id)
	if state == nil || state.settled || !state.started || !b.cache.Has(body.Floor.Other) {
		return
	}
	state.settled = true
	b.settleRider(body.Floor.Other, e)
	self, floor := b.colliders.Find(id), b.colliders.Find(body.Floor.Other)
	if floor == nil || floor.Empty || !b.stateOf(floor.ID).shifted {
		return
	}
	floorPose := floor.Pose()
	if !state.pushed {
		by := floorPose.Point(body.Footing.anchor()).Sub(self.Position())
		b.shift(id, e, nil, func(m *mover) { m.controller.ShiftWithFloor(by, floor.ID) })
	}
	b.body.Get(id).Footing.setAnchor(floorPose.InversePoint(self.Position()))
}
