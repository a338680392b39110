package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "collision"

// System returns the collision system, which may be added to any number of
// scenes. It moves bodies in the Propagate phase, when all else has moved, and
// finds contacts in the React phase.
func System() system.System { return system.New(Name, setup) }

// setup builds one scene's stages, and subscribes them in the order in which a tick runs them.
//
// The geometry is in four internal packages, none of which reads a component: broadphase finds candidates by their
// AABBs, narrowphase tests them exactly, tilesolids turns tiles into hulls, and character moves one body. The types here join them:
//
//   - [colliderSync] copies changed components into a [colliderSet], which every other stage and every query searches.
//   - [pathTracker] knows how velocities and tweens have moved the colliders, and [poseHistory] where they were in the last tick.
//   - [bodySystem] moves the bodies in the Propagate phase, each through a [mover] unless its [freeMover] finds nothing in the way.
//   - [contactTracker] finds the overlaps in the React phase, with a [pairTester] and a [sweeper], and emits their events.
//
// Only [contacts] is in snapshots. The rest is repaired from components after a restore, and must give the same results however it was built.
func setup(c *system.Context) error {
	c.RefusePhase()
	state, sync := system.State[contacts](c), newColliderSync(c)
	unvalidated3d, index3d := system.NewCache[colliders3d](c), newIndex3d(c)
	paths, history := newPathTracker(sync), newPoseHistory(c.World(), sync.set, state)
	onLeave := func(id entity.ID) {
		history.markTeleported(id)
		sync.remove(id)
	}
	sync.poses.OnLeave(onLeave)
	sync.tilemapPoses.OnLeave(onLeave)
	requireComponents(c, system.In(system.Propagate))
	tracker := newContactTracker(sync, paths, history, state)
	bodies := newBodySystem(sync, paths, history, tracker)
	tracker.sweeper.isBody = bodies.cache.Has
	space := SpaceOf(c)
	space.sync, space.colliders, space.index3d = sync, sync.set, index3d
	space.tracker, space.bodies = tracker, bodies.cache

	system.On(c, func(system.Began) { tracker.forgetMoves() }, system.In(system.Propagate)) // the last tick may have disabled the system before React
	system.On(c, bodies.moveAll, system.In(system.Propagate))
	// Propagation does nothing in the handler that wrote the transforms, so the bodies' events need a handler of their own.
	system.On(c, func(system.Computation) {
		intrinsic.Propagate(c.World())
		bodies.emitEvents()
	}, system.In(system.Propagate))
	system.On(c, func(system.Computation) {
		intrinsic.Propagate(c.World())
		sync.refresh()
		for batch := range unvalidated3d.Changed() {
			for i, id := range batch.ID {
				failEntity(c, id, batch.Collider[i].Validate())
			}
		}
		tracker.update()
		tracker.forgetMoves()
		tracker.trimBuffers()
	}, system.In(system.React))
	system.On(c, func(system.Restored) {
		sync.afterRestore()
		unvalidated3d.DiffRestore(nil)
		index3d.afterRestore()
		history.afterRestore()
		tracker.upToDate = false
		tracker.forgetMoves()
	})
	releaseOnDeactivation(c)
	return nil
}

// watchingScenes says that releaseOnDeactivation has subscribed.
type watchingScenes bool

// releaseOnDeactivation has each scene release its large buffers of contacts when it is deactivated. It subscribes
// once for the whole game, since a handler in each scene would make stopping n scenes quadratic.
func releaseOnDeactivation(c *system.Context) {
	stage, watching := scene.StageOf(c), entity.Transient[watchingScenes](c.World())
	if *watching {
		return
	}
	*watching = true
	eventbus.Subscribe(c.Bus(), func(e scene.Deactivated) {
		if space, err := scene.Transient[Space](stage, e.Scene); err == nil && space.tracker != nil {
			space.tracker.releaseBuffers(0)
		}
	}, eventbus.EveryRun())
}

// bodyWith is the cache type of the bodies that have a C.
type bodyWith[C any] struct {
	_ []Body
	_ []C
}

// requireComponents fails the game for an entity that has one of this package's components without the others that it needs.
func requireComponents(c *system.Context, phase system.Option) {
	r := system.NewRequirements(c, phase)
	system.Require[system.Lacking[Body, transform.Transform2d]](r, "a Body needs a Transform2d")
	system.Require[bodyWith[renderdata.Tilemap]](r, "a Body needs a Collider with a shape, and cannot be a Tilemap")
	system.Require[system.Lacking[Body, Collider]](r, "a Body needs a Collider")
	system.Require[system.Lacking[Body, motion.Velocity]](r, "a Body needs a motion.Velocity")
	system.Require[bodyWith[motion.Velocity3d]](r, "a Body needs a motion.Velocity alone, and would ignore its Velocity3d")
	system.Require[system.Lacking[Collider, transform.GlobalTransform]](r, "a Collider needs a Transform2d or a Transform3d")
	system.Require[system.Lacking[Collider3d, transform.GlobalTransform]](r, "a Collider3d needs a Transform2d or a Transform3d")
}
