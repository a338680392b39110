package collision

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/motion"
)

// Bodies move one at a time, so a body that a solid carries or pushes finds others in its way. This file deals with them:
//
//   - A rider, which stands on the moving body and has yet to move, is ignored. It follows its floor in its own move.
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
	moving      bool // its body's move is in progress, so the index may have its old pose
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
	policy    bodyPolicy
	only      solidKind
	pusher    entity.ID // the solid behind the current push
	movedWith geom.Vec  // for moveState
	riders    []rider
	shifted   []entity.ID // in the current cast
	shifting  bool        // this is a shift, not the body's own move
	attached  attachedMove
	inPath    []entity.ID // the bodies in the way of an attached solid
}

// rider is a body that stands on the slider's, and where the slider's body ran into it.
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
		m.carrier != 0 && m.isBody(id) && m.scenes[0].standsOn(m.carrier, id)
}

// standsOn reports whether a body stands on another, directly or at the top of a stack.
func (b *bodies) standsOn(id, base entity.ID) bool {
	for range b.cache.Len() { // bodies with opposite Up may stand on each other
		body, _ := b.body.Value(id)
		if id = body.Floor.Other; id == 0 || id == base {
			break
		}
	}
	return id == base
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
	switch {
	case (waiting || state.moving) && scene.standsOn(id, m.id):
		m.riders = append(m.riders, rider{id, b.normal, geom.Meeting(&b.with.part, b.with.own, m.at, b.normal).Sub(m.at)})
	case state.moving:
		return false
	case waiting:
		scene.move(id, m.tick)
	case m.policy == pushBodies && !slices.Contains(m.shifted, id) && !m.isInTree(m.pusher, id):
		m.shifted = append(m.shifted, id)
		scene.shift(id, m, func(other *slider) {
			other.pusher = m.pusher
			other.ride(0, rest, pushBodies)
		})
	default:
		return false
	}
	return true
}

// clearWay pushes the bodies that are in the way of a move out of a solid.
func (m *slider) clearWay(by geom.Vec, solid entity.ID) {
	m.policy, m.pusher = pushBodies, solid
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

// shift moves a body again, after its own move in this tick, because of the move that the slider cause is making.
// The body's velocity and touches stay as they are.
func (b *bodies) shift(id entity.ID, cause *slider, move func(*slider)) {
	s := b.space
	slot, _ := s.slotOf(id)
	if b.depth > 0 && b.shifts <= 0 || s.members[slot].absent {
		return
	}
	m := b.startMove(id, cause.tick)
	defer b.endMove(m)
	b.shifts--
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
	// A body that its own floor pushes keeps its place on that floor.
	if floor := m.member(body.Floor.Other); floor != nil && !floor.absent && floor.id != cause.id {
		by := widePose(&floor.pose).Unturn(m.at)
		body.Footing.Anchor[0] += by.X
		body.Footing.Anchor[1] += by.Y
	}
	for _, scene := range m.scenes {
		scene.moved(m, motion.Step{ID: id, By: local.Position.Sub(from)})
	}
	m.moveAttachedSolids(id)
}
