package render

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/intrinsic"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
)

// sceneCamera chooses among one scene's cameras, and works out how each frame maps the scene to the screen.
// Like an entity that is drawn, a camera has a node (the renderer's copy of it) in the store, so its transform is interpolated in the same way.
type sceneCamera struct {
	display   *Display
	store     *extract.Store
	cameras2d *system.Cache[cameras[Camera2d]]
	cameras3d *system.Cache[cameras[Camera3d]]
	jumps     *startingCameras // the cameras that will jump to their targets in the next tick; game state, which is only read here

	// The 2D camera, as of the latest sync, which is when the renderer copies changes from the world.
	entity       entity.ID // 0 if the scene has none
	settings     Camera2d
	previousZoom float32 // before the latest tick

	// The latest frame.
	lag           float32        // how far the frame is behind the latest tick, from 0 to 1 tick
	viewport      spatial.Rect32 // in screen pixels
	pixelScale    float32        // screen pixels in a logical one
	view          View
	view3d        View3d
	worldToScreen geom.ViewTransform
}

func newSceneCamera(c *system.Context, x *extract.Extractor) *sceneCamera {
	extract.Track[Camera2d](x)
	extract.Track[Camera3d](x)
	return &sceneCamera{
		display: DisplayOf(c.World()), store: &x.Store, jumps: entity.Resource[startingCameras](c.World()),
		cameras2d: system.NewCache[cameras[Camera2d]](c), cameras3d: system.NewCache[cameras[Camera3d]](c),
	}
}

// bestCamera returns the camera with the highest priority, and among equals the oldest, or zero values if there is none.
// It skips a camera whose node lacks the required flags, such as a Camera3d with no Transform3d.
func bestCamera[T interface{ priority() int }](c *sceneCamera, cache *system.Cache[cameras[T]], required extract.Flags) (best entity.ID, settings T) {
	spawnOrder := func(id entity.ID) uint64 { return intrinsic.SpawnOrder(c.display.world, id) }
	for b := range cache.Batches() {
		for i, id := range b.ID {
			better := best == 0 || cmp.Or(cmp.Compare(b.Camera[i].priority(), settings.priority()), cmp.Compare(spawnOrder(best), spawnOrder(id))) > 0
			if better && c.store.Nodes[c.store.Find(id)].Flags&required == required {
				best, settings = id, b.Camera[i]
			}
		}
	}
	return best, settings
}

// choose picks the 2D camera in each sync. Ticked says that a tick has passed since the sync before.
func (c *sceneCamera) choose(ticked bool) {
	best, settings := bestCamera(c, c.cameras2d, 0)
	if c.entity != best || best == 0 {
		c.previousZoom = settings.zoom()
	} else if ticked {
		c.previousZoom = c.settings.zoom()
	}
	c.entity, c.settings = best, settings
}

// snapWith is called for each entity that snaps, which means is drawn with no interpolation.
// The 2D camera snaps too if it is that entity, or follows it with no smoothing.
func (c *sceneCamera) snapWith(id entity.ID) {
	if id == c.entity || id == c.settings.Follow && c.settings.Smoothing <= 0 {
		c.store.Snap(c.entity)
		c.previousZoom = c.settings.zoom()
	}
}

// beginFrame computes the fields that describe a frame.
func (c *sceneCamera) beginFrame(lag float32) {
	var pose Affine
	if slot := c.store.Find(c.entity); slot != 0 { // the index of its node, or 0 if there is no camera
		c.store.Pose(&pose, slot, lag)
	}
	if target, ok := c.settings.target(c.display.world); ok && c.jumps.has(c.entity) { // the next tick will jump there, so do not show the old place first
		pose.X, pose.Y = target.Elem()
	}
	c.lag = lag
	c.viewport, c.pixelScale = c.display.letterbox()
	c.view = newView(pose, geom.Interpolate(c.settings.zoom(), c.previousZoom, lag), c.settings.Bounds, vec2Of(c.display.LogicalSize()))
	c.worldToScreen = c.centredOn(c.view.Centre)

	var pose3d extract.Pose3d
	camera3d, settings := bestCamera(c, c.cameras3d, extract.Is3d)
	if camera3d != 0 {
		pose3d = c.store.Pose3d(c.store.Find(camera3d), lag)
	}
	c.view3d = newView3d(pose3d, camera3d != 0, settings, c.view.Size)
}

// centredOn returns the transform that has the 2D camera's rotation and zoom, and a given point in the middle of the viewport.
func (c *sceneCamera) centredOn(centre mgl32.Vec2) geom.ViewTransform {
	m, middle := c.view.linearMap(c.view.Zoom*c.pixelScale), geom.Centre(c.viewport)
	m.X, m.Y = middle.X, middle.Y
	if c.display.PixelPerfect { // put the world's origin on a corner of a pixel
		x := float64(m.X) - float64(m.AX)*float64(centre[0]) - float64(m.BX)*float64(centre[1])
		y := float64(m.Y) - float64(m.AY)*float64(centre[0]) - float64(m.BY)*float64(centre[1])
		m.X, m.Y = m.X+float32(math.Floor(x+0.5)-x), m.Y+float32(math.Floor(y+0.5)-y)
	}
	return geom.ViewTransform{Affine: m, Centre: geom.FromVec2(centre)}
}

// overridden returns what replaces worldToScreen for an entity under a [Parallax] or a [ScreenAnchor].
func (c *sceneCamera) overridden(o *extract.ViewOverride) geom.ViewTransform {
	if !o.Anchored {
		scroll := c.view.Centre.Sub(o.Origin)
		return c.centredOn(o.Origin.Add(mgl32.Vec2{float32(scroll[0] * o.Factor[0]), float32(scroll[1] * o.Factor[1])}))
	}
	corner, size := c.viewport.Min, c.viewport.Size()
	return geom.ViewTransform{Affine: Affine{
		AX: c.pixelScale, BY: -c.pixelScale,
		X: corner.X + float32((0.5+o.At[0])*size.X), Y: corner.Y + float32((0.5-o.At[1])*size.Y),
	}}
}
