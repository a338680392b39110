package collision

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/internal/claim"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

type (
	movingBodies struct {
		ID       []entity.ID
		Velocity []motion.Velocity `cache:"read"`
		_        []Body
		_        []Collider
		_        []transform.Transform2d
		_        []render.Tilemap `cache:"without"`
	}
	unclaimedBodies struct {
		_ []Body
		_ []Collider
		_ []transform.Transform2d
		_ []motion.Velocity
		_ []render.Tilemap  `cache:"without"`
		_ []motion.External `cache:"without"`
	}
)

// bodies moves a scene's bodies one after another, each among the others as they then are.
//
// A body that is in several running scenes is moved by the first of them, among the solids of all.
type bodies struct {
	space     *Space
	cache     *system.Cache[movingBodies]
	body      entity.Access[Body]
	transform entity.Access[transform.Transform2d]
	velocity  entity.Access[motion.Velocity]
	gravity   entity.Access[motion.Gravity]

	running  *once.List[*bodies] // those of every scene that runs in this tick
	claims   claim.Claims
	began    uint64 // the last tick whose start it heard
	prepared uint64 // the tick for which prepare has run
	pass     uint64 // counts those ticks

	sliders   []*slider // one for each move in progress, since a move may set off others
	depth     int       // how many are in use
	shiftedAt uint64    // the last pass in which a body was shifted
	fast      fastMoves
	arrivals  []arrival
}

// arrival is an event that waits until every body has moved.
type arrival struct {
	side  side
	event Landed
}

func init() {
	claim.IsBody = func(w *entity.World, id entity.ID) bool {
		_, ok := entity.Value[Body](w, id)
		return ok
	}
}

func newBodies(s *Space) *bodies {
	c, w := s.c, s.c.World()
	b := &bodies{
		space: s, cache: system.NewCache[movingBodies](c),
		body: entity.Of[Body](w), transform: entity.Of[transform.Transform2d](w),
		velocity: entity.Of[motion.Velocity](w), gravity: entity.Of[motion.Gravity](w),
		running: once.ListOf[*bodies](c), fast: fastMoves{of: map[entity.ID]fastMove{}},
	}
	s.isBody = b.cache.Has
	b.claims = claim.Of(c)
	system.On(c, func(e system.Began) {
		b.began = e.Tick
		b.running.Add(e.Tick, b)
		b.claims.ForCollision(e.Tick, s.isBody)
	}, system.In(system.Propagate))
	system.On(c, func(system.Restored) { b.began, b.prepared, b.arrivals = 0, 0, b.arrivals[:0] })
	*system.Transient[bodyTest](c) = b.cache.Has
	external, unclaimed := entity.Of[motion.External](w), system.NewCache[unclaimedBodies](c)
	unclaimed.OnEnter(func(id entity.ID) { c.Fail(external.Set(id, motion.External{})) })
	b.cache.OnEnter(func(id entity.ID) { dropForeignFooting(w, id) })
	b.cache.OnLeave(func(id entity.ID) {
		if _, claimed := external.Value(id); claimed && !isBodyInAnyScene(scene.StageOf(c), id) {
			c.Fail(external.Remove(id))
		}
	})
	return b
}

// prepare readies the scene for its bodies to move, once in a tick. Transforms must have been propagated.
func (b *bodies) prepare(tick uint64) {
	if b.prepared != tick {
		b.prepared = tick
		b.pass++
		b.space.refresh()
		b.space.history.begin(tick)
		b.findFastMoves()
	}
}

func (b *bodies) moveAll(e system.Computation) {
	b.space.refresh()
	b.prepare(e.Tick)
	late := b.began != e.Tick // enabled during this tick, so other scenes have taken its shared bodies for their own
	for _, other := range b.running.At(e.Tick) {
		if other != b && other.prepared != e.Tick && b.sharesBodiesWith(other) {
			other.prepare(e.Tick)
		}
	}
	move := func(id entity.ID) {
		if !late || !slices.ContainsFunc(b.running.At(e.Tick), func(other *bodies) bool { return other.cache.Has(id) }) {
			b.move(id, e)
		}
	}
	// Bodies with attached solids go first, so that the others meet those solids where they end up.
	for id := range b.cache.IDs() {
		if b.hasAttachedSolid(id) {
			move(id)
		}
	}
	for id := range b.cache.IDs() {
		move(id)
	}
	b.settleRiders(e)
}

func (b *bodies) sharesBodiesWith(other *bodies) bool {
	for batch := range b.cache.Batches() {
		if other.cache.Has(batch.ID[0]) {
			return true
		}
	}
	return false
}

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

// startMove returns a slider for a body, and marks the body as moving until endMove.
func (b *bodies) startMove(id entity.ID, e system.Computation) *slider {
	if b.depth == len(b.sliders) {
		b.sliders = append(b.sliders, &slider{world: b.space.c.World()})
	}
	m := b.sliders[b.depth]
	b.depth++
	m.id, m.tick, m.movedWith, m.localCentre = id, e, geom.Vec{}, optional.Vec2{}
	m.keptUp, m.pushed = false, false
	m.root, m.shiftsLeft = m, shiftsPerBody*b.cache.Len()
	b.findScenes(m)
	m.setMoving(true)
	return m
}

func (b *bodies) endMove(m *slider) {
	m.setMoving(false)
	b.depth--
}

// findScenes gives a slider this scene, and the others that run and have its body.
func (b *bodies) findScenes(m *slider) {
	id, tick := m.id, m.tick.Tick
	m.scenes = append(m.scenes[:0], b)
	for _, other := range b.running.At(tick) {
		if other != b && other.prepared == tick && other.cache.Has(id) && other.space.member(id) != nil {
			m.scenes = append(m.scenes, other)
		}
	}
}

// moved brings the scene up to date with a step that one of its bodies has made.
func (b *bodies) moved(by *slider, step motion.Step) {
	s := b.space
	slot, _ := s.slotOf(step.ID)
	state := &s.details[slot].moveState
	if state.turnAt = b.pass; by.movedWith != (geom.Vec{}) {
		state.movedWith, state.movedWithAt = by.movedWith, b.pass
	}
	if by.pushed {
		state.pushedAt = b.pass
	}
	if by.keptUp {
		state.keptUpAt = b.pass
	}
	if step.By != (mgl32.Vec2{}) || step.Turn != 0 {
		if s.catchUp(slot); !by.teleported {
			state.movedAt = b.pass
		}
		s.travel.nextSteps = append(s.travel.nextSteps, step)
	}
	if last := s.history.record(&s.members[slot]); by.localCentre.IsSet() {
		last.Centre = by.localCentre
	}
}

func (b *Body) check(v *motion.Velocity, shape *Shape) error {
	for i := range shape.count() {
		if part, _ := shape.part(i); len(part.Points) == 2 && part.Radius == 0 {
			return fmt.Errorf("%w: a body's segment needs a radius, or it would slip through seams", ErrShape)
		}
	}
	if !inRange(v.Linear[0], v.Linear[1], v.Angular) {
		return fmt.Errorf("%w: the body's velocity %v must be finite and within %g", ErrRange, *v, MaxCoordinate)
	}
	return b.Validate()
}

// Validate returns the [ErrRange] with which the body's own fields would fail a game, or nil.
func (b Body) Validate() error {
	switch slope := b.MaxSlope.Or(DefaultMaxSlope); {
	case !inRange(b.Up[:]...):
		return fmt.Errorf("%w: the body's Up, %v, must be finite", ErrRange, b.Up)
	case !(slope >= 0 && slope < math.Pi/2):
		return fmt.Errorf("%w: the body's MaxSlope, %v, must be in radians, from 0 to less than a right angle", ErrRange, b.MaxSlope)
	}
	return nil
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

func (b *bodies) announce() {
	slices.SortFunc(b.arrivals, func(x, y arrival) int {
		return cmp.Or(x.event.ID.Index()-y.event.ID.Index(), int(x.side)-int(y.side))
	})
	for _, a := range b.arrivals {
		switch c := b.space.c; {
		case !c.World().Alive(a.event.ID):
		case a.side == floorSide:
			system.Emit(c, a.event)
		case a.side == wallSide:
			system.Emit(c, HitWall(a.event))
		default:
			system.Emit(c, HitCeiling(a.event))
		}
	}
	b.arrivals = b.arrivals[:0]
}

// bodyTest reports whether a scene's collision system moves an entity. It is nil in a scene that has no such system.
type bodyTest func(entity.ID) bool

// isBodyInAnyScene reports whether some scene's collision system still has an entity as a body, so that it must stay External.
func isBodyInAnyScene(stage *scene.Stage, id entity.ID) bool {
	return stage.InAnyScene(id, func(sceneID string) bool {
		isBody, err := scene.Transient[bodyTest](stage, sceneID)
		return err == nil && *isBody != nil && (*isBody)(id)
	})
}
