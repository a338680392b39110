package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/render/internal/extract"
)

// sceneCameras chooses among one scene's cameras, and keeps the list of its views. Like an entity that is drawn,
// a camera has a node (the renderer's copy of it) in the store, so its transform is interpolated in the same way.
type sceneCameras struct {
	display   *Display
	world     *entity.World
	store     *extract.Store
	errors    *extract.Errors
	cameras2d *system.Cache[cameras[Camera2d]]
	cameras3d *system.Cache[cameras[Camera3d]]
	viewports *system.Cache[viewports]
	shakes    entity.Access[Shake]
	jumps     *startingCameras // the cameras that will jump to their targets in the next tick; game state, which is only read here

	// views is in drawing order, as of the latest sync, which is when the renderer copies changes from the world.
	views    []sceneView
	previous []sceneView // as of the sync before
}

type viewports struct {
	ID       []entity.ID
	Viewport []Viewport `cache:"read"`
}

func newSceneCameras(c *system.Context, x *extract.Extractor) *sceneCameras {
	return &sceneCameras{
		display: DisplayOf(c.World()), world: c.World(), store: &x.Store, errors: &x.Errors,
		cameras2d: system.NewCache[cameras[Camera2d]](c), cameras3d: system.NewCache[cameras[Camera3d]](c), viewports: system.NewCache[viewports](c),
		shakes: entity.Of[Shake](c.World()), jumps: entity.Resource[startingCameras](c.World()),
	}
}

// declareTextures runs before any scene is drawn. It reports the viewports that cannot be used, and makes the textures of the others known.
func (c *sceneCameras) declareTextures() {
	if c.viewports.Len() > MaxViewports {
		c.display.fail(fmt.Errorf("%w: a scene has %d Viewports, and the limit is %d", ErrLimit, c.viewports.Len(), MaxViewports))
		return
	}
	for b := range c.viewports.Batches() {
		for i, id := range b.ID {
			err := b.Viewport[i].Validate()
			if err == nil && b.Viewport[i].Texture != "" {
				err = c.display.declareTexture(&b.Viewport[i])
			}
			if err != nil {
				c.display.fail(c.errors.Wrap(id, err))
			}
		}
	}
}

// mainCamera returns the camera with no Viewport that has the highest priority, and among equals the oldest, or zero
// values if there is none. It skips a camera whose node lacks the required flags, such as a Camera3d with no Transform3d.
func mainCamera[T interface{ priority() int }](c *sceneCameras, cache *system.Cache[cameras[T]], required extract.Flags) (best entity.ID, settings T) {
	for b := range cache.Batches() {
		for i, id := range b.ID {
			better := best == 0 || cmp.Or(cmp.Compare(b.Camera[i].priority(), settings.priority()), c.compareAges(best, id)) > 0
			if better && c.store.Nodes[c.store.Find(id)].Flags&required == required && !c.viewports.Has(id) {
				best, settings = id, b.Camera[i]
			}
		}
	}
	return best, settings
}

// compareAges is negative if a was spawned before b.
func (c *sceneCameras) compareAges(a, b entity.ID) int {
	return cmp.Compare(intrinsic.SpawnOrder(c.world, a), intrinsic.SpawnOrder(c.world, b))
}

// any reports whether the scene has a camera.
func (c *sceneCameras) any() bool { return c.cameras2d.Len()+c.cameras3d.Len() > 0 }

// forget makes the next sync start afresh, with no interpolation of zoom.
func (c *sceneCameras) forget() { c.views = c.views[:0] }

// choose makes the list of views in each sync. Ticked says that a tick has passed since the sync before.
func (c *sceneCameras) choose(ticked bool) {
	var main sceneView
	main.camera2d, main.settings = mainCamera(c, c.cameras2d, 0)
	main.camera3d, main.settings3d = mainCamera(c, c.cameras3d, extract.Is3d)
	c.previous, c.views = c.views, c.previous
	c.views = append(c.views[:0], main)
	if n := c.viewports.Len(); n > 0 && n <= MaxViewports {
		c.addViewports(main)
	}
	for i := range c.views {
		v := &c.views[i]
		v.previousZoom = v.settings.zoom()
		for j := range c.previous {
			if old := &c.previous[j]; old.camera2d == v.camera2d && v.camera2d != 0 {
				if v.previousZoom = old.previousZoom; ticked {
					v.previousZoom = old.settings.zoom()
				}
			}
		}
	}
}

// addViewports adds a view for each camera with a Viewport, and then one for the HUD. The list must hold just the main view.
func (c *sceneCameras) addViewports(main sceneView) {
	w, anyOnScreen := c.world, false
	main.content = withoutHUD
	c.views[0] = main
	for b := range c.viewports.Batches() {
		for i, id := range b.ID {
			slot := c.store.Find(id)
			if slot == 0 || b.Viewport[i].Validate() != nil {
				continue
			}
			v := main // the main camera of the other dimension, or its default, serves this view too
			v.owner, v.viewport = id, b.Viewport[i]
			if settings, has := entity.Value[Camera2d](w, id); has {
				v.camera2d, v.settings = id, settings
			}
			if settings, has := entity.Value[Camera3d](w, id); has && c.store.Nodes[slot].Flags&extract.Is3d != 0 {
				v.camera3d, v.settings3d = id, settings
			}
			c.views, anyOnScreen = append(c.views, v), anyOnScreen || v.viewport.Texture == ""
		}
	}
	slices.SortFunc(c.views[1:], func(a, b sceneView) int {
		return cmp.Or(cmp.Compare(a.priority(), b.priority()), c.compareAges(a.owner, b.owner))
	})
	if anyOnScreen && main.camera2d == 0 && main.camera3d == 0 {
		c.views = slices.Delete(c.views, 0, 1)
	}
	main.content = onlyHUD
	c.views = append(c.views, main)
}

// priority returns the Priority of the camera that has the view's Viewport.
func (v *sceneView) priority() int {
	if v.camera2d == v.owner {
		return v.settings.Priority
	}
	return v.settings3d.Priority
}

// snapWith is called for each entity that snaps, which means is drawn with no interpolation.
// A 2D camera snaps too if it is that entity, or follows it with no smoothing.
func (c *sceneCameras) snapWith(id entity.ID) {
	for i := range c.views {
		if v := &c.views[i]; id == v.camera2d || id == v.settings.Follow && v.settings.Smoothing <= 0 {
			c.store.Snap(v.camera2d)
			v.previousZoom = v.settings.zoom()
		}
	}
}

// beginFrame places and aims every view. It drops a view whose texture was not declared, for which there has been an error.
func (c *sceneCameras) beginFrame(time frameTime) {
	c.views = slices.DeleteFunc(c.views, func(v sceneView) bool {
		return v.viewport.Texture != "" && c.display.targets.named[v.viewport.Texture] == nil
	})
	for i := range c.views {
		c.views[i].place(c.display)
		c.views[i].aim(c, time)
	}
}

// firstOnScreen returns the view that is drawn first on the screen. There always is one after beginFrame.
func (c *sceneCameras) firstOnScreen() *sceneView {
	return &c.views[slices.IndexFunc(c.views, func(v sceneView) bool { return v.viewport.Texture == "" })]
}
