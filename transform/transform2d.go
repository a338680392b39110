package transform

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/transform/fmath"
)

// Transform2d is the component that holds an entity's pose in the XY plane of
// its parent, or of the world if it has none. The zero value is the identity.
// Points and offsets are in the parent's space unless a name says local.
type Transform2d struct {
	Position mgl32.Vec2
	Rotation Rotation2d
	Scale    Scale2d
}

// Translate moves t by offset.
func (t *Transform2d) Translate(offset mgl32.Vec2) {
	// The conversions keep a product in the caller from fusing with these sums.
	t.Position[0] += float32(offset[0])
	t.Position[1] += float32(offset[1])
}

// TranslateLocal moves t along its own axes: X is forward. Scale does not
// change the distance.
func (t *Transform2d) TranslateLocal(offset mgl32.Vec2) { t.Translate(t.Rotation.Apply(offset)) }

// Rotate turns t anticlockwise on the spot.
func (t *Transform2d) Rotate(radians float32) {
	t.Rotation = t.Rotation.mulSinCos(fmath.Sincos(radians))
}

// RotateAround carries t anticlockwise around pivot, and turns it as much.
func (t *Transform2d) RotateAround(pivot mgl32.Vec2, radians float32) {
	by := Radians(radians)
	t.Position = pivot.Add(by.Apply(t.Position.Sub(pivot)))
	t.Rotation = t.Rotation.Mul(by)
}

// LookAt turns t so that [Transform2d.Forward] points at target. If target is
// t's own position, nothing changes.
func (t *Transform2d) LookAt(target mgl32.Vec2) {
	if target != t.Position {
		forward := fmath.Normalize2(target.Sub(t.Position))
		t.Rotation = rotation2d(forward[1], forward[0])
	}
}

// Forward returns the way t faces: its X axis at length 1, before any mirroring.
func (t Transform2d) Forward() mgl32.Vec2 { return mgl32.Vec2{t.Rotation.cos.Float(), t.Rotation.sin} }

// Lerp blends from t at 0 to the other pose at 1, turning the short way.
func (t Transform2d) Lerp(to Transform2d, amount float32) Transform2d {
	scale := fmath.Lerp2(t.Scale.Vec2(), to.Scale.Vec2(), amount)
	return Transform2d{
		Position: fmath.Lerp2(t.Position, to.Position, amount),
		Rotation: t.Rotation.Lerp(to.Rotation, amount),
		Scale:    Scaled(scale.Elem()),
	}
}

// PointToParent converts a point from t's own space to its parent's.
func (t Transform2d) PointToParent(p mgl32.Vec2) mgl32.Vec2 { return t.asRoot().PointToWorld2d(p) }

// PointToLocal converts a point from the parent's space to t's own. It reports
// false if t's scale is 0 along an axis.
func (t Transform2d) PointToLocal(p mgl32.Vec2) (mgl32.Vec2, bool) {
	return t.asRoot().PointToLocal2d(p)
}

// DirectionToParent scales and rotates d, from t's own space to its parent's.
func (t Transform2d) DirectionToParent(d mgl32.Vec2) mgl32.Vec2 {
	return t.asRoot().DirectionToWorld2d(d)
}

// DirectionToLocal undoes [Transform2d.DirectionToParent]. It reports false if
// t's scale is 0 along an axis.
func (t Transform2d) DirectionToLocal(d mgl32.Vec2) (mgl32.Vec2, bool) {
	return t.asRoot().DirectionToLocal2d(d)
}

// String returns the position, rotation and scale.
func (t Transform2d) String() string {
	return fmt.Sprintf("position %s, rotation %v, scale %v", format2(t.Position), t.Rotation, t.Scale)
}

// asRoot returns the world pose that t has without a parent.
func (t Transform2d) asRoot() GlobalTransform {
	identity := kernel.Identity()
	return globalOf(kernel.Compose2(&identity, t.local()))
}
