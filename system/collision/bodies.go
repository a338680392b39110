package collision

import (
	"cmp"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/internal/claim"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// movingBodies is the cache type of the bodies that have all the components that a move needs.
type movingBodies struct {
	ID []entity.ID
	_  []motion.Velocity
	_  []Body
	_  []Collider
	_  []transform.Transform2d
	_  []renderdata.Tilemap `cache:"without"`
}

// bodySystem moves one scene's bodies. In each tick it makes a pass, in which they move one after another, each among the others
// as they then are. It decides the order and records which bodies have moved.
// The [freeMover] makes the moves that meet nothing, and a [mover] makes each of the others.
//
// A body that is in several running scenes is moved by the first of them, among the solids of all.
//
// A solid is a collider that is not a sensor. A shift is an extra move of a body after its own,
// when something that moved later pushes it or moves its floor.
type bodySystem struct {
	c         *system.Context
	sync      *colliderSync
	colliders *colliderSet
	paths     *pathTracker
	history   *poseHistory
	contacts  *contactTracker

	cache    *system.Cache[movingBodies]
	body     entity.Access[Body]
	local    entity.Access[transform.Transform2d]
	velocity entity.Access[motion.Velocity]
	gravity  entity.Access[motion.Gravity]

	running      *once.List[*bodySystem] // the body systems of all the scenes that run in this tick
	claims       claim.Claims
	beganTick    uint64 // the last tick whose Began event this system received
	preparedTick uint64 // the tick of the current pass
	pass         uint64 // counts the passes; unlike a tick's number, it never repeats after a restore

	states     []moveState // by the collider's slot
	free       *freeMover
	fast       fastMoves // the colliders that moved far enough to need sweeping against the bodies
	anyShifted bool      // some body has been shifted in this pass
	movers     []*mover  // a stack with one for each move in progress, since a move may set off others
	depth      int       // how many of the movers are in use
	events     []touchEvent
}

// moveState is what has happened to a collider in one pass.
type moveState struct {
	id   entity.ID // with pass, says which collider and pass this is for; stateOf zeroes a state that is stale
	pass uint64

	moved  bool // it has moved, other than by a teleport
	placed bool // it is new, or was teleported

	// The rest are for a body.
	started bool // its own move has begun, and may have ended
	moving  bool // a move or a shift of it is in progress, so the index may have its old pose
	shifted bool // it has been shifted
	settled bool // settleRider has seen it

	// These sum up the character.Outcome of its move and of its shifts.
	pushed, keptUp bool
	carriedBy      spatial.Vec64
}

// touchEvent is a [Landed], a [HitWall] or a [HitCeiling] that waits until every body has moved.
type touchEvent struct {
	side character.Side
	Landed
}

func newBodySystem(sync *colliderSync, paths *pathTracker, history *poseHistory, contacts *contactTracker) *bodySystem {
	c, w := sync.c, sync.c.World()
	b := &bodySystem{
		c: c, sync: sync, colliders: sync.set, paths: paths, history: history, contacts: contacts,
		cache: system.NewCache[movingBodies](c), body: entity.Of[Body](w), local: entity.Of[transform.Transform2d](w),
		velocity: entity.Of[motion.Velocity](w), gravity: entity.Of[motion.Gravity](w),
		running: once.ListOf[*bodySystem](c), claims: claim.Of(c), fast: fastMoves{paths: map[entity.ID]character.Paths{}},
	}
	b.free = newFreeMover(b)
	isBody := b.cache.Has
	system.On(c, func(e system.Began) {
		b.beganTick = e.Tick
		b.running.Add(e.Tick, b)
		b.claims.ForCollision(e.Tick, isBody)
	}, system.In(system.Propagate))
	system.On(c, func(system.Restored) { b.beganTick, b.preparedTick, b.events = 0, 0, b.events[:0] })
	keepBodiesExternal(c, b.cache)
	b.cache.OnEnter(func(id entity.ID) { forgetForeignFloor(w, id) })
	return b
}

// stateOf returns a collider's state in the current pass, or nil if the scene does not have that collider.
func (b *bodySystem) stateOf(id entity.ID) *moveState {
	slot, ok := b.colliders.SlotOf(id)
	if !ok {
		return nil
	}
	grow.To(&b.states, len(b.colliders.Slots())) // for all slots at once, so that pointers to states last through a move
	state := &b.states[slot]
	if state.id != id || state.pass != b.pass {
		*state = moveState{id: id, pass: b.pass}
	}
	return state
}

// prepare brings the colliders up to date and, the first time in a tick, starts a pass. Transforms must have been propagated.
func (b *bodySystem) prepare(tick uint64) {
	b.sync.refresh()
	if b.preparedTick != tick {
		b.preparedTick, b.anyShifted = tick, false
		b.pass++
		b.history.beginTick(tick)
		b.findFastMoves()
	}
}

// moveAll makes the tick's pass.
func (b *bodySystem) moveAll(e system.Computation) {
	if b.cache.Len() == 0 {
		b.history.clear()
		return
	}
	intrinsic.Propagate(b.c.World())
	b.prepare(e.Tick)
	for _, other := range b.running.At(e.Tick) {
		if other.preparedTick != e.Tick && b.sharesBodiesWith(other) {
			other.prepare(e.Tick)
		}
	}
	// If this system was enabled in the middle of the tick, the scenes that began the tick have claimed the bodies that it shares.
	late := b.beganTick != e.Tick
	move := func(id entity.ID) {
		if !late || !b.isInOtherScene(id, e.Tick) {
			b.move(id, e)
		}
	}
	b.free.begin(e.Delta, func(id entity.ID) bool {
		return !late && !b.isInOtherScene(id, e.Tick)
	})
	defer b.free.end()
	// Bodies with attached solids (solid descendants) go first, so that the others meet those solids where they end up.
	for id := range b.cache.IDs() {
		if b.hasAttachedSolid(id) {
			move(id)
		}
	}
	batches := b.free.batches[:b.free.used]
	for i := range batches {
		for row, id := range batches[i].ID {
			if !b.free.tryMove(&batches[i], row) {
				move(id)
			}
		}
	}
	if b.anyShifted {
		for id := range b.cache.IDs() {
			b.settleRider(id, e)
		}
	}
}

// movedByMotion reports whether motion has moved one of the scene's bodies. It cannot have if this system began the tick, and so claimed them.
func (b *bodySystem) movedByMotion(id entity.ID, tick uint64) bool {
	return b.beganTick != tick && b.claims.MovedByMotion(tick, id)
}

// isInOtherScene reports whether another scene that began the tick has a body.
func (b *bodySystem) isInOtherScene(id entity.ID, tick uint64) bool {
	return slices.ContainsFunc(b.running.At(tick), func(other *bodySystem) bool { return other != b && other.cache.Has(id) })
}

// sharesBodiesWith tests one body of each batch, since the entities of a batch are all in the same scenes.
func (b *bodySystem) sharesBodiesWith(other *bodySystem) bool {
	for batch := range b.cache.Batches() {
		if other.cache.Has(batch.ID[0]) {
			return true
		}
	}
	return false
}

// standsOn reports whether match returns true for a body's floor, or for the floor of any body lower in its stack.
func (b *bodySystem) standsOn(id entity.ID, match func(floor entity.ID) bool) bool {
	for range b.cache.Len() { // a bound is needed, since bodies with opposite Up may stand on each other
		body, _ := b.body.Value(id)
		if id = body.Floor.Other; id == 0 || match(id) {
			return id != 0
		}
	}
	return false
}

// emitEvents emits the pass's events, in the order of their bodies' indexes.
func (b *bodySystem) emitEvents() {
	slices.SortFunc(b.events, func(x, y touchEvent) int { return cmp.Or(x.ID.Index()-y.ID.Index(), int(x.side)-int(y.side)) })
	for _, e := range b.events {
		switch {
		case !b.c.World().Alive(e.ID):
		case e.side == character.Floor:
			system.Emit(b.c, e.Landed)
		case e.side == character.Wall:
			system.Emit(b.c, HitWall(e.Landed))
		default:
			system.Emit(b.c, HitCeiling(e.Landed))
		}
	}
	b.events = b.events[:0]
}

// Each body has the component motion.External, which makes the motion system leave the body to this one.

// unmarkedBodies is the cache type of the bodies that have yet to be given motion.External.
type unmarkedBodies struct {
	_ []Body
	_ []Collider
	_ []transform.Transform2d
	_ []motion.Velocity
	_ []renderdata.Tilemap `cache:"without"`
	_ []motion.External    `cache:"without"`
}

func init() {
	claim.IsBody = func(w *entity.World, id entity.ID) bool {
		_, ok := entity.Value[Body](w, id)
		return ok
	}
}

// keepBodiesExternal gives motion.External to each body of a scene, and takes it from an entity that is no longer a body in any scene.
func keepBodiesExternal(c *system.Context, bodies *system.Cache[movingBodies]) {
	external := entity.Of[motion.External](c.World())
	system.NewCache[unmarkedBodies](c).OnEnter(func(id entity.ID) { c.Fail(external.Set(id, motion.External{})) })
	bodies.OnLeave(func(id entity.ID) {
		if _, marked := external.Value(id); marked && !isBodyInAnyScene(scene.StageOf(c), id) {
			c.Fail(external.Remove(id))
		}
	})
}

func isBodyInAnyScene(stage *scene.Stage, id entity.ID) bool {
	return stage.InAnyScene(id, func(sceneID string) bool {
		space, err := scene.Transient[Space](stage, sceneID)
		return err == nil && space.bodies != nil && space.bodies.Has(id)
	})
}
