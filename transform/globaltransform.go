package transform

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/propagate/kernel/math64"
	"github.com/diorama/diorama/transform/fmath"
)

// GlobalTransform is the component that holds an entity's pose and layer in the
// world. It comes with a [Transform2d] or [Transform3d] and is derived from
// them: read it, and write those. It is current after the Propagate phase, at
// the end of a tick and during rendering; see [Global] for other moments.
//
// It is a full affine matrix, so it holds the shear of a turned child under an
// unevenly scaled parent. The zero value is the identity on layer 0. Methods
// that end in 2d see the world from the front, along Z.
type GlobalTransform kernel.Global

// globalOf returns the transform that has a matrix, on layer 0.
func globalOf(m kernel.Affine) GlobalTransform {
	var g kernel.Global
	*g.Matrix() = m
	g.SetLayer(0)
	return GlobalTransform(g)
}

func (g GlobalTransform) affine() kernel.Affine { return (*kernel.Global)(&g).Affine() }

// Position2d returns the position in the world's XY plane.
func (g GlobalTransform) Position2d() mgl32.Vec2 {
	m := (*kernel.Global)(&g).Matrix() // the zero value is at the origin either way
	return mgl32.Vec2{m[3], m[7]}
}

// Position returns the position in the world.
func (g GlobalTransform) Position() mgl32.Vec3 {
	m := (*kernel.Global)(&g).Matrix()
	return mgl32.Vec3{m[3], m[7], m[11]}
}

// Matrix returns the matrix from the entity's space to the world's.
func (g GlobalTransform) Matrix() mgl32.Mat4 {
	m := g.affine()
	return mgl32.Mat4{
		m[0], m[4], m[8], 0,
		m[1], m[5], m[9], 0,
		m[2], m[6], m[10], 0,
		m[3], m[7], m[11], 1,
	}
}

// Matrix2d returns the matrix in the plane: where the entity's X axis and Y axis
// point, and its position. It copies nothing, so it suits a loop over many entities.
func (g *GlobalTransform) Matrix2d() (ax, ay, bx, by, x, y float32) {
	if (*kernel.Global)(g).IsZero() {
		return 1, 0, 0, 1, 0, 0
	}
	m := (*kernel.Global)(g).Matrix()
	return m[0], m[4], m[1], m[5], m[3], m[7]
}

// Layer returns the sum of the entity's [DrawLayer] and its ancestors'.
func (g GlobalTransform) Layer() DrawLayer { return DrawLayer((*kernel.Global)(&g).Layer()) }

// Pose returns the world pose as position, rotation and scale. Shear is left
// out, and a mirror shows as a negative X scale, whichever axis it was made in.
func (g GlobalTransform) Pose() Transform3d {
	return decompose3d(g.Position(), g.linear(), Transform3d{})
}

// Pose2d is [GlobalTransform.Pose] in the plane.
func (g GlobalTransform) Pose2d() Transform2d {
	return decompose2d(g.Position2d(), restrictToXY(g.linear()), Transform2d{})
}

// PointToWorld converts a point from the entity's space to the world's.
func (g GlobalTransform) PointToWorld(p mgl32.Vec3) mgl32.Vec3 {
	return g.DirectionToWorld(p).Add(g.Position())
}

// PointToWorld2d is [GlobalTransform.PointToWorld] in the plane.
func (g GlobalTransform) PointToWorld2d(p mgl32.Vec2) mgl32.Vec2 {
	return g.DirectionToWorld2d(p).Add(g.Position2d())
}

// DirectionToWorld converts a direction or an offset from the entity's space to
// the world's. It is scaled as well as rotated.
func (g GlobalTransform) DirectionToWorld(d mgl32.Vec3) mgl32.Vec3 {
	m := g.affine()
	return mgl32.Vec3{
		fmath.Dot3(mgl32.Vec3(m[0:]), d), fmath.Dot3(mgl32.Vec3(m[4:]), d), fmath.Dot3(mgl32.Vec3(m[8:]), d),
	}
}

// DirectionToWorld2d is [GlobalTransform.DirectionToWorld] in the plane.
func (g GlobalTransform) DirectionToWorld2d(d mgl32.Vec2) mgl32.Vec2 {
	m := g.affine()
	return mgl32.Vec2{fmath.Dot2(mgl32.Vec2(m[0:]), d), fmath.Dot2(mgl32.Vec2(m[4:]), d)}
}

// PointToLocal converts a point from the world's space to the entity's. Like
// every conversion that way, it reports false if the entity has collapsed, as
// under a scale of 0.
func (g GlobalTransform) PointToLocal(p mgl32.Vec3) (mgl32.Vec3, bool) {
	return g.DirectionToLocal(p.Sub(g.Position()))
}

// PointToLocal2d is [GlobalTransform.PointToLocal] in the plane.
func (g GlobalTransform) PointToLocal2d(p mgl32.Vec2) (mgl32.Vec2, bool) {
	return g.DirectionToLocal2d(p.Sub(g.Position2d()))
}

// DirectionToLocal undoes [GlobalTransform.DirectionToWorld].
func (g GlobalTransform) DirectionToLocal(d mgl32.Vec3) (mgl32.Vec3, bool) {
	return solve(g.linear(), d)
}

// DirectionToLocal2d undoes [GlobalTransform.DirectionToWorld2d].
func (g GlobalTransform) DirectionToLocal2d(d mgl32.Vec2) (mgl32.Vec2, bool) {
	local, ok := solve(restrictToXY(g.linear()), d.Vec3(0))
	return local.Vec2(), ok
}

// String returns the three rows of the matrix, and the layer.
func (g GlobalTransform) String() string {
	m := g.affine()
	return fmt.Sprintf("matrix %v %v %v, layer %v", m[0:4], m[4:8], m[8:12], g.Layer())
}

func (g GlobalTransform) linear() math64.Mat {
	m := g.affine()
	return m.Linear()
}

// restrictToXY returns the matrix that acts on X and Y as m does, and leaves Z alone.
func restrictToXY(m math64.Mat) math64.Mat {
	return math64.Mat{{X: m[0].X, Y: m[0].Y}, {X: m[1].X, Y: m[1].Y}, {Z: 1}}
}

// solve returns the vector that m maps to v. If m has no inverse, it returns zero and false.
func solve(m math64.Mat, v mgl32.Vec3) (mgl32.Vec3, bool) {
	inverse, ok := m.Inverse()
	return inverse.Apply(math64.Widen(v)).Narrow(), ok
}
