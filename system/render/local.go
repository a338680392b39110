package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/half"
	"github.com/diorama/diorama/system/internal/intrinsic"
)

// This file has what the render system does in a local game (see game.Local).
//
// A simulated scene cannot be drawn until its local half's cameras and overlays are known, and the local game's Render comes
// after the simulation's. So once a local game has had a render system, every renderer only adds itself to Display.queued,
// and one installed local system draws them all.

// setUpLocal is the rest of the set-up of a render system in a local scene or a local half.
func setUpLocal(c *system.Context) {
	c.Fail(scene.StageOf(c).Install(system.New("render-local", setUpLocalFrames)))
	if half.Is(c) {
		shareCameras(c)
	}
	if !half.PresentsForSimulation(c, Name) {
		return
	}
	simulated := c.Simulation()
	*system.Transient[drawingHalf](simulated) = drawingHalf{scene.StageOf(c)}
	intrinsic.InEveryRun(simulated, func() {
		newSceneRenderer(simulated).subscribe(system.If(func() bool { return half.PresentsForSimulation(c, Name) })) // the scene may yet be given its own
	})
	requireAnimate(c)
}

// shareCameras tells the sound system how to find the cameras of a local half that show its scene on the screen.
func shareCameras(c *system.Context) {
	cameras2d, cameras3d := system.NewCache[cameras[Camera2d]](c), system.NewCache[cameras[Camera3d]](c)
	*system.Transient[half.Cameras](c.Simulation()) = half.Cameras{World: c.World(), Append: func(ids []entity.ID) []entity.ID {
		return appendOnScreen(appendOnScreen(ids, c.World(), cameras2d), c.World(), cameras3d)
	}}
}

// appendOnScreen appends the cameras that have a Viewport on the screen, and one of the highest priority among those that have no Viewport.
func appendOnScreen[T interface{ priority() int }](ids []entity.ID, w *entity.World, cache *system.Cache[cameras[T]]) []entity.ID {
	var main entity.ID
	var priority int
	for b := range cache.Batches() {
		for i, id := range b.ID {
			switch viewport, has := entity.Value[Viewport](w, id); {
			case has && viewport.Texture == "":
				ids = append(ids, id)
			case !has && (main == 0 || b.Camera[i].priority() > priority):
				main, priority = id, b.Camera[i].priority()
			}
		}
	}
	if main != 0 {
		ids = append(ids, main)
	}
	return ids
}

// drawingHalf is a transient value of a simulated scene whose local half has been set up to draw it.
type drawingHalf struct{ stage *scene.Stage }

// isDrawnByHalf reports whether a simulated scene's entities are drawn by the render system of its local half.
func isDrawnByHalf(c *system.Context) bool {
	stage := system.Transient[drawingHalf](c).stage
	return stage != nil && stage.HasSystem(c.Scene(), Name)
}

// setUpLocalFrames sets up the installed system of a local game.
func setUpLocalFrames(c *system.Context) error {
	d := DisplayOf(c.World())
	d.localBus = c.Bus()
	system.On(c, func(system.Render) {
		if d.shouldDraw() {
			d.drawQueued()
		}
	}, system.In(system.React))
	setUpAnchors(c)
	return nil
}

// drawQueued draws each simulated scene with its local half, in the order in which the scenes were added, and then the other local scenes.
func (d *Display) drawQueued() {
	// The simulation's renderers were queued first, so a stable sort leaves each before that of its half.
	slices.SortStableFunc(d.queued, func(a, b *sceneRenderer) int { return cmp.Compare(a.rank(), b.rank()) })
	for rest := d.queued; len(rest) > 0; {
		parts := 1
		if len(rest) > 1 && half.Is(rest[1].c) && rest[1].c.Scene() == rest[0].c.Scene() {
			parts = 2
		}
		d.drawScene(rest[:parts]...)
		rest = rest[parts:]
	}
	clear(d.queued)
	d.queued = d.queued[:0]
}

// rank is a renderer's place in the order of drawQueued.
func (r *sceneRenderer) rank() uint64 {
	if simulated := r.c.Simulation(); simulated.Scene() != "" {
		return intrinsic.SceneRank(simulated)
	}
	return math.MaxUint64
}

// worldOf returns the simulation if an entity is alive there, and otherwise w.
func worldOf(w *entity.World, id entity.ID) *entity.World {
	if simulation := w.Simulation(); simulation.Alive(id) {
		return simulation
	}
	return w
}
