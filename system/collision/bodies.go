package collision

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/system/internal/claim"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

type movingBodies struct {
	ID       []entity.ID
	Velocity []motion.Velocity `cache:"read"`
	_        []Body
	_        []Collider
	_        []transform.Transform2d
	_        []renderdata.Tilemap `cache:"without"`
}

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
	b.keepMarked()
	b.cache.OnEnter(func(id entity.ID) { dropForeignFooting(w, id) })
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
