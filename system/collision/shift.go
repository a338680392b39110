package collision

import (
	"cmp"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
)

// A shift moves a body again after its own move of the tick, because something that moved later has run
// into it or has moved its floor. The body's velocity and the surfaces that it touches stay as they are.

// shiftsPerBody bounds the shifts that one move sets off, for each body in the scene. A row needs one or two, but a jammed pile could need any number.
const shiftsPerBody = 4

// shift makes a shift of a body, for which run calls one of the controller's Shift methods.
// The budget is that of the move which has set the shift off, or nil if there is none.
func (b *bodySystem) shift(id entity.ID, e system.Computation, budget *int, run func(*mover)) {
	if budget != nil && *budget == 0 || b.colliders.Find(id).Absent {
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
	if floor := m.find(body.Floor.Other); floor != nil && !floor.Absent {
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
	if floor == nil || floor.Absent || !b.stateOf(floor.ID).shifted {
		return
	}
	floorPose := floor.Pose()
	if !state.pushed {
		by := floorPose.Point(body.Footing.anchor()).Sub(self.Position())
		b.shift(id, e, nil, func(m *mover) { m.controller.ShiftWithFloor(by, floor.ID) })
	}
	b.body.Get(id).Footing.setAnchor(floorPose.InversePoint(self.Position()))
}
