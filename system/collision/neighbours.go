package collision

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/motion"
)

// Bodies move one at a time, so a body that a solid carries or pushes finds others in its way. This file deals with them:
//
//   - A rider, which stands on the moving body and has yet to move, is ignored. It follows its floor in its own move.
//     So is any body that cannot move before this move ends, if it is overhead or this is a push. It separates itself afterwards.
//   - Any other body that has yet to move makes its move first, since the same solid may be taking it out of the way.
//   - A body that has moved is shifted ahead of one that a solid pushes, and so on along a row.

// shiftsPerBody bounds the shifts that one move sets off, for each body in the scene. A row needs one or two, but a jammed pile could need any number.
const shiftsPerBody = 4

// moveState is what the current pass knows of a collider's move. Each field that ends in At holds the last pass in which it was so.
type moveState struct {
	turnAt   uint64 // its body began its move
	movedAt  uint64 // it moved, other than by a teleport
	placedAt uint64 // it was new, or was teleported
	// movedWith is the displacement of the fast solids that carried or pushed its body.
	movedWith   geom.Vec
	movedWithAt uint64
	keptUpAt    uint64 // its body went the whole of movedWith, as if it were one of those solids
	pushedAt    uint64 // a solid pushed its body, directly or through other bodies
	shiftedAt   uint64 // its body was shifted
	settledAt   uint64 // settleRider has seen its body
	moving      bool   // its body's move is in progress, so the index may have its old pose
}

// bodyPolicy says what a move does about the bodies in its way.
type bodyPolicy uint8

const (
	stopAtBodies  bodyPolicy = iota
	waitForBodies            // it ignores riders, lets the others move first, and then stops at them
	pushBodies               // it does the same, but shifts them
)

// solidKind narrows the solids that a slider tests.
type solidKind uint8

const (
	anySolid solidKind = iota
	onlyBodies
	onlyNonBodies
)

// neighbours is the part of a slider that concerns other bodies.
type neighbours struct {
	policy         bodyPolicy
	only           solidKind
	pusher         entity.ID // the solid behind the current push
	movedWith      geom.Vec  // for moveState, as are keptUp and pushed
	keptUp, pushed bool
	riders         []rider
	shifted        []entity.ID // in the current cast
	shifting       bool        // this is a shift, not the body's own move
	root           *slider     // makes the move that set off this chain of shifts
	shiftsLeft     int         // of a root
	attached       attachedMove
	inPath         []entity.ID // the bodies in the way of an attached solid
}

// rider is a rider in the slider's way, and where the slider's body ran into it.
type rider struct {
	id            entity.ID
	normal, point geom.Vec // the point is for an offset of zero
}

// stateOf returns the moveState of a collider of the scene, or nil.
func (b *bodies) stateOf(id entity.ID) *moveState {
	if slot, ok := b.space.slotOf(id); ok {
		return &b.space.details[slot].moveState
	}
	return nil
}

func (m *slider) setMoving(moving bool) {
	for _, scene := range m.scenes {
		scene.stateOf(m.id).moving = moving
	}
}

// sceneOf returns the first of the body's scenes that has a collider, and that collider's state there.
func (m *slider) sceneOf(id entity.ID) (*bodies, *moveState) {
	for _, scene := range m.scenes {
		if state := scene.stateOf(id); state != nil {
			return scene, state
		}
	}
	return nil, nil
}

// changeOf reports whether a solid that the slider has met has moved in this tick, and whether it is new or was teleported.
func (m *slider) changeOf(id entity.ID) (moved, placed bool) {
	scene, state := m.sceneOf(id)
	if _, fast := scene.fast.of[id]; fast {
		return true, false
	}
	return state.movedAt == scene.pass, state.placedAt == scene.pass
}

// displacementUnder returns the displacement of the fast solids that have carried or pushed a floor which is a body.
func (m *slider) displacementUnder(floor entity.ID) geom.Vec {
	if scene, state := m.sceneOf(floor); state.movedWithAt == scene.pass {
		return state.movedWith
	}
	return geom.Vec{}
}

func (m *slider) filterKind(only solidKind) { m.only, m.searched = only, false }

// movesAlong reports whether a solid is a rider or, while the body follows its floor, a body lower in the same stack.
func (m *slider) movesAlong(id entity.ID) bool {
	return slices.ContainsFunc(m.riders, func(r rider) bool { return r.id == id }) ||
		m.carrier != 0 && m.isBody(id) && m.scenes[0].standsOn(m.carrier, func(floor entity.ID) bool { return floor == id })
}

// standsOn reports whether is returns true for a body's floor, or for the floor of any body lower in its stack.
func (b *bodies) standsOn(id entity.ID, is func(floor entity.ID) bool) bool {
	for range b.cache.Len() { // bodies with opposite Up may stand on each other
		body, _ := b.body.Value(id)
		if id = body.Floor.Other; id == 0 || is(id) {
			return id != 0
		}
	}
	return false
}

func (b *bodies) isMoving(id entity.ID) bool {
	state := b.stateOf(id)
	return state != nil && state.moving
}

// castAmongBodies is cast, after the bodies in the way have been dealt with as the policy says.
func (m *slider) castAmongBodies(by geom.Vec) (bump, bool) {
	for m.shifted = m.shifted[:0]; ; m.searched = false {
		b, hit := m.cast(by)
		if !hit || m.policy == stopAtBodies || !m.giveWay(b, by.Mul(1-b.t)) {
			return b, hit
		}
	}
}

// giveWay gets a body that has been run into out of the way of the rest of a move, and reports whether the cast is worth making again.
func (m *slider) giveWay(b bump, rest geom.Vec) bool {
	id := b.with.id
	scene, state := m.sceneOf(id)
	if !scene.cache.Has(id) {
		return false
	}
	waiting := state.turnAt != scene.pass && !scene.claims.MovedByMotion(m.tick.Tick, id)
	isRider := (waiting || state.moving) && scene.standsOn(id, func(floor entity.ID) bool { return floor == m.id })
	blocked := state.moving || waiting && scene.standsOn(id, scene.isMoving) // it cannot move before this move ends
	switch {
	case isRider, blocked && (m.policy == pushBodies || m.sideOf(b.normal) == ceilingSide):
		m.riders = append(m.riders, rider{id, b.normal, geom.Meeting(&b.with.part, b.with.own, m.at, b.normal).Sub(m.at)})
	case blocked:
		return false
	case waiting:
		scene.move(id, m.tick)
	case m.policy == pushBodies && !slices.Contains(m.shifted, id) && !m.isInTree(m.pusher, id):
		m.shifted = append(m.shifted, id)
		scene.shift(id, m.tick, m.root, func(other *slider) {
			other.pusher, other.pushed = m.pusher, true
			other.ride(0, rest, pushBodies)
		})
	default:
		return false
	}
	return true
}

// clearWay pushes the bodies that are in the way of a move out of a solid.
func (m *slider) clearWay(by geom.Vec, solid entity.ID) {
	m.policy, m.pusher, m.pushed = pushBodies, solid, true
	m.filterKind(onlyBodies)
	m.castAmongBodies(by)
	m.policy = stopAtBodies
	m.filterKind(anySolid)
}

// stopAtRiders returns what the riders leave of the body's own move. They have yet to follow it, so no cast would find them.
func (m *slider) stopAtRiders(by geom.Vec) geom.Vec {
	for _, r := range m.riders {
		if against(by, r.normal) {
			by = m.deflect(by, r.normal)
			m.deflectVelocity(r.normal)
			m.touches[m.sideOf(r.normal)] = Touch{r.id, r.point.Add(m.at).Narrow(), r.normal.Narrow()}
		}
	}
	return by
}

// shift moves a body again, after its own move in this tick. Root, if given, makes the move that has set this off.
// The body's velocity and touches stay as they are.
func (b *bodies) shift(id entity.ID, e system.Computation, root *slider, move func(*slider)) {
	s := b.space
	slot, _ := s.slotOf(id)
	if root != nil && root.shiftsLeft == 0 || s.members[slot].absent {
		return
	}
	m := b.startMove(id, e)
	defer b.endMove(m)
	m.root = cmp.Or(root, m)
	m.root.shiftsLeft--
	body := b.body.Get(id)
	m.begin(s, slot, body, geom.Vec{}, geom.Vec{})
	m.shifting = true
	move(m)
	if m.shifting = false; m.at == (geom.Vec{}) {
		return
	}
	m.legs = m.legs[:0]
	for _, scene := range m.scenes {
		scene.cross(m, leg{by: m.at}, geom.Vec{}, m.tick.Delta)
	}
	local, frame := b.transform.Get(id), geom.Identity()
	if m.world.Parent(id) != 0 {
		frame = frameOf(widePose(&m.self.pose), *local)
	}
	from := local.Position
	local.Position = geom.Wide(from).Add(frame.Unturn(m.at)).Narrow()
	body.Footing.Position = local.Position
	if floor := m.member(body.Floor.Other); floor != nil && !floor.absent {
		if scene, state := m.sceneOf(floor.id); state.moving { // its pose is not known yet, so leave the anchor to settleRider
			state.shiftedAt = scene.pass
		}
		by := widePose(&floor.pose).Unturn(m.at)
		body.Footing.Anchor[0] += by.X
		body.Footing.Anchor[1] += by.Y
	}
	for _, scene := range m.scenes {
		state := scene.stateOf(id)
		if scene.shiftedAt, state.shiftedAt = scene.pass, scene.pass; longerAndInRange(m.at, m.short) {
			state.keptUpAt = 0
		}
		scene.moved(m, motion.Step{ID: id, By: local.Position.Sub(from)})
	}
	m.moveAttachedSolids(id)
}

// settleRiders deals with the bodies whose floors were shifted after they had moved. One that was
// pushed itself has gone far enough, and takes a new place on its floor. Any other follows its floor.
func (b *bodies) settleRiders(e system.Computation) {
	if b.shiftedAt == b.pass {
		for id := range b.cache.IDs() {
			b.settleRider(id, e)
		}
	}
}

func (b *bodies) settleRider(id entity.ID, e system.Computation) {
	s, state := b.space, b.stateOf(id)
	body, _ := b.body.Value(id)
	if state == nil || state.settledAt == b.pass || state.turnAt != b.pass || !b.cache.Has(body.Floor.Other) {
		return
	}
	state.settledAt = b.pass
	b.settleRider(body.Floor.Other, e)
	floor := s.member(body.Floor.Other)
	if floor == nil || floor.absent || b.stateOf(floor.id).shiftedAt != b.pass {
		return
	}
	place, pose := func() geom.Vec { return widePose(&s.member(id).pose).At }, widePose(&floor.pose)
	if state.pushedAt != b.pass {
		by := pose.Apply(geom.Vec{X: body.Footing.Anchor[0], Y: body.Footing.Anchor[1]}).Sub(place())
		b.shift(id, e, nil, func(m *slider) { m.ride(floor.id, by, waitForBodies) })
	}
	anchor := pose.Undo(place())
	b.body.Get(id).Footing.Anchor = [2]float64{anchor.X, anchor.Y}
}
