package collision

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform/fmath"
)

// move moves a body once in a tick, and before it any body that it stands on.
func (b *bodies) move(id entity.ID, e system.Computation) {
	s := b.space
	slot, ok := s.slotOf(id)
	if !ok || s.details[slot].turnAt == b.pass || b.claims.MovedByMotion(e.Tick, id) {
		return
	}
	s.details[slot].turnAt = b.pass
	m := b.startMove(id, e)
	defer b.endMove(m)
	body, velocity := b.body.Get(id), b.velocity.Get(id)
	if floor := body.Floor.Other; floor != 0 && b.cache.Has(floor) {
		b.move(floor, e)
	}
	if gravity, ok := b.gravity.Value(id); ok {
		velocity.Linear = gravity.Apply(velocity.Linear, e.Delta)
	}
	if err := body.check(velocity, &s.details[slot].shape); err != nil {
		s.fail(id, err)
		return
	}
	before := s.members[slot].pose
	turn := float32(velocity.Angular * e.Delta)
	if velocity.Angular != 0 {
		b.transform.Get(id).Rotate(turn)
	}
	parented := s.c.World().Parent(id) != 0
	if parented || velocity.Angular != 0 {
		s.catchUp(slot)
	}
	local, _ := b.transform.Value(id)
	move := bodyMove{from: local.Position, step: fmath.Mul2(velocity.Linear, e.Delta), turn: turn, frame: geom.Identity(), delta: e.Delta, parented: parented}
	to := move.from.Add(move.step)
	if self := &s.members[slot]; self.absent {
		body.Floor, body.Wall, body.Ceiling, body.Crushed, body.Footing = Touch{}, Touch{}, Touch{}, false, Footing{}
	} else {
		if parented {
			move.frame = frameOf(widePose(&self.pose), local)
		}
		to = b.slide(m, slot, body, &velocity.Linear, &move)
	}
	if to != move.from {
		b.transform.Get(id).Position = to
	}
	for _, scene := range m.scenes {
		scene.moved(m, motion.Step{ID: id, By: to.Sub(move.from), Turn: turn})
	}
	if s.members[slot].pose != before {
		m.moveAttachedSolids(id)
	}
}

// bodyMove is the move that a body's velocity asks for, in its parent's space.
type bodyMove struct {
	from, step mgl32.Vec2
	turn       float32   // which has been made already
	frame      geom.Pose // turns directions in the parent's space to the world's
	delta      float32
	parented   bool
}

// slide makes one move, records it in the body and its velocity, and returns the new position.
func (b *bodies) slide(m *slider, slot int32, body *Body, velocity *mgl32.Vec2, move *bodyMove) mgl32.Vec2 {
	s, frame := b.space, move.frame
	start, by, was := widePose(&s.members[slot].pose).At, frame.Turn(geom.Wide(move.step)), *body
	m.begin(s, slot, body, frame.Turn(geom.Wide(*velocity)), by)
	incoming := m.velocity

	steady := was.Footing.Known && was.Footing.Position == move.from
	m.teleported = !was.Footing.Known || !steady && s.travel.stepOf(m.self.id).By == mgl32.Vec2{}
	floor := m.member(was.Floor.Other)
	standing := floor != nil && steady && !floor.absent
	includeOneWay, ridden := steady && !was.Footing.Passing, geom.Vec{}
	var travel, whole geom.Path // by tweens, parents and its own turn
	var ownTurn float64         // the part of their turn that is not a parent's
	if !steady || move.parented || move.turn != 0 {
		spin := geom.Path{Turn: math.Copysign(1, frame.X.Cross(frame.Y)) * float64(move.turn), Pivot: start}
		travel, whole = s.travel.routeOf(m.self.id).Path, m.moveOf(m.self.id).whole
		travel, whole = travel.Carrying(spin), cmp.Or(whole, travel).Carrying(spin)
		ownTurn = float64(s.travel.stepOf(m.id).Turn + move.turn)
	}
	centre, lastCentre, drift := frame.Unturn(m.centre.Sub(start)), s.history.centreOf(m.id), geom.Vec{}
	m.localCentre = optional.XY(centre.Narrow().Elem())
	// A standing body follows the whole turn, and under a parent there is no telling whose a written one is.
	if written := standing && whole.Turn != travel.Turn; lastCentre.IsSet() && !m.teleported && (!written || !move.parented) {
		if written {
			ownTurn = whole.Turn
		}
		drift = m.holdCentre(frame.Turn(centre.Sub(geom.Wide(lastCentre.Or(mgl32.Vec2{})).Turned(ownTurn))))
	}
	m.carried = whole.Behind(m.centre)
	pushed := leg{from: m.carried.Neg()}
	if standing {
		// It goes where its floor does, and not where its parent does, so only the turn is left of that path.
		anchor := geom.Vec{X: was.Footing.Anchor[0], Y: was.Footing.Anchor[1]}
		if back := whole.Behind(start).Neg(); was.Crushed || longerAndInRange(back, m.short) {
			m.at = back
		}
		by := widePose(&floor.pose).Apply(anchor).Sub(start).Sub(m.at)
		ridden = cmp.Or(m.displacementOf(floor.id), m.displacementUnder(floor.id))
		m.movedWith = ridden
		m.carry(geom.Path{Turn: whole.Turn, Pivot: start}, ridden)
		m.filterBy(solidGroup{displacement: ridden})
		m.ride(floor.id, by, waitForBodies)
		if m.filterBy(solidGroup{}); ridden == (geom.Vec{}) { // the floor is slow, or was teleported
			pushed.from = m.at
		}
	} else {
		m.carry(travel, m.carried)
	}
	free := m.pushAll(ridden, includeOneWay)
	pushed.by = m.at.Sub(pushed.from)
	m.keptUp = !longerAndInRange(pushed.by.Sub(m.movedWith), m.short)
	m.releaseCentre(drift)
	body.Crushed = !m.separate(includeOneWay, !free)
	by = m.stopAtRiders(by)
	m.slide(by)
	m.feel(by, standing)
	passing := m.passing()
	for _, scene := range m.scenes {
		scene.cross(m, pushed, by, move.delta)
	}

	to := geom.Wide(move.from).Add(frame.Unturn(m.at)).Narrow()
	body.Floor, body.Wall, body.Ceiling = m.touches[floorSide], m.touches[wallSide], m.touches[ceilingSide]
	body.Footing = Footing{Known: true, Position: to, Passing: passing}
	if floor := m.member(body.Floor.Other); floor != nil {
		anchor := widePose(&floor.pose).Undo(start.Add(m.at))
		body.Footing.Anchor = [2]float64{anchor.X, anchor.Y}
	}
	for which, before := range [...]Touch{floorSide: was.Floor, wallSide: was.Wall, ceilingSide: was.Ceiling} {
		now := m.touches[which]
		if now.Other != 0 && (before.Other == 0 || side(which) == wallSide && fmath.Dot2(now.Normal, before.Normal) <= 0) {
			b.arrivals = append(b.arrivals, arrival{side(which), Landed{m.self.id, now.Other, now.Normal, *velocity}})
		}
	}
	if m.velocity != incoming {
		*velocity = frame.Unturn(m.velocity).Narrow()
	}
	return to
}
