package model_test

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/transform"
)

func (r rng) scale() float32 {
	if r.oneIn(10) {
		return -1
	}
	return r.between(0.9, 1.1)
}

func (r rng) pose2d() transform.Transform2d {
	return transform.Transform2d{
		Position: mgl32.Vec2{r.between(-9, 9), r.between(-9, 9)},
		Rotation: transform.Radians(r.between(-3, 3)),
		Scale:    transform.Scaled(r.scale(), r.scale()),
	}
}

func (r rng) pose3d() transform.Transform3d {
	return transform.Transform3d{
		Position: mgl32.Vec3{r.between(-9, 9), r.between(-9, 9), r.between(-9, 9)},
		Rotation: transform.AxisAngle(mgl32.Vec3{r.between(-1, 1), 1, r.between(-1, 1)}, r.between(-3, 3)),
		Scale:    transform.Scaled3d(r.scale(), r.scale(), r.scale()),
	}
}

func (r rng) ignore() transform.Ignore {
	return transform.Ignore{Position: r.oneIn(2), Rotation: r.oneIn(2), Scale: r.oneIn(2), Layer: r.oneIn(2)}
}

func (r rng) layer() transform.DrawLayer { return transform.DrawLayer(r.between(-2, 2)) }

// bits is a GlobalTransform in a form that tells 0 from -0.
type bits [13]uint32

func bitsOf(g transform.GlobalTransform) bits { return *(*bits)(unsafe.Pointer(&g)) }

// expectedPose is a world pose that is computed by recursion from the roots, in two ways.
type expectedPose struct {
	exact  kernel.Global // by the portable kernel
	approx mgl64.Mat4    // by mathgl
	// These bound how much approx stretches a vector, and what rounding can have done to its axes and its position.
	stretch, axisError, positionError float64
}

// checkPoses compares the GlobalTransform of every entity in the trees with what it should be.
func checkPoses(r *trace, w *entity.World, ids []entity.ID) {
	origin := expectedPose{approx: mgl64.Ident4(), stretch: 1}
	*origin.exact.Matrix() = kernel.Identity()
	for _, id := range ids {
		if w.Alive(id) && w.Parent(id) == 0 {
			checkTree(r, w, id, origin)
		}
	}
}

func checkTree(r *trace, w *entity.World, id entity.ID, e expectedPose) {
	hasTransform := e.descend(w, id)
	want := transform.GlobalTransform(e.exact)
	got, has := entity.Value[transform.GlobalTransform](w, id)
	if !has {
		got, _ = transform.Global(w, id)
	}
	if has != hasTransform || bitsOf(got) != bitsOf(want) {
		r.failf("%v (transform %t, GlobalTransform %t) has %v, want %v", id, hasTransform, has, got, want)
	}
	for i, x := range got.Matrix() {
		if limit := []float64{e.axisError, e.positionError}[i/12]; !(math.Abs(float64(x)-e.approx[i]) <= limit) {
			r.failf("%v has %v, which is not within %g of\n%v", id, got, limit, e.approx)
		}
	}
	for child := range w.Children(id) {
		checkTree(r, w, child, e)
	}
}

// descend turns a parent's pose into its child's, and reports whether the child has a transform.
func (e *expectedPose) descend(w *entity.World, id entity.ID) bool {
	ignore, _ := entity.Value[transform.Ignore](w, id)
	layer := e.exact.Layer()
	if ignore.Layer {
		layer = 0
	}
	own, _ := entity.Value[transform.DrawLayer](w, id)
	e.exact.SetLayer(layer + float32(own))

	pose2d, is2d := entity.Value[transform.Transform2d](w, id)
	pose3d, is3d := entity.Value[transform.Transform3d](w, id)
	if !is2d && !is3d {
		return false
	}
	e.applyIgnore(ignore)
	m := e.exact.Matrix()
	if is2d {
		*m = kernel.Compose2(m, (*kernel.Local2)(unsafe.Pointer(&pose2d)))
		e.compose(pose2d.Position.Vec3(0), mgl64.HomogRotate3DZ(float64(pose2d.Rotation.Radians())), pose2d.Scale.Vec2().Vec3(1))
	} else {
		*m = kernel.Compose3(m, (*kernel.Local3)(unsafe.Pointer(&pose3d)))
		q := pose3d.Rotation.Quat()
		e.compose(pose3d.Position, mgl64.Quat{W: float64(q.W), V: widen(q.V)}.Normalize().Mat4(), pose3d.Scale.Vec3())
	}
	return true
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// applyIgnore drops the parts of the pose that a child ignores.
func (e *expectedPose) applyIgnore(ignore transform.Ignore) {
	m := e.exact.Matrix()
	*m = (*kernel.Ignore)(&ignore).Frame(m)
	position := e.approx.Col(3)
	if ignore.Position {
		position = mgl64.Vec4{3: 1}
	}
	switch {
	case ignore.Rotation && ignore.Scale:
		e.approx, e.stretch = mgl64.Ident4(), 1
	case ignore.Rotation || ignore.Scale: // only the kernel says how a shear splits
		for i, x := range transform.GlobalTransform(e.exact).Matrix() {
			e.approx[i] = float64(x)
		}
		e.stretch = max(e.stretch, 1)
	}
	e.approx.SetCol(3, position)
}

// compose multiplies approx by a local pose, and widens the bounds on the rounding error.
func (e *expectedPose) compose(position mgl32.Vec3, rotation mgl64.Mat4, scale mgl32.Vec3) {
	const rounding = 2e-6
	p, s := widen(position), widen(scale)
	e.approx = e.approx.Mul4(mgl64.Translate3D(p.Elem())).Mul4(rotation).Mul4(mgl64.Scale3D(s.Elem()))
	e.positionError += (e.axisError+rounding*e.stretch)*p.Len() + rounding*e.approx.Col(3).Len()
	most := max(math.Abs(s[0]), math.Abs(s[1]), math.Abs(s[2]))
	e.axisError, e.stretch = (e.axisError+rounding*e.stretch)*most, e.stretch*most
}
