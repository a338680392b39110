package render

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Camera3d is a component that shows its scene's entities that have a
// Transform3d. It looks along the entity's -Z, with its Y up, whatever its scale.
// A scene with none is seen in perspective from +Z, so that a unit at Z = 0 is a logical pixel.
type Camera3d struct {
	// FieldOfView is the angle from the bottom of the view to the top, in radians from 0 to π.
	// Unset, or above π, it is 60°. Scripts give it in degrees.
	FieldOfView optional.Float `unit:"radians"`
	// Orthographic, if set, is the height of the view in units, and there is no perspective.
	Orthographic optional.Float
	// Near is the depth before which things are cut off. Unset, it is 0.1.
	Near optional.Float
	// Far, if set, is the depth beyond which an entity is not drawn.
	Far optional.Float
	// Priority chooses among a scene's cameras that have no [Viewport]: the highest, and of those the oldest.
	Priority int
}

func (c *Camera3d) fieldOfView() float32 {
	const standard = math.Pi / 3
	if angle := c.FieldOfView.Or(standard); angle <= math.Pi {
		return aboveZero(angle)
	}
	return standard
}

// Billboard is a component that turns what a 3D entity draws to face the camera.
type Billboard struct {
	// Upright keeps the entity's own Y axis, and turns about that, as suits a tree.
	Upright bool
}

func (c Camera3d) priority() int { return c.Priority }

// View3d relates a 3D world to logical pixels, which count from the top left corner with Y down.
// Its methods give the same bits on every platform.
type View3d struct {
	eye, right, up, forward mgl32.Vec3
	middle                  mgl32.Vec2 // of the view, in logical pixels
	focus                   float32    // the logical pixels in a unit, at a depth of 1 if there is perspective
	perspective             bool
	near, far               float32
}

// View3dOf is [ViewOf] for a [Camera3d].
func View3dOf(w *entity.World, camera entity.ID, size image.Point) View3d {
	w = worldOf(w, camera)
	c, _ := entity.Value[Camera3d](w, camera)
	g, ok := transform.Global(w, camera)
	viewport, _ := entity.Value[Viewport](w, camera)
	corner, extent := viewport.region(size)
	return newView3d(extract.Pose3dOf(&g), ok, c, corner, extent)
}

// View3d is [Display.View] for the scene's 3D camera.
func (d *Display) View3d(sceneID string) View3d {
	if r := d.rendererOf(sceneID); r != nil {
		return r.view3d
	}
	return View3dOf(d.world, 0, d.LogicalSize())
}

// newView3d returns the view of a camera whose world axes and position are pose.
// If placed is false, the scene has no camera, and gets the default view that [Camera3d] describes.
func newView3d(pose extract.Pose3d, placed bool, c Camera3d, corner, size mgl32.Vec2) View3d {
	v := View3d{eye: pose.Position, middle: fmath.AddScaled2(corner, size, 0.5), near: aboveZero(c.Near.Or(0.1)), far: c.Far.Or(math.MaxFloat32)}
	v.up, v.forward = fmath.Normalize3(pose.Y), fmath.Normalize3(fmath.Cross3(pose.Y, pose.X))
	if !placed || v.forward == (mgl32.Vec3{}) {
		v.up, v.forward = mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, -1}
	}
	v.right = fmath.Cross3(v.forward, v.up)
	if c.Orthographic.IsSet() {
		v.focus = size[1] / aboveZero(c.Orthographic.Or(0))
		return v
	}
	sin, cos := fmath.Sincos(c.fieldOfView() / 2)
	if v.perspective, v.focus = true, float32(size[1]*0.5)*aboveZero(cos)/sin; !placed {
		v.eye = mgl32.Vec3{2: v.focus}
	}
	return v
}

// toCamera converts an offset in the world to the camera's space. The first two coordinates
// go right and down, in logical pixels before the division by depth, and the third is the depth.
func (v *View3d) toCamera(d mgl32.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{fmath.Dot3(d, v.right) * v.focus, -fmath.Dot3(d, v.up) * v.focus, fmath.Dot3(d, v.forward)}
}

// divisor returns what the first two coordinates of the camera's space are divided by, at a depth.
func (v *View3d) divisor(depth float32) float32 {
	if v.perspective {
		return depth
	}
	return 1
}

// ToScreen converts a point of the world to logical pixels, or reports false if it is nearer than the camera sees.
func (v View3d) ToScreen(world mgl32.Vec3) (mgl32.Vec2, bool) {
	p := v.toCamera(world.Sub(v.eye))
	if !(p[2] >= v.near) { // too near, or NaN
		return mgl32.Vec2{}, false
	}
	return mgl32.Vec2{p[0] / v.divisor(p[2]), p[1] / v.divisor(p[2])}.Add(v.middle), true
}

// Ray returns the ray, with a direction of length 1, of all the points that show at a logical pixel.
func (v View3d) Ray(screen mgl32.Vec2) transform.Ray3d {
	at := screen.Sub(v.middle)
	across := fmath.AddScaled3(fmath.Mul3(v.right, at[0]/v.focus), v.up, -at[1]/v.focus)
	if v.perspective {
		return transform.Ray3d{Origin: v.eye, Direction: fmath.Normalize3(v.forward.Add(across))}
	}
	return transform.Ray3d{Origin: v.eye.Add(across), Direction: v.forward}
}

// view3dFields is a [View3d] for encoders, which skip unexported fields.
type view3dFields struct {
	Eye, Right, Up, Forward mgl32.Vec3
	Middle                  mgl32.Vec2
	Focus                   float32
	Perspective             bool
	Near, Far               float32
}

func (v View3d) fields() view3dFields {
	return view3dFields{v.eye, v.right, v.up, v.forward, v.middle, v.focus, v.perspective, v.near, v.far}
}

func (f *view3dFields) view() View3d {
	return View3d{f.Eye, f.Right, f.Up, f.Forward, f.Middle, f.Focus, f.Perspective, f.Near, f.Far}
}

// MarshalJSON writes the camera's position, axes and projection.
func (v View3d) MarshalJSON() ([]byte, error) { return json.Marshal(v.fields()) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (v *View3d) UnmarshalJSON(data []byte) error {
	f := v.fields()
	err := json.Unmarshal(data, &f)
	*v = f.view()
	return err
}

// MarshalBinary writes the same numbers for gob and CBOR.
func (v View3d) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, v.fields())
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (v *View3d) UnmarshalBinary(data []byte) error {
	var f view3dFields
	if n, err := binary.Decode(data, binary.LittleEndian, &f); err != nil || n != len(data) {
		return fmt.Errorf("a View3d is %d bytes, not %d", binary.Size(f), len(data))
	}
	*v = f.view()
	return nil
}
