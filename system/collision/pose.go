package collision

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/transform"
)

// This file converts the components of package transform to the matrices and poses of the broad and narrow phases.

func matrixOfGlobal(g *transform.GlobalTransform) (m mgl32.Mat2x3) {
	m[0], m[1], m[2], m[3], m[4], m[5] = g.Matrix2d()
	return m
}

func poseOfGlobal(g transform.GlobalTransform) narrowphase.Pose {
	m := matrixOfGlobal(&g)
	return narrowphase.PoseOf(&m)
}

func matrixOfLocal(t transform.Transform2d) mgl32.Mat2x3 {
	x, y := t.DirectionToParent(mgl32.Vec2{1, 0}), t.DirectionToParent(mgl32.Vec2{0, 1})
	return mgl32.Mat2x3{x[0], x[1], y[0], y[1], t.Position[0], t.Position[1]}
}

// parentSpace returns the pose that takes directions from the space of an entity's parent to the world. It is worked
// out from the entity's own two transforms, so it leaves out whatever the entity ignores of its parent.
func parentSpace(global narrowphase.Pose, local transform.Transform2d) narrowphase.Pose {
	own := matrixOfLocal(local)
	return global.Mul(narrowphase.PoseOf(&own).Inverse())
}

// equalMatrices is ==, which the compiler would turn into a call.
func equalMatrices(a, b *mgl32.Mat2x3) bool {
	return a[4] == b[4] && a[5] == b[5] && a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3]
}
