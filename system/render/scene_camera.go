package render

import (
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
// Cameras have nodes in the store like drawables, so their poses are interpolated in the same way.
type sceneCamera struct {
	world     *entity.World
	display   *Display
	store     *extract.Store
	cameras2d *system.Cache[cameras2d]
	cameras3d *system.Cache[cameras3d]
	starting  *startingCameras // game state, which is only read here

	// The 2D camera, as of the latest sync.
	entity       entity.ID // 0 if the scene has none
	settings     Camera2d
	previousZoom float32 // before the latest tick

	// The latest frame.
	lag           float32        // see [geom.Interpolate]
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
		world: c.World(), display: DisplayOf(c.World()), store: &x.Store, starting: entity.Resource[startingCameras](c.World()),
		cameras2d: system.NewCache[cameras2d](c), cameras3d: system.NewCache[cameras3d](c),
	}
}

// bestCamera finds the camera with the highest priority, and of those the oldest.
type bestCamera struct {
	id       entity.ID
	priority int
}

// offer reports whether a camera is the best so far.
func (b *bestCamera) offer(w *entity.World, id entity.ID, priority int) bool {
	if b.id == 0 || priority > b.priority || priority == b.priority && intrinsic.SpawnOrder(w, id) < intrinsic.SpawnOrder(w, b.id) {
		b.id, b.priority = id, priority
	}
	return b.id == id
}

// choose picks the 2D camera in each sync. Ticked says that a tick has passed since the sync before.
func (c *sceneCamera) choose(ticked bool) {
	var best bestCamera
	var settings Camera2d
	for b := range c.cameras2d.Batches() {
		for i, id := range b.ID {
			if best.offer(c.world, id, b.Camera[i].Priority) {
				settings = b.Camera[i]
			}
		}
	}
	if c.entity != best.id || best.id == 0 {
		c.previousZoom = settings.zoom()
	} else if ticked {
		c.previousZoom = c.settings.zoom()
	}
	c.entity, c.settings = best.id, settings
}

// snapWith is told of each entity that snaps. The 2D camera snaps too if it is that entity, or follows it with no smoothing.
func (c *sceneCamera) snapWith(id entity.ID) {
	if id == c.entity || id == c.settings.Follow && c.settings.Smoothing <= 0 {
		c.store.Snap(c.entity)
		c.previousZoom = c.settings.zoom()
	}
}

// beginFrame computes the fields that describe a frame.
func (c *sceneCamera) beginFrame(lag float32) {
	var pose Affine
	if slot := c.store.Find(c.entity); slot != 0 {
		pose = c.store.Pose(slot, lag)
	}
	if target, ok := c.settings.target(c.world); ok && c.starting.has(c.entity) { // its first tick will put it there
		pose.X, pose.Y = target.Elem()
	}
	c.lag = lag
	c.viewport, c.pixelScale = c.display.letterbox()
	c.view = newView(pose, geom.Interpolate(c.settings.zoom(), c.previousZoom, lag), c.settings.Bounds, vec2Of(c.display.LogicalSize()))
	c.worldToScreen = c.centredOn(c.view.Centre)
	c.view3d = c.chooseView3d()
}

func (c *sceneCamera) chooseView3d() View3d {
	var best bestCamera
	var settings Camera3d
	var pose extract.Pose3d
	for b := range c.cameras3d.Batches() {
		for i, id := range b.ID {
			slot := c.store.Find(id)
			if c.store.Nodes[slot].Flags&extract.Is3d != 0 && best.offer(c.world, id, b.Camera[i].Priority) {
				settings, pose = b.Camera[i], c.store.Pose3d(slot, c.lag)
			}
		}
	}
	return newView3d(pose, best.id != 0, settings, c.view.Size)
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
