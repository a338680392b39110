package render

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// Name is the name of the system.
const Name = "render"

// System returns the render system, which draws the entities registered with it
// that have a transform. On each tick, in the React phase, it also plays their
// animations, moves the cameras that follow, and advances a fade.
// An entity that is in several running scenes advances once a tick.
func System() system.System { return system.New(Name, setup) }

// checkSystem returns an error if a feature is used in a scene that lacks the render system.
func checkSystem(c *system.Context, feature string) error {
	if scene.StageOf(c).HasSystem(c.Scene(), Name) {
		return nil
	}
	return fmt.Errorf("%w: %s needs the system %q in the scene %q", ErrInvalid, feature, Name, c.Scene())
}

func setup(c *system.Context) error {
	c.RefusePhase()
	w, r := c.World(), newSceneRenderer(c)
	animations, cameras, fade := once.NewCache[animated](c), newFollower(c), entity.Resource[Fade](w)
	requireCompanions(c)

	system.On(c, r.beginTick, system.In(system.Input))
	system.On(c, func(e system.Computation) {
		animate(c, animations, e)
		cameras.move(e)
		fade.advance(c, e)
	}, system.In(system.React))
	system.On(c, func(e system.Render) {
		if r.display.shouldDraw() {
			r.drawFrame(e.Alpha, fade)
		}
	}, system.In(system.React))

	system.On(c, func(system.Restored) { r.stale, r.snaps = true, r.snaps[:0] })
	system.On(c, fade.renameScene)
	watchScenes(c)
	return nil
}

// watchingScenes says that watchScenes has subscribed.
type watchingScenes bool

// watchScenes passes scene events to the renderers. It subscribes once for the game, since a
// handler in each scene would make changing n scenes quadratic. It must change no game state.
func watchScenes(c *system.Context) {
	w := c.World()
	watching, display := entity.Transient[watchingScenes](w), DisplayOf(w)
	if *watching {
		return
	}
	*watching = true
	eventbus.Subscribe(c.Bus(), func(e scene.Transferred) { skipInterpolation(w, e.Entity) })
	eventbus.Subscribe(c.Bus(), func(e scene.Paused) {
		if r := display.renderers[e.Scene]; r != nil {
			r.paused = true
		}
	})
	eventbus.Subscribe(c.Bus(), func(e scene.Deactivated) {
		if r := display.renderers[e.Scene]; r != nil {
			r.stopTracking()
		}
	})
}
