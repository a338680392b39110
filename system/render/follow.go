package render

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// follower moves one scene's 2D cameras towards the entities that [Camera2d.Follow] names. It runs on ticks, as part of the simulation.
//
// A camera normally closes part of the distance in each tick, as its Smoothing says. But it would then glide across the world
// when it is new, when its scene is activated, or when it or its target is transferred from another scene. So each of those
// events gives the camera a pending jump: its next move goes straight to the target.
type follower struct {
	c       *system.Context
	cameras *once.Cache[cameras[Camera2d]] // a query that also tells which cameras another scene has moved in this tick
	jumps   *startingCameras
}

// startingCameras is the resource that lists the cameras, of all scenes, that have a pending jump. Saved files hold the type under this name.
//
// It is left out of the game's hash, which still covers the transforms that the jumps produce. A recording from a
// version without this resource therefore passes its hash checks, as long as the cameras get the same positions.
type startingCameras struct {
	_   struct{}    `entity:"unhashed"`
	ids []entity.ID // sorted; nil if there are none
}

func (s *startingCameras) has(id entity.ID) bool {
	_, found := slices.BinarySearch(s.ids, id)
	return found
}

func (s *startingCameras) add(id entity.ID) {
	if i, found := slices.BinarySearch(s.ids, id); !found {
		s.ids = slices.Insert(s.ids, i, id)
	}
}

func (s *startingCameras) remove(id entity.ID) {
	if i, found := slices.BinarySearch(s.ids, id); found && len(s.ids) == 1 {
		s.ids = nil
	} else if found {
		s.ids = slices.Delete(s.ids, i, i+1)
	}
}

func newFollower(c *system.Context) *follower {
	f := &follower{c, once.NewCache[cameras[Camera2d]](c), entity.Resource[startingCameras](c.World())}
	f.cameras.All.OnEnter(f.jumps.add)
	f.cameras.All.OnLeave(f.jumps.remove)
	// setUpJumps finds a scene's follower through this per-scene value, which a restore leaves alone. A scene can come to have
	// had two followers: a restore takes its render system away, and the game adds another. Restoring a snapshot that has the
	// first system brings it back without running its setup, so its follower must then store itself here again.
	own := system.Transient[*follower](c)
	*own = f
	system.On(c, func(system.Restored) { *own = f })
	c.Fail(scene.StageOf(c).Install(system.New("render-cameras", setUpJumps)))
	if c.IsLocal() {
		setUpLocalFollower(f)
	}
	system.On(c, f.dropNeedlessJumps, system.In(system.Input))
	return f
}

// setUpJumps sets up the system that gives cameras a pending jump when a scene is activated or an entity is transferred.
//
// The game has one such system, and not one in each scene. Every scene's handlers receive every
// scene event, so activating n scenes that each had a handler would take n*n calls.
//
// Its handlers run in the first phase, before the game's own handlers of the same event.
// One of those can therefore cancel the jump, by calling [Teleport] on the camera.
func setUpJumps(c *system.Context) error {
	addJumps := func(sceneID string, root entity.ID) {
		if f, err := scene.Transient[*follower](scene.StageOf(c), sceneID); err == nil && *f != nil {
			(*f).addJumps(root)
		}
	}
	system.On(c, func(e scene.Activated) { addJumps(e.Scene, 0) }, system.In(system.Input))
	system.On(c, func(e scene.Transferred) { addJumps(e.To, e.Entity) }, system.In(system.Input))
	return nil
}

// addJumps gives a pending jump to each camera that is root or a descendant of root, or whose target is.
// The zero ID is the ancestor of every entity, so it gives one to every camera.
func (f *follower) addJumps(root entity.ID) {
	isUnderRoot := func(id entity.ID) bool {
		for id != 0 && id != root {
			id = f.c.World().Parent(id)
		}
		return id == root
	}
	for b := range f.cameras.All.Batches() {
		for i, id := range b.ID {
			if isUnderRoot(id) || isUnderRoot(b.Camera[i].Follow) {
				f.jumps.add(id)
			}
		}
	}
}

// dropNeedlessJumps runs at the start of each tick. It cancels the jump of a camera that
// is on its target already, so that the camera is smoothed if the target moves in this tick.
func (f *follower) dropNeedlessJumps(system.Began) {
	if len(f.jumps.ids) == 0 {
		return
	}
	for b := range f.cameras.All.Batches() {
		for i, id := range b.ID {
			t, _ := entity.Value[transform.Transform2d](f.c.World(), id)
			if goal, ok := f.goal(id, &b.Camera[i]); ok && goal == t.Position {
				f.jumps.remove(id)
			}
		}
	}
}

// goal returns the position that a camera moves towards, in its parent's space.
// It reports false if the camera has no living target, or the parent's transform cannot be inverted.
func (f *follower) goal(id entity.ID, c *Camera2d) (mgl32.Vec2, bool) {
	w := f.c.World()
	target, ok := c.target(w)
	if !ok {
		return mgl32.Vec2{}, false
	}
	parent, _ := transform.Global(w, w.Parent(id))
	return parent.PointToLocal2d(target)
}

// move moves the scene's cameras by one tick. A camera may be in several running scenes, and must move only once.
// So Begin records that this scene has had its turn, and AlreadyAdvanced finds the batches that an earlier scene has moved.
func (f *follower) move(e system.Computation) {
	if !f.cameras.Begin(e.Tick) { // the scene has no cameras
		return
	}
	for b := range f.cameras.All.Batches() {
		if !f.cameras.AlreadyAdvanced(b.ID) {
			for i, id := range b.ID {
				f.moveCamera(id, &b.Camera[i], e.Delta)
			}
		}
	}
}

// moveCamera moves one camera by the share delta/(delta+smoothing) of the way to its goal.
// Delta is the length of a tick in seconds. It is always above 0, so the share is never 0/0.
func (f *follower) moveCamera(id entity.ID, c *Camera2d, delta float32) {
	w := f.c.World()
	goal, ok := f.goal(id, c)
	if !ok {
		return
	}
	t, is2d := entity.Value[transform.Transform2d](w, id)
	if !is2d {
		f.c.Fail(fmt.Errorf("%s: %w: a Camera2d that follows needs a Transform2d", w.Describe(id), system.ErrIncomplete))
		return
	}
	smoothing := spatial.Max(0, c.Smoothing) // NaN gives 0
	if f.jumps.has(id) {
		f.jumps.remove(id)
		smoothing = 0
		Snap(w, id) // frames must not interpolate across the jump
	}
	if goal != t.Position { // entity.Get marks the transform dirty, which a camera at rest should not
		entity.Get[transform.Transform2d](w, id).Position = fmath.Lerp2(t.Position, goal, delta/(delta+smoothing))
	}
}
