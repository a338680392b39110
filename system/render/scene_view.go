package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform/fmath"
)

// sceneView is one drawing of a scene in each frame: through the main cameras, through a camera with a [Viewport], or of the HUD alone.
// It has both a 2D and a 3D camera, since a scene may mix 2D and 3D entities, and works out how each maps the scene to the view's target.
type sceneView struct {
	// As of the latest sync, which is when the renderer copies changes from the world.
	owner              entity.ID // the camera that has the Viewport; 0 for the main view and the HUD
	viewport           Viewport
	content            viewContent
	camera2d, camera3d entity.ID // 0 for the default
	settings           Camera2d
	settings3d         Camera3d
	previousZoom       float32 // before the latest tick

	// The latest frame.
	target        *Texture       // nil for the screen
	pixels        spatial.Rect32 // the part of the target that the view fills
	pixelScale    float32        // the target's pixels in a logical one
	pixelPerfect  bool
	view          View
	view3d        View3d
	worldToScreen geom.ViewTransform
}

// viewContent says whether a view draws the HUD, the rest of the scene, or both.
type viewContent uint8

const (
	wholeScene viewContent = iota // of the only view, in a scene with no Viewport
	withoutHUD
	onlyHUD
)

// frameTime is the moment that a frame shows.
type frameTime struct {
	lag     float32 // how far it is behind the latest tick, in ticks: 0 shows that tick, and 1 the one before
	seconds float64 // of the scene's time
}

// place sets the view's target and its part of that, for one frame.
func (v *sceneView) place(d *Display) {
	v.target, v.pixelPerfect = nil, d.PixelPerfect
	v.pixels, v.pixelScale = d.letterbox()
	if v.owner == 0 {
		return
	}
	if v.viewport.Texture != "" {
		v.target, v.pixelScale = d.targets.named[v.viewport.Texture].texture, 1
		v.pixels = spatial.Rect32{Max: geom.FromVec2(vec2Of(v.target.TargetSize))}.Grow(-1)
		return
	}
	// Each edge is rounded by itself, so that neighbouring viewports meet exactly.
	origin, size := v.pixels.Min, v.pixels.Size()
	pixel := func(share mgl32.Vec2) spatial.Vec32 {
		return origin.Add(spatial.Vec32{X: float32(math.Round(float64(share[0] * size.X))), Y: float32(math.Round(float64(share[1] * size.Y)))})
	}
	v.pixels = spatial.Rect32{Min: pixel(v.viewport.At), Max: pixel(v.viewport.At.Add(v.viewport.Size.Or(mgl32.Vec2{1, 1})))}
}

// bounds returns the pixels of the target that the view may change, and the size of the target.
func (v *sceneView) bounds(d *Display) (clip image.Rectangle, targetSize image.Point) {
	if v.target != nil {
		return image.Rectangle{Max: v.target.TargetSize}, v.target.TargetSize
	}
	return pixelsIn(v.pixels, image.Rectangle{Max: d.Size()}), d.Size()
}

// aim computes the transforms of a frame, from the poses that the cameras have in it. It must follow place.
func (v *sceneView) aim(c *sceneCameras, time frameTime) {
	var pose Affine
	if slot := c.store.Find(v.camera2d); slot != 0 { // the index of its node, or 0 if there is no camera
		c.store.Pose(&pose, slot, time.lag)
	}
	if target, ok := v.settings.target(c.world); ok && c.jumps.has(v.camera2d) { // the next tick will jump there, so do not show the old place first
		pose.X, pose.Y = target.Elem()
	}
	corner, size := v.viewport.region(c.display.LogicalSize())
	v.view = newView(pose, geom.Interpolate(v.settings.zoom(), v.previousZoom, time.lag), v.settings.Bounds, corner, size)
	if shake, has := c.shakes.Value(v.camera2d); has { // after Bounds, so that the view also shakes at the edge of a level
		v.view.Centre = v.view.Centre.Add(shake.offset(time.seconds))
	}
	v.worldToScreen = v.centredOn(v.view.Centre)

	var pose3d extract.Pose3d
	if v.camera3d != 0 {
		pose3d = c.store.Pose3d(c.store.Find(v.camera3d), time.lag)
	}
	v.view3d = newView3d(pose3d, v.camera3d != 0, v.settings3d, corner, size)
	if shake, has := c.shakes.Value(v.camera3d); has {
		offset, in3d := shake.offset(time.seconds), &v.view3d
		in3d.eye = fmath.AddScaled3(fmath.AddScaled3(in3d.eye, in3d.right, offset[0]), in3d.up, offset[1])
	}
}

// centredOn returns the transform that has the 2D camera's rotation and zoom, and a given point in the middle of the view.
func (v *sceneView) centredOn(centre mgl32.Vec2) geom.ViewTransform {
	m, middle := v.view.linearMap(v.view.Zoom*v.pixelScale), geom.Centre(v.pixels)
	m.X, m.Y = middle.X, middle.Y
	if v.pixelPerfect { // put the world's origin on a corner of a pixel
		x := float64(m.X) - float64(m.AX)*float64(centre[0]) - float64(m.BX)*float64(centre[1])
		y := float64(m.Y) - float64(m.AY)*float64(centre[0]) - float64(m.BY)*float64(centre[1])
		m.X, m.Y = m.X+float32(math.Floor(x+0.5)-x), m.Y+float32(math.Floor(y+0.5)-y)
	}
	return geom.ViewTransform{Affine: m, Centre: geom.FromVec2(centre)}
}

// overridden returns what replaces worldToScreen for an entity under a [Parallax] or a [ScreenAnchor].
func (v *sceneView) overridden(o *extract.ViewOverride) geom.ViewTransform {
	if !o.Anchored {
		scroll := v.view.Centre.Sub(o.Origin)
		return v.centredOn(o.Origin.Add(mgl32.Vec2{float32(scroll[0] * o.Factor[0]), float32(scroll[1] * o.Factor[1])}))
	}
	corner, size := v.pixels.Min, v.pixels.Size()
	return geom.ViewTransform{Affine: Affine{
		AX: v.pixelScale, BY: -v.pixelScale,
		X: corner.X + float32((0.5+o.At[0])*size.X), Y: corner.Y + float32((0.5-o.At[1])*size.Y),
	}}
}

// shows reports whether the view draws an entity, given its [ViewLayers], which are unset if it has none, and whether it is part of the HUD.
func (v *sceneView) shows(layers optional.Bits, isHUD bool) bool {
	if isHUD && !layers.IsSet() {
		return v.content != withoutHUD
	}
	return v.content != onlyHUD && layers.Or(uint32(DefaultViewLayer))&v.viewport.Sees.Or(math.MaxUint32) != 0
}

// isHUD reports whether something counts as the HUD, which lights do not darken and which several viewports share.
// What is fixed to the screen on a negative layer is taken for a backdrop, which must stay behind the scene.
func isHUD(anchored bool, layer float32) bool { return anchored && layer >= 0 }
