package transform

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/propagate/kernel/wide"
)

// ErrPose means that no position, rotation and scale under the new parent would
// keep an entity's world pose. The error that wraps it gives the cause.
var ErrPose = errors.New("the world pose cannot be kept")

var (
	errCollapsed = fmt.Errorf("%w: the parent has collapsed, as under a scale of 0", ErrPose)
	errNotFinite = fmt.Errorf("%w: a number is NaN or out of range", ErrPose)
	errShear     = fmt.Errorf("%w: it would need shear, which comes of turning under an uneven scale", ErrPose)
	errOffPlane  = fmt.Errorf("%w: a 2D entity would have to leave its parent's XY plane", ErrPose)
	errDepth     = fmt.Errorf("%w: a 2D entity would have to be scaled or mirrored along Z", ErrPose)
)

const (
	// axisSlack is how far an axis may end up from where it was, as a share of
	// its length: 0.03°, above the rounding of thousands of ancestors.
	axisSlack = 1.0 / 2048
	// positionSlack is the error allowed in a coordinate, as a share of its size.
	positionSlack = 16 * wide.Noise
)

// localPose2d returns the pose that gives world under parent. It keeps old's
// rotation and scale if they serve, and otherwise the signs of its scale, but
// for X where the parents differ in handedness. On an error it returns old.
func localPose2d(parent, world *kernel.Affine, old Transform2d) (Transform2d, error) {
	need, err := relate(parent, world)
	if err != nil {
		return old, err
	}
	if need.offPlane() {
		return old, errOffPlane
	}
	gives := func(t Transform2d) kernel.Affine { return kernel.Compose2(parent, t.local()) }
	pose := old
	pose.Position = mgl32.Vec3(need.position.Narrow()).Vec2()
	if need.check(gives(pose), wide.Noise) == nil {
		return pose, nil
	}
	if !near(parent.Linear()[2], world.Linear()[2], axisSlack) {
		return old, errDepth
	}
	pose = split2d(pose.Position, flattened(need.linear), old)
	if err := need.check(gives(pose), axisSlack); err != nil {
		return old, err
	}
	return pose, nil
}

// localPose3d is localPose2d in space.
func localPose3d(parent, world *kernel.Affine, old Transform3d) (Transform3d, error) {
	need, err := relate(parent, world)
	if err != nil {
		return old, err
	}
	gives := func(t Transform3d) kernel.Affine { return kernel.Compose3(parent, t.local()) }
	pose := old
	pose.Position = need.position.Narrow()
	if need.check(gives(pose), wide.Noise) == nil {
		return pose, nil
	}
	pose = split3d(pose.Position, need.linear, old)
	if err := need.check(gives(pose), axisSlack); err != nil {
		return old, err
	}
	return pose, nil
}

// relation is the local matrix that gives world under parent.
type relation struct {
	parent, world *kernel.Affine
	inverse       wide.Mat // of the parent
	linear        wide.Mat
	position      wide.Vec
}

func relate(parent, world *kernel.Affine) (relation, error) {
	if !finite(parent) || !finite(world) {
		return relation{}, errNotFinite
	}
	inverse, ok := parent.Linear().Inverse()
	if !ok {
		return relation{}, errCollapsed
	}
	offset := world.Translation().Sub(parent.Translation())
	return relation{parent, world, inverse, inverse.Mul(world.Linear()), inverse.Apply(offset)}, nil
}

// check compares the matrix that a candidate pose gives with the one wanted.
// That is done in the world, where an error would be seen.
func (r *relation) check(got kernel.Affine, slack float64) error {
	if !finite(&got) {
		return errNotFinite
	}
	axes := got.Linear()
	for i, want := range r.world.Linear() {
		if !near(axes[i], want, slack) {
			return errShear
		}
	}
	return nil
}

// offPlane reports whether the entity is tilted against the parent's XY plane,
// or is further from it than rounding explains.
func (r *relation) offPlane() bool {
	normal := r.inverse.Transpose()[2]
	normal = normal.Div(normal.Len())
	axes := r.world.Linear()
	for _, axis := range axes[:2] {
		if math.Abs(normal.Dot(axis)) > axisSlack*axis.Len() {
			return true
		}
	}
	// Rounding grows with the coordinates that cross the plane, with the
	// distance along it, and with the size of the entity itself.
	at, origin := r.world.Translation(), r.parent.Translation()
	offset := at.Sub(origin)
	size := normal.Abs().Dot(at.Abs().Add(origin.Abs())) + offset.Len()
	return math.Abs(normal.Dot(offset)) > float64(positionSlack*size)+float64(axisSlack*axes[2].Len())
}

func near(got, want wide.Vec, slack float64) bool { return got.Sub(want).Len() <= slack*want.Len() }

func finite(m *kernel.Affine) bool {
	for _, f := range m {
		if !(math.Abs(float64(f)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

// split returns the rotation and scale of m, without its shear. The Y and Z
// scales take their signs from like, and X whichever sign is then needed. The
// rotation fallback stands in where m has collapsed.
func split(m, fallback wide.Mat, like mgl32.Vec3) (wide.Mat, mgl32.Vec3) {
	upright := m
	for i, scale := range like {
		if scale < 0 {
			upright[i] = m[i].Mul(-1)
		}
	}
	rotation := upright.Rotation(fallback)
	return rotation, m.Along(rotation).Narrow()
}

func split2d(position mgl32.Vec2, m wide.Mat, like Transform2d) Transform2d {
	fallback := Transform2d{Rotation: like.Rotation}.alone().linear()
	rotation, scale := split(m, fallback, like.Scale.Vec2().Vec3(1))
	x := rotation[0].Narrow()
	return Transform2d{position, rotation2d(x[1], x[0]), Scaled(scale[0], scale[1])}
}

func split3d(position mgl32.Vec3, m wide.Mat, like Transform3d) Transform3d {
	rotation, scale := split(m, like.Rotation.axes(), like.Scale.Vec3())
	return Transform3d{position, rotationOf(rotation), Scaled3d(scale.Elem())}
}
