package render

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/system/internal/half"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Name is the name of the system.
const Name = "render"

// System returns the render system, which draws the entities registered with it
// that have a transform. On each tick, in the React phase, it also plays their
// animations, moves the cameras that follow, and advances a fade. Flashes and shakes advance in the Input phase.
// An entity that is in several running scenes advances once a tick.
//
// In a scene's local half (see scene.Local) it draws the half's entities over the scene's, with the same lights. If the half has a camera,
// both are seen through the half's cameras, and otherwise through the scene's. The simulated scene then needs no render system of its
// own, so a peer with no screen has the same state. It needs [Animate] instead if it has any of the things that advance on ticks.
func System() system.System { return system.New(Name, setup) }

// checkSystem returns an error if a feature is used in a scene that no render system draws.
func checkSystem(c *system.Context, feature string) error {
	if scene.StageOf(c).HasSystem(c.Scene(), Name) || isDrawnByHalf(c) {
		return nil
	}
	if half.Is(c) {
		return fmt.Errorf("%w: %s needs the system %q in the local half of %q: add it inside scene.Local", ErrInvalid, feature, Name, c.Scene())
	}
	return fmt.Errorf("%w: %s needs the system %q in the scene %q", ErrInvalid, feature, Name, c.Scene())
}

// setup creates one scene's renderer, and subscribes to the ticks and the frames.
func setup(c *system.Context) error {
	newSceneRenderer(c).subscribe()
	if c.IsLocal() {
		setUpLocal(c)
	}
	return setUpAnimation(c)
}

// subscribe has the renderer follow the ticks and draw the frames. The options apply to both.
func (r *sceneRenderer) subscribe(opts ...system.Option) {
	c, d := r.c, r.display
	early := append(slices.Clip(opts), system.In(system.Input))
	system.On(c, r.beginTick, early...)
	system.On(c, func(e system.Render) {
		if r.alpha = e.Alpha; d.shouldDraw() {
			r.cameras.declareTextures()
			if d.localBus != nil {
				d.queued = append(d.queued, r)
			}
		}
	}, early...)
	system.On(c, func(system.Render) {
		if d.localBus == nil && d.shouldDraw() {
			d.drawScene(r)
		}
	}, system.In(system.React))

	system.On(c, r.afterRestore)
	watchScenes(c)
}

// watchingScenes is a world's transient value that says whether [watchScenes] has run.
type watchingScenes bool

// watchScenes passes scene events to the renderers. It subscribes once for the world: with a handler in
// each scene, every event would reach them all, and changing n scenes would take n*n calls. It must change no game state.
func watchScenes(c *system.Context) {
	w, display := c.World(), DisplayOf(c.World())
	watching := entity.Transient[watchingScenes](w)
	if *watching {
		return
	}
	*watching = true
	eventbus.Subscribe(c.Bus(), func(e scene.Transferred) { skipInterpolation(w, e.Entity) }, eventbus.EveryRun())
	eventbus.Subscribe(c.Bus(), func(e scene.Paused) {
		if r := display.renderers[sceneKey{w, e.Scene}]; r != nil {
			r.paused = true
		}
	}, eventbus.EveryRun())
	eventbus.Subscribe(c.Bus(), func(e scene.Deactivated) {
		if r := display.renderers[sceneKey{w, e.Scene}]; r != nil {
			r.stopTracking()
		}
	}, eventbus.EveryRun())
}

// requireCompanions fails the game if an entity has a component without another that it needs.
// A Sprite, Shape, Text or Tilemap with no transform only fails the frame, like any fault in what only drawing reads.
func requireCompanions(c *system.Context) {
	r := system.NewRequirements(c, system.In(system.React))
	system.Require[system.Lacking[Animation, SpriteSheet]](r, "an Animation needs a SpriteSheet")
	system.Require[system.Lacking[SpriteSheet, Sprite]](r, "a SpriteSheet needs a Sprite")
	system.Require[system.Lacking[Camera2d, transform.GlobalTransform]](r, "a Camera2d needs a Transform2d")
	system.Require[system.Lacking[Camera3d, transform.Transform3d]](r, "a Camera3d needs a Transform3d")
	system.Require[system.Lacking[ClipRect, transform.Transform2d]](r, "a ClipRect needs a Transform2d")
	system.Require[system.Lacking[NineSlice, Sprite]](r, "a NineSlice needs a Sprite")
	system.Require[system.Lacking[Tiling, Sprite]](r, "a Tiling needs a Sprite")
	system.Require[cameraless[Viewport]](r, "a Viewport needs a Camera2d or a Camera3d")
	system.Require[cameraless[Shake]](r, "a Shake needs a Camera2d or a Camera3d")
	system.Require[system.Lacking[Billboard, transform.Transform3d]](r, "a Billboard needs a Transform3d")
}

// cameraless is the query for the entities that have a T and no camera.
type cameraless[T any] struct {
	_ []T
	_ []Camera2d `cache:"without"`
	_ []Camera3d `cache:"without"`
}
