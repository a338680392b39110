package collision

import (
	"cmp"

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
// A shift is an extra move after the body's own, when something that moved later pushes the body or moves its floor.
type mover struct {
	bodyWorld
	controller *character.Controller
	shape      *Shape

	teleported  bool          // the body is new, or the game has written its position
	localCentre optional.Vec2 // the centre of the body's thickest part, which poseHistory keeps for the next tick; not set in a shift

	parts  []narrowphase.Primitive // scratch: the shape, in the controller's form
	inPath []entity.ID             // scratch: the bodies in the way of a solid descendant of this body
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
	// The shifts that this move sets off, directly or not, share its budget. A shift replaces the pointer with its cause's.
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

// beginController gives the controller the body, whose collider must not be Empty. The velocity and the step,
// which is the displacement to make, are in world space.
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

// publish brings each of the body's scenes up to date with a step (a displacement and a turn) that has been
// written to its transform. It also records that the body's own move for this tick has started.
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

// crossSensors records an impact (a contact with a time of impact) for each sensor that the controller's move has taken the body
// into, in each of its scenes. A sensor that itself moves far in this tick may have been elsewhere at
// the time, so that pair is left to the [sweeper], which takes both paths into account.
func (m *mover) crossSensors() {
	for _, scene := range m.scenes {
		tracker := scene.contacts
		findSensors := func(to *character.SolidList, sweep spatial.Sweep, maxMove float64) {
			scene.collectParts(to, m.id, sweep, func(other *broadphase.Collider) bool {
				if !other.Sensor || !m.canCollideWith(other) {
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
			// A body that began its move inside the sensor has an impact only if the two are not yet in contact.
			if pair := (contact{m.id, sensor}); entered || !tracker.state.has(pair) {
				tracker.impacts = append(tracker.impacts, impact{pair, time})
			}
		})
	}
}

// estimateMove returns about how far a collider goes in this tick. If the collider or
// an ancestor is a body, that body's move is estimated from its velocity, whether or not it has been made yet.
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
