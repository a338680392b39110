package collision

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/character"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
)

// bodyWorld is the [character.World] of one moving body: the colliders and the other bodies of all the running scenes that have it.
// That interface documents the exported methods.
//
// A move is fast if it is too long for depenetration, so that the controller must sweep it. A shift is an extra move of a body
// after its own. An attached solid is a solid descendant of a body. Each scene is represented by its [bodySystem].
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

// canCollideWith reports whether the body's layers match a collider's. It is false for the body
// itself, and for its descendants, which would push it for ever.
func (w *bodyWorld) canCollideWith(other *broadphase.Collider) bool {
	return w.self.LayersMatch(&other.Filter) && !w.isInSubtree(other.ID, w.id)
}

// isInSubtree reports whether an entity is root or a descendant of root.
func (w *bodyWorld) isInSubtree(id, root entity.ID) bool {
	for id != 0 && id != root {
		id = w.world.Parent(id)
	}
	return id != 0
}

func (w *bodyWorld) FindSolids(to *character.SolidList, sweep spatial.Sweep, accept func(entity.ID) bool) {
	stopsBody := func(other *broadphase.Collider) bool {
		return !other.Sensor && w.canCollideWith(other) && accept(other.ID)
	}
	for _, scene := range w.scenes {
		scene.collectParts(to, w.id, sweep, stopsBody)
	}
}

// collectParts adds to a list the convex parts that a sweep of a body may touch, of the scene's colliders for which accept returns true.
func (b *bodySystem) collectParts(to *character.SolidList, body entity.ID, sweep spatial.Sweep, accept func(*broadphase.Collider) bool) {
	set := b.colliders
	add := func(part convexPart) float64 {
		solid := to.Add(part.hull)
		solid.ID, solid.Part = part.owner.ID, part.index
		if part.oneWay && !part.owner.Sensor {
			solid.Top = part.owner.Pose().Y.Unit()
		}
		return 1
	}
	set.SweepNear(set.Find(body), sweep, func(proxy int32) {
		if accept(set.OwnerOf(proxy)) {
			set.searchProxy(&set.hull, proxy, sweep, 1, add)
		}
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
		for _, push := range scene.fast.pushesOf(w.id) {
			to = append(to, push.solid)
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
	switch waiting := !state.started && !scene.movedByMotion(id, w.tick.Tick); {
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
