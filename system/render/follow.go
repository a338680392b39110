package render

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// startingCameras is the resource that lists the cameras whose next move towards a target is a jump, with no smoothing.
//
// Snapshots and saves hold it. The hash sees only its effect on the cameras' transforms,
// so that a recording made without it replays wherever the cameras go the same way.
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

// remove reports whether the camera was listed.
func (s *startingCameras) remove(id entity.ID) bool {
	i, found := slices.BinarySearch(s.ids, id)
	if !found {
		return false
	}
	if s.ids = slices.Delete(s.ids, i, i+1); len(s.ids) == 0 {
		s.ids = nil
	}
	return true
}

// follower moves one scene's cameras towards the entities that they follow.
type follower struct {
	c        *system.Context
	cameras  *once.Cache[cameras2d]
	starting *startingCameras
}

func newFollower(c *system.Context) *follower {
	f := &follower{c, once.NewCache[cameras2d](c), entity.Resource[startingCameras](c.World())}
	f.cameras.OnEnter(f.starting.add)
	f.cameras.OnLeave(func(id entity.ID) { f.starting.remove(id) })
	// startCameras finds each scene's follower through this value, which is set again after a restore.
	own := system.Transient[*follower](c)
	*own = f
	system.On(c, func(system.Restored) { *own = f })
	c.Fail(scene.StageOf(c).Install(system.New("render-cameras", startCameras)))
	system.On(c, f.beginTick, system.In(system.Input))
	return f
}

// startCameras adds to [startingCameras] when a scene is activated or an entity is transferred.
// It is a system of the whole game, since a handler in each scene would make changing n scenes quadratic.
// It hears scene events before the game's own handlers, so that a Teleport in one of those has the last word.
func startCameras(c *system.Context) error {
	inScene := func(id string, visit func(*follower)) {
		if f, err := scene.Transient[*follower](scene.StageOf(c), id); err == nil && *f != nil {
			visit(*f)
		}
	}
	system.On(c, func(e scene.Activated) { inScene(e.Scene, (*follower).startAll) }, system.In(system.Input))
	system.On(c, func(e scene.Transferred) { inScene(e.To, func(f *follower) { f.transferred(e) }) }, system.In(system.Input))
	return nil
}

func (f *follower) startAll() {
	for id := range f.cameras.IDs() {
		f.starting.add(id)
	}
}

// transferred restarts each camera that was transferred, or whose target was, alone or with an ancestor.
func (f *follower) transferred(e scene.Transferred) {
	moved := func(id entity.ID) bool {
		for id != 0 && id != e.Entity {
			id = f.c.World().Parent(id)
		}
		return id != 0
	}
	for b := range f.cameras.Batches() {
		for i, id := range b.ID {
			if moved(id) || moved(b.Camera[i].Follow) {
				f.starting.add(id)
			}
		}
	}
}

// beginTick takes the cameras that are already on their targets off the starting list, so that their first move is smoothed.
func (f *follower) beginTick(system.Began) {
	if len(f.starting.ids) == 0 {
		return
	}
	for b := range f.cameras.Batches() {
		for i, id := range b.ID {
			t, _ := entity.Value[transform.Transform2d](f.c.World(), id)
			if goal, ok := f.goal(id, &b.Camera[i]); ok && goal == t.Position {
				f.starting.remove(id)
			}
		}
	}
}

// goal returns the position, in its parent's space, that a camera moves towards, or false if there is none.
func (f *follower) goal(id entity.ID, c *Camera2d) (mgl32.Vec2, bool) {
	w := f.c.World()
	target, ok := c.target(w)
	if !ok {
		return mgl32.Vec2{}, false
	}
	parent, _ := transform.Global(w, w.Parent(id))
	return parent.PointToLocal2d(target)
}

func (f *follower) move(e system.Computation) {
	if !f.cameras.Begin(e.Tick) {
		return
	}
	for b := range f.cameras.Batches() {
		if !f.cameras.AlreadyAdvanced(b.ID) {
			for i, id := range b.ID {
				f.moveCamera(id, &b.Camera[i], e.Delta)
			}
		}
	}
}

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
	lag := geom.Max(0, c.Smoothing)
	if f.starting.remove(id) {
		lag = 0
		Snap(w, id)
	}
	if goal != t.Position {
		entity.Get[transform.Transform2d](w, id).Position = fmath.Lerp2(t.Position, goal, delta/(delta+lag))
	}
}
