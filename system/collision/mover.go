package collision

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// mover makes one move or one shift of one body. It owns a character controller, to which it gives the body's
// shape and a [bodyWorld]. Afterwards it updates each of the body's scenes with the result. Movers are reused.
type mover struct {
	bodyWorld
	controller *character.Controller
	shape      *Shape

	teleported  bool          // the body is new, or the game has written its position
	localCentre optional.Vec2 // for lastPose.Centre; not set in a shift

	parts  []narrowphase.Primitive // scratch: the shape, in the controller's form
	inPath []entity.ID             // scratch: the bodies in the way of an attached solid
}

// beginMove returns a mover for a body of the scene, and marks the body as moving until endMove.
func (b *bodySystem) beginMove(id entity.ID, e system.Computation) *mover {
	if b.depth == len(b.movers) {
		m := &mover{}
		m.controller, b.movers = character.New(&m.bodyWorld), append(b.movers, m)
	}
	m := b.movers[b.depth]
	b.depth++
	slot, _ := b.colliders.SlotOf(id)
	m.bodyWorld = bodyWorld{world: b.c.World(), tick: e, id: id, self: &b.colliders.Slots()[slot], scenes: append(m.scenes[:0], b)}
	m.shiftsLeft, m.shiftBudget = shiftsPerBody*b.cache.Len(), &m.shiftsLeft
	m.shape = &b.colliders.shapes[slot].Shape
	m.teleported, m.localCentre, m.controller.Outcome = false, optional.Vec2{}, character.Outcome{}
	for _, other := range b.running.At(e.Tick) {
		if other != b && other.preparedTick == e.Tick && other.cache.Has(id) && other.colliders.Find(id) != nil {
			m.scenes = append(m.scenes, other)
		}
	}
	m.setMoving(true)
	return m
}

func (b *bodySystem) endMove(m *mover) {
	m.setMoving(false)
	b.depth--
}

func (m *mover) setMoving(moving bool) {
	for _, scene := range m.scenes {
		scene.stateOf(m.id).moving = moving
	}
}

// beginController gives the controller the body, which must not be absent. The velocity and the step are in the world.
func (m *mover) beginController(body *Body, velocity, step spatial.Vec64) {
	m.parts = m.parts[:0]
	for i := range m.shape.partCount() {
		m.parts = append(m.parts, m.shape.primitive(i))
	}
	m.controller.Begin(&character.Body{
		Parts: m.parts, Pose: m.self.Pose(), SafeStep: m.scenes[0].colliders.SafeStep(m.self),
		Up: spatial.FromVec2(body.Up), MaxSlope: body.MaxSlope.Or(DefaultMaxSlope), TopDown: body.TopDown, Drop: body.Drop,
	}, velocity, step)
}

// parentSpace returns the pose that takes directions from the space of the body's parent to the world.
func (m *mover) parentSpace(local transform.Transform2d) narrowphase.Pose {
	if m.world.Parent(m.id) == 0 {
		return narrowphase.Identity()
	}
	return parentSpace(m.self.Pose(), local)
}

// publish brings each of the body's scenes up to date with a step that has been written to its transform.
func (m *mover) publish(step motion.Step) {
	outcome := &m.controller.Outcome
	for _, scene := range m.scenes {
		state, c := scene.stateOf(m.id), scene.colliders.Find(m.id)
		state.started, state.carriedBy = true, cmp.Or(outcome.CarriedBy, state.carriedBy)
		state.pushed, state.keptUp = state.pushed || outcome.Pushed, state.keptUp || outcome.KeptUp
		if step.By != (mgl32.Vec2{}) || step.Turn != 0 {
			scene.sync.updatePose(c)
			state.moved = state.moved || !m.teleported
			scene.paths.nextBodySteps = append(scene.paths.nextBodySteps, step)
		}
		if last := scene.history.record(c); m.localCentre.IsSet() {
			last.Centre = m.localCentre
		}
	}
}

// crossSensors gives the body an impact with each sensor that the controller's move has taken it into, in each of its scenes.
// A sensor that is fast too may have been elsewhere at the time, so that pair is left to the sweeper.
func (m *mover) crossSensors() {
	for _, scene := range m.scenes {
		tracker := scene.contacts
		findSensors := func(to *character.SolidList, sweep spatial.Sweep, maxMove float64) {
			scene.collectParts(to, sweep, func(other *broadphase.Collider) bool {
				if !other.Sensor || !m.meets(other) {
					return false
				}
				fast := narrowphase.WorthSweeping(scene.estimateMove(other, m.tick.Delta), maxMove)
				if fast {
					tracker.sweeper.requested = append(tracker.sweeper.requested, m.id, other.ID)
				}
				return !fast
			})
		}
		m.controller.CrossSensors(findSensors, func(sensor entity.ID, time float64, entered bool) {
			if pair := (contact{m.id, sensor}); entered || !tracker.state.has(pair) {
				tracker.impacts = append(tracker.impacts, impact{pair, time})
			}
		})
	}
}

// estimateMove returns about how far a collider goes in this tick. If the collider or
// an ancestor is a body, that body may not have moved yet, so its move is estimated from its velocity.
func (b *bodySystem) estimateMove(c *broadphase.Collider, delta float32) spatial.Vec64 {
	by, w := b.fast.paths[c.ID].Simulated.DisplacementFrom(c.Position(), 1), b.c.World()
	for id := c.ID; id != 0; id = w.Parent(id) {
		if b.cache.Has(id) {
			velocity, _ := b.velocity.Value(id)
			step := spatial.FromVec2(fmath.Mul2(velocity.Linear, delta))
			if parent := w.Parent(id); parent != 0 {
				step = b.paths.parentSpaceOf(id, parent).Vector(step)
			}
			by = by.Add(step)
		}
	}
	return by
}

// bodyWorld is the [character.World] of one moving body: the colliders and the other bodies of all the running scenes that have it.
// That interface documents the exported methods.
type bodyWorld struct {
	world  *entity.World
	tick   system.Computation
	id     entity.ID
	self   *broadphase.Collider // in the first of the scenes
	scenes []*bodySystem        // the first is the one that moves the body

	// In a shift, the body has met the solids' fast moves already, so they are hidden
	// from the controller. The exception is an attached solid that causes the shift.
	shifting      bool
	attachedSolid entity.ID
	attachedPath  narrowphase.Path

	// shiftBudget points to the number of shifts that may still be made. All those
	// that one move sets off, directly or not, draw on the shiftsLeft of that move.
	shiftBudget *int
	shiftsLeft  int
}

// find returns an entity's collider in the first of the scenes that has it, or nil.
func (w *bodyWorld) find(id entity.ID) *broadphase.Collider {
	if scene, _ := w.sceneOf(id); scene != nil {
		return scene.colliders.Find(id)
	}
	return nil
}

// sceneOf returns the first of the scenes that has a collider, and the collider's state there, or two nils.
func (w *bodyWorld) sceneOf(id entity.ID) (*bodySystem, *moveState) {
	for _, scene := range w.scenes {
		if state := scene.stateOf(id); state != nil {
			return scene, state
		}
	}
	return nil, nil
}

// meets reports whether the body's layers meet a collider's. It leaves out the body's own descendants, which would push it for ever.
func (w *bodyWorld) meets(other *broadphase.Collider) bool {
	return w.self.Meets(&other.Filter) && !w.isInSubtree(other.ID, w.id)
}

// isInSubtree reports whether an entity is root or a descendant of root.
func (w *bodyWorld) isInSubtree(id, root entity.ID) bool {
	for id != 0 && id != root {
		id = w.world.Parent(id)
	}
	return id != 0
}

func (w *bodyWorld) FindSolids(to *character.SolidList, sweep spatial.Sweep, accept func(entity.ID) bool) {
	stopsBody := func(other *broadphase.Collider) bool { return !other.Sensor && w.meets(other) && accept(other.ID) }
	for _, scene := range w.scenes {
		scene.collectParts(to, sweep, stopsBody)
	}
}

// collectParts adds to a list the parts that a sweep may touch, of the scene's colliders for which accept returns true.
func (b *bodySystem) collectParts(to *character.SolidList, sweep spatial.Sweep, accept func(*broadphase.Collider) bool) {
	b.colliders.search(sweep, 1, accept, func(part convexPart) float64 {
		solid := character.Solid{Hull: *part.hull, ID: part.owner.ID, Part: part.index}
		if part.oneWay && !part.owner.Sensor {
			solid.Top = part.owner.Pose().Y.Unit()
		}
		to.Add(&solid)
		return 1
	})
}

func (w *bodyWorld) MotionOf(id entity.ID) character.Motion {
	m := character.Motion{Fast: w.fastPathsOf(id)}
	if scene, state := w.sceneOf(id); scene != nil { // a handler may have removed a pusher since another scene began this one's pass
		_, fast := scene.fast.paths[id]
		m.Moved, m.Placed, m.CarriedBy, m.KeptUp = fast || state.moved, !fast && state.placed, state.carriedBy, state.keptUp && !w.shifting
	}
	return m
}

// fastPathsOf returns a collider's move if that is fast, and otherwise zero.
func (w *bodyWorld) fastPathsOf(id entity.ID) character.Paths {
	if id == w.attachedSolid {
		return character.Paths{Simulated: w.attachedPath, Total: w.attachedPath}
	}
	for _, scene := range w.scenes {
		if paths, ok := scene.fast.paths[id]; ok && !w.shifting {
			return paths
		}
	}
	return character.Paths{}
}

func (w *bodyWorld) AppendPushers(to []entity.ID) []entity.ID {
	for _, scene := range w.scenes {
		pushes := scene.fast.pushes
		for i, _ := slices.BinarySearchFunc(pushes, pushPair{body: w.id}, comparePushes); i < len(pushes) && pushes[i].body == w.id; i++ {
			to = append(to, pushes[i].solid)
		}
	}
	return to
}

func (w *bodyWorld) IsBody(id entity.ID) bool {
	return slices.ContainsFunc(w.scenes, func(scene *bodySystem) bool { return scene.cache.Has(id) })
}

func (w *bodyWorld) StandsOn(upper, lower entity.ID) bool {
	return w.scenes[0].standsOn(upper, func(floor entity.ID) bool { return floor == lower })
}

func (w *bodyWorld) StatusOf(id entity.ID) character.Status {
	scene, state := w.sceneOf(id)
	isSelf := func(floor entity.ID) bool { return floor == w.id }
	isMoving := func(floor entity.ID) bool { return scene.stateOf(floor) != nil && scene.stateOf(floor).moving }
	if !scene.cache.Has(id) {
		return character.NotABody
	}
	switch waiting := !state.started && !scene.claims.MovedByMotion(w.tick.Tick, id); {
	case (waiting || state.moving) && scene.standsOn(id, isSelf):
		return character.Rider
	case state.moving || waiting && scene.standsOn(id, isMoving):
		return character.Stalled
	case waiting:
		return character.Waiting
	}
	return character.Done
}

func (w *bodyWorld) MoveFirst(id entity.ID) {
	scene, _ := w.sceneOf(id)
	scene.move(id, w.tick)
}

func (w *bodyWorld) Push(id entity.ID, by spatial.Vec64, pusher entity.ID) bool {
	if w.isInSubtree(pusher, id) {
		return false
	}
	scene, _ := w.sceneOf(id)
	scene.shift(id, w.tick, w.shiftBudget, func(m *mover) { m.controller.ShiftAhead(by, pusher) })
	return true
}
