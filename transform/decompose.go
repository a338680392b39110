package transform

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/propagate/kernel/math64"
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

// This file goes from matrices back to poses, for Reparent and for GlobalTransform.Pose.

const (
	// axisTolerance is how far an axis may end up from where it was, as a share of its length.
	// That is 0.03°, which is above the rounding error of thousands of ancestors.
	axisTolerance = 1.0 / 2048
	// positionTolerance is the error allowed in a coordinate, as a share of its size.
	positionTolerance = 16 * math64.Roundoff
)

// localPose2d returns the local pose that gives the matrix world under the matrix parent, or an
// [ErrPose] if there is none.
//
// It stays close to the entity's old pose. If the old rotation and scale still give that matrix, it keeps
// them exactly. Otherwise it keeps the signs of the scale, except that X flips if just one of the
// two parents is mirrored.
func localPose2d(parent, world *kernel.Affine, old Transform2d) (Transform2d, error) {
	local, err := localMatrixOf(parent, world)
	if err != nil {
		return old, err
	}
	if local.offPlane() {
		return old, errOffPlane
	}
	worldOf := func(t Transform2d) kernel.Affine { return kernel.Compose2(parent, t.local()) }
	pose := old
	pose.Position = mgl32.Vec3(local.position.Narrow()).Vec2()
	if local.check(worldOf(pose), math64.Roundoff) == nil {
		return pose, nil
	}
	if !near(parent.Linear()[2], world.Linear()[2], axisTolerance) {
		return old, errDepth
	}
	pose = decompose2d(pose.Position, restrictToXY(local.linear), old)
	return pose, local.check(worldOf(pose), axisTolerance)
}

// localPose3d is localPose2d for a 3D entity.
func localPose3d(parent, world *kernel.Affine, old Transform3d) (Transform3d, error) {
	local, err := localMatrixOf(parent, world)
	if err != nil {
		return old, err
	}
	worldOf := func(t Transform3d) kernel.Affine { return kernel.Compose3(parent, t.local()) }
	pose := old
	pose.Position = local.position.Narrow()
	if local.check(worldOf(pose), math64.Roundoff) == nil {
		return pose, nil
	}
	pose = decompose3d(pose.Position, local.linear, old)
	return pose, local.check(worldOf(pose), axisTolerance)
}

// localMatrix is the exact matrix that gives world under parent. A pose may be unable to express it.
type localMatrix struct {
	parent, world *kernel.Affine
	inverse       math64.Mat // of the parent's linear part
	linear        math64.Mat
	position      math64.Vec
}

func localMatrixOf(parent, world *kernel.Affine) (localMatrix, error) {
	if !finite(parent) || !finite(world) {
		return localMatrix{}, errNotFinite
	}
	inverse, ok := parent.Linear().Inverse()
	if !ok {
		return localMatrix{}, errCollapsed
	}
	offset := world.Translation().Sub(parent.Translation())
	return localMatrix{parent, world, inverse, inverse.Mul(world.Linear()), inverse.Apply(offset)}, nil
}

// check returns an error unless got, the world matrix of a candidate pose, has the wanted axes.
// It compares in world space, because that is where an error would be seen.
func (l *localMatrix) check(got kernel.Affine, tolerance float64) error {
	if !finite(&got) {
		return errNotFinite
	}
	axes := got.Linear()
	for i, want := range l.world.Linear() {
		if !near(axes[i], want, tolerance) {
			return errShear
		}
	}
	return nil
}

// offPlane reports whether the entity is tilted against the parent's XY plane,
// or is further from it than rounding explains.
func (l *localMatrix) offPlane() bool {
	// The inverse's last row is perpendicular to the parent's X and Y axes.
	normal := l.inverse.Transpose()[2]
	normal = normal.Div(normal.Len())
	axes := l.world.Linear()
	for _, axis := range axes[:2] {
		if math.Abs(normal.Dot(axis)) > axisTolerance*axis.Len() {
			return true
		}
	}
	// Rounding grows with the coordinates that cross the plane, with the
	// distance along it, and with the size of the entity itself.
	at, origin := l.world.Translation(), l.parent.Translation()
	offset := at.Sub(origin)
	size := normal.Abs().Dot(at.Abs().Add(origin.Abs())) + offset.Len()
	return math.Abs(normal.Dot(offset)) > float64(positionTolerance*size)+float64(axisTolerance*axes[2].Len())
}

// near reports whether got differs from want by at most a share of want's length.
func near(got, want math64.Vec, tolerance float64) bool {
	return got.Sub(want).Len() <= tolerance*want.Len()
}

func finite(m *kernel.Affine) bool {
	for _, f := range m {
		if !(math.Abs(float64(f)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

// decompose returns the rotation and scale of m, without its shear. The Y and Z scales take their
// signs from those of signs, and X whichever sign is then needed. Where m has collapsed, the rotation
// comes from fallback.
func decompose(m, fallback math64.Mat, signs mgl32.Vec3) (math64.Mat, mgl32.Vec3) {
	unmirrored := m
	for i, scale := range signs {
		if scale < 0 {
			unmirrored[i] = m[i].Mul(-1)
		}
	}
	rotation := unmirrored.Rotation(fallback)
	return rotation, m.ScaleAlong(rotation).Narrow()
}

// decompose2d returns a 2D matrix as a pose. The signs of the scale, and the rotation if m has
// collapsed, come from the pose old.
func decompose2d(position mgl32.Vec2, m math64.Mat, old Transform2d) Transform2d {
	fallback := Transform2d{Rotation: old.Rotation}.asRoot().linear()
	rotation, scale := decompose(m, fallback, old.Scale.Vec2().Vec3(1))
	x := rotation[0].Narrow()
	return Transform2d{position, rotation2d(x[1], x[0]), Scaled(scale[0], scale[1])}
}

// decompose3d is decompose2d for a 3D pose.
func decompose3d(position mgl32.Vec3, m math64.Mat, old Transform3d) Transform3d {
	rotation, scale := decompose(m, old.Rotation.axes(), old.Scale.Vec3())
	return Transform3d{position, rotationOf(rotation), Scaled3d(scale.Elem())}
}
