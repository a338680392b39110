package render

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Camera2d is a component that shows its scene centred on the entity, and
// turned with it. The entity's scale and layer do not matter. A scene with no
// camera is centred on the origin, with a unit for each logical pixel.
type Camera2d struct {
	// Zoom is the logical pixels in a unit. Unset, it is 1. At 0 or below, the world shrinks to a point.
	Zoom optional.Float
	// Priority chooses among a scene's cameras that have no [Viewport]: the highest, and of those the oldest.
	Priority int
	// Follow is an entity towards which the camera's Transform2d moves on each tick.
	// A local camera may be given a simulated entity, which it replaces by that entity's [entity.World.Anchor].
	Follow entity.ID
	// Offset is added to that entity's position.
	Offset mgl32.Vec2
	// Smoothing is the seconds by which the camera lags behind steady motion. With 0 it keeps up.
	//
	// Whatever the smoothing, a camera jumps straight to its target when it first has one, when its scene is
	// activated or restarted, and when it or its target is transferred. To have it glide in from
	// somewhere else, [Teleport] it there afterwards, as in a handler of scene.Activated.
	Smoothing float32
	// Bounds, unless zero, is the part of the world that the view stays in. If it is smaller than the view, the view is centred on it.
	Bounds Rect
}

func (c *Camera2d) zoom() float32 {
	if zoom := c.Zoom.Or(1); renderdata.IsFinite(zoom) {
		return aboveZero(zoom)
	}
	return 1
}

// aboveZero replaces 0 and less by a tiny number, for a camera's settings that end up as divisors.
func aboveZero(v float32) float32 {
	if v > 0 {
		return v
	}
	return 1e-12
}

func (c Camera2d) priority() int { return c.Priority }

// cameras is the query for a scene's cameras of one type, [Camera2d] or [Camera3d].
type cameras[T any] struct {
	ID     []entity.ID
	Camera []T `cache:"read"`
	_      []transform.GlobalTransform
}

// target returns the point of the world that the camera follows, or false if it follows nothing.
func (c *Camera2d) target(w *entity.World) (mgl32.Vec2, bool) {
	followed, ok := transform.Global(worldOf(w, c.Follow), c.Follow)
	return followed.Position2d().Add(c.Offset), ok
}

// View relates a 2D world to logical pixels, which count from the top left corner with Y down.
// Its methods give the same bits on every platform.
type View struct {
	// Centre is the point of the world in the middle of the view.
	Centre mgl32.Vec2
	// Up is the direction in the world, of length 1, that points up the screen.
	Up mgl32.Vec2
	// Zoom is the logical pixels in a unit.
	Zoom float32
	// Size is in logical pixels.
	Size mgl32.Vec2
	// Corner is the top left corner of the camera's [Viewport], in the logical pixels of the game's whole view.
	Corner mgl32.Vec2
}

// ViewOf returns what a camera entity sees at this moment in a game's view of that size, or in
// its [Viewport]'s part of that. It reads only game state, so the simulation may use it. For the zero ID it returns the default view.
// With a local world, the camera may be local or simulated.
func ViewOf(w *entity.World, camera entity.ID, size image.Point) View {
	w = worldOf(w, camera)
	c, _ := entity.Value[Camera2d](w, camera)
	g, _ := transform.Global(w, camera)
	var pose Affine
	pose.AX, pose.AY, pose.BX, pose.BY, pose.X, pose.Y = g.Matrix2d()
	viewport, _ := entity.Value[Viewport](w, camera)
	corner, extent := viewport.region(size)
	return newView(pose, c.zoom(), c.Bounds, corner, extent)
}

// View returns the view of a scene in the latest frame, or the default view if it was not drawn.
// Of several, it is the first that was drawn on the screen.
// It depends on frames and on the screen, so a simulation that must repeat uses [ViewOf].
func (d *Display) View(sceneID string) View {
	if r := d.rendererOf(sceneID); r != nil {
		return r.view
	}
	return ViewOf(d.world, 0, d.LogicalSize())
}

// newView returns the view of a camera whose world transform is pose, kept within its bounds. The rotation comes from the pose's
// Y axis, so a camera on a character that faces left by a negative X scale stays upright.
func newView(pose Affine, zoom float32, bounds Rect, corner, size mgl32.Vec2) View {
	v := View{mgl32.Vec2{pose.X, pose.Y}, fmath.Normalize2(mgl32.Vec2{pose.BX, pose.BY}), zoom, size, corner}
	if !(fmath.Dot2(v.Up, v.Up) > 0) { // the Y axis is zero or NaN
		v.Up = mgl32.Vec2{0, 1}
	}
	if bounds == (Rect{}) {
		return v
	}
	half := View{Up: v.Up, Zoom: zoom, Size: size}.Visible().Max
	for axis := range 2 {
		if least, most := bounds.Min[axis]+half[axis], bounds.Max[axis]-half[axis]; least <= most {
			v.Centre[axis] = min(max(v.Centre[axis], least), most)
		} else {
			v.Centre[axis] = (bounds.Min[axis] + bounds.Max[axis]) / 2
		}
	}
	return v
}

// linearMap returns the map from an offset in the world to one on the screen: it
// undoes the camera's rotation, flips Y and scales. At a scale of 1 it is its own inverse.
func (v View) linearMap(scale float32) Affine {
	x, y := v.Up[0]*scale, v.Up[1]*scale
	return Affine{AX: y, AY: -x, BX: -x, BY: -y}
}

// ToScreen converts a point of the world to logical pixels.
func (v View) ToScreen(world mgl32.Vec2) mgl32.Vec2 {
	return fmath.AddScaled2(v.linearMap(v.Zoom).Apply(world.Sub(v.Centre)), v.Size, 0.5).Add(v.Corner)
}

// ToWorld converts logical pixels to a point of the world.
func (v View) ToWorld(screen mgl32.Vec2) mgl32.Vec2 {
	offset := v.linearMap(1).Apply(fmath.AddScaled2(screen.Sub(v.Corner), v.Size, -0.5))
	return mgl32.Vec2{offset[0] / v.Zoom, offset[1] / v.Zoom}.Add(v.Centre)
}

// Contains reports whether a point in logical pixels, such as the cursor, is in the view.
func (v View) Contains(screen mgl32.Vec2) bool {
	return Rect{Min: v.Corner, Max: v.Corner.Add(v.Size)}.Contains(screen)
}

// Visible returns the rectangle around the part of the world that shows.
func (v View) Visible() Rect {
	m := v.linearMap(1 / v.Zoom)
	m.X, m.Y = v.Centre[0], v.Centre[1]
	return geom.ToRect(geom.TransformRect(&m, spatial.Rect32{}.GrowXY(v.Size[0]/2, v.Size[1]/2)))
}
