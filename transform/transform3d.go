package transform

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/propagate/kernel/math64"
	"github.com/diorama/diorama/transform/fmath"
)

// Transform3d is the component that holds an entity's pose in the space of its
// parent, or of the world if it has none. The zero value is the identity.
// Points, offsets and axes are in the parent's space unless a name says local.
type Transform3d struct {
	Position mgl32.Vec3
	Rotation Rotation3d
	Scale    Scale3d
}

// Translate moves t by offset.
func (t *Transform3d) Translate(offset mgl32.Vec3) {
	// The conversions keep a product in the caller from fusing with these sums.
	t.Position[0] += float32(offset[0])
	t.Position[1] += float32(offset[1])
	t.Position[2] += float32(offset[2])
}

// TranslateLocal moves t along its own axes: -Z is forward. Scale does not
// change the distance.
func (t *Transform3d) TranslateLocal(offset mgl32.Vec3) { t.Translate(t.Rotation.Apply(offset)) }

// Rotate turns t on the spot, about an axis of its parent's space.
func (t *Transform3d) Rotate(axis mgl32.Vec3, radians float32) {
	t.Rotation = AxisAngle(axis, radians).Mul(t.Rotation)
}

// RotateLocal turns t on the spot, about an axis of its own.
func (t *Transform3d) RotateLocal(axis mgl32.Vec3, radians float32) {
	t.Rotation = t.Rotation.Mul(AxisAngle(axis, radians))
}

// RotateAround carries t around an axis through pivot, and turns it as much.
func (t *Transform3d) RotateAround(pivot, axis mgl32.Vec3, radians float32) {
	by := AxisAngle(axis, radians)
	t.Position = pivot.Add(by.Apply(t.Position.Sub(pivot)))
	t.Rotation = by.Mul(t.Rotation)
}

// LookAt turns t so that [Transform3d.Forward] points at target and its Y axis
// is as near to up as it can be. If up is zero or along the line of sight, t
// keeps its X axis as far as possible. If target is t's own position, nothing
// changes.
func (t *Transform3d) LookAt(target, up mgl32.Vec3) {
	// Build the new axes. Z points away from the target.
	z, ok := math64.Widen(t.Position).Sub(math64.Widen(target)).OrthonormalTo(math64.Vec{})
	if !ok {
		return
	}
	y, ok := math64.Widen(up).OrthonormalTo(z)
	if !ok {
		axes := t.Rotation.axes()
		if x, ok := axes[0].OrthonormalTo(z); ok {
			y = z.Cross(x)
		} else {
			y = axes[1]
		}
	}
	t.Rotation = rotationOf(math64.Mat{y.Cross(z), y, z})
}

// Forward returns the way t faces: its -Z axis at length 1, before any mirroring.
func (t Transform3d) Forward() mgl32.Vec3 { return t.Rotation.Apply(mgl32.Vec3{0, 0, -1}) }

// Lerp blends from t at 0 to the other pose at 1, turning the short way.
func (t Transform3d) Lerp(to Transform3d, amount float32) Transform3d {
	scale := fmath.Lerp3(t.Scale.Vec3(), to.Scale.Vec3(), amount)
	return Transform3d{
		Position: fmath.Lerp3(t.Position, to.Position, amount),
		Rotation: t.Rotation.Lerp(to.Rotation, amount),
		Scale:    Scaled3d(scale.Elem()),
	}
}

// PointToParent converts a point from t's own space to its parent's.
func (t Transform3d) PointToParent(p mgl32.Vec3) mgl32.Vec3 { return t.asRoot().PointToWorld(p) }

// PointToLocal converts a point from the parent's space to t's own. It reports
// false if t's scale is 0 along an axis.
func (t Transform3d) PointToLocal(p mgl32.Vec3) (mgl32.Vec3, bool) { return t.asRoot().PointToLocal(p) }

// DirectionToParent scales and rotates d, from t's own space to its parent's.
func (t Transform3d) DirectionToParent(d mgl32.Vec3) mgl32.Vec3 {
	return t.asRoot().DirectionToWorld(d)
}

// DirectionToLocal undoes [Transform3d.DirectionToParent]. It reports false if
// t's scale is 0 along an axis.
func (t Transform3d) DirectionToLocal(d mgl32.Vec3) (mgl32.Vec3, bool) {
	return t.asRoot().DirectionToLocal(d)
}

// String returns the position, rotation and scale.
func (t Transform3d) String() string {
	return fmt.Sprintf("position %s, rotation %v, scale %v", format3(t.Position), t.Rotation, t.Scale)
}

// asRoot returns the world pose that t has without a parent.
func (t Transform3d) asRoot() GlobalTransform {
	identity := kernel.Identity()
	return globalOf(kernel.Compose3(&identity, t.local()))
}
