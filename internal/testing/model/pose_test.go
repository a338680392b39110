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

func (d dice) scale() float32 {
	if d.oneIn(10) {
		return -1
	}
	return d.between(0.9, 1.1)
}

func (d dice) pose2d() transform.Transform2d {
	return transform.Transform2d{
		Position: mgl32.Vec2{d.between(-9, 9), d.between(-9, 9)},
		Rotation: transform.Radians(d.between(-3, 3)),
		Scale:    transform.Scaled(d.scale(), d.scale()),
	}
}

func (d dice) pose3d() transform.Transform3d {
	return transform.Transform3d{
		Position: mgl32.Vec3{d.between(-9, 9), d.between(-9, 9), d.between(-9, 9)},
		Rotation: transform.AxisAngle(mgl32.Vec3{d.between(-1, 1), 1, d.between(-1, 1)}, d.between(-3, 3)),
		Scale:    transform.Scaled3d(d.scale(), d.scale(), d.scale()),
	}
}

func (d dice) ignore() transform.Ignore {
	return transform.Ignore{Position: d.oneIn(2), Rotation: d.oneIn(2), Scale: d.oneIn(2), Layer: d.oneIn(2)}
}

func (d dice) layer() transform.DrawLayer { return transform.DrawLayer(d.between(-2, 2)) }

// bits is a GlobalTransform in a form that tells 0 from -0.
type bits [13]uint32

func bitsOf(g transform.GlobalTransform) bits { return *(*bits)(unsafe.Pointer(&g)) }

// expected is a world pose, computed by recursion from the roots.
type expected struct {
	exact kernel.Global // by the portable kernel
	near  mgl64.Mat4    // by mathgl
	// These bound how much near stretches a vector, and what rounding can have done to its axes and its position.
	stretch, axisError, positionError float64
}

// checkPoses compares the GlobalTransform of every entity in the trees with what it should be.
func checkPoses(r *record, w *entity.World, ids []entity.ID) {
	origin := expected{near: mgl64.Ident4(), stretch: 1}
	*origin.exact.Matrix() = kernel.Identity()
	for _, id := range ids {
		if w.Alive(id) && w.Parent(id) == 0 {
			checkTree(r, w, id, origin)
		}
	}
}

func checkTree(r *record, w *entity.World, id entity.ID, e expected) {
	posed := e.descend(w, id)
	want := transform.GlobalTransform(e.exact)
	got, has := entity.Value[transform.GlobalTransform](w, id)
	if !has {
		got, _ = transform.Global(w, id)
	}
	if has != posed || bitsOf(got) != bitsOf(want) {
		r.failf("%v (transform %t, GlobalTransform %t) has %v, want %v", id, posed, has, got, want)
	}
	for i, x := range got.Matrix() {
		if limit := []float64{e.axisError, e.positionError}[i/12]; !(math.Abs(float64(x)-e.near[i]) <= limit) {
			r.failf("%v has %v, which is not within %g of\n%v", id, got, limit, e.near)
		}
	}
	for child := range w.Children(id) {
		checkTree(r, w, child, e)
	}
}

// descend turns a parent's pose into its child's, and reports whether the child has a transform.
func (e *expected) descend(w *entity.World, id entity.ID) bool {
	ignore, _ := entity.Value[transform.Ignore](w, id)
	layer := e.exact.Layer()
	if ignore.Layer {
		layer = 0
	}
	own, _ := entity.Value[transform.DrawLayer](w, id)
	e.exact.SetLayer(layer + float32(own))

	plane, is2d := entity.Value[transform.Transform2d](w, id)
	space, is3d := entity.Value[transform.Transform3d](w, id)
	if !is2d && !is3d {
		return false
	}
	e.free(ignore)
	m := e.exact.Matrix()
	if is2d {
		*m = kernel.Compose2(m, (*kernel.Local2)(unsafe.Pointer(&plane)))
		e.compose(plane.Position.Vec3(0), mgl64.HomogRotate3DZ(float64(plane.Rotation.Radians())), plane.Scale.Vec2().Vec3(1))
	} else {
		*m = kernel.Compose3(m, (*kernel.Local3)(unsafe.Pointer(&space)))
		q := space.Rotation.Quat()
		e.compose(space.Position, mgl64.Quat{W: float64(q.W), V: widen(q.V)}.Normalize().Mat4(), space.Scale.Vec3())
	}
	return true
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// free drops the parts of the pose that a child ignores.
func (e *expected) free(ignore transform.Ignore) {
	m := e.exact.Matrix()
	*m = (*kernel.Ignore)(&ignore).Frame(m)
	position := e.near.Col(3)
	if ignore.Position {
		position = mgl64.Vec4{3: 1}
	}
	switch {
	case ignore.Rotation && ignore.Scale:
		e.near, e.stretch = mgl64.Ident4(), 1
	case ignore.Rotation || ignore.Scale: // only the kernel says how a shear splits
		for i, x := range transform.GlobalTransform(e.exact).Matrix() {
			e.near[i] = float64(x)
		}
		e.stretch = max(e.stretch, 1)
	}
	e.near.SetCol(3, position)
}

func (e *expected) compose(position mgl32.Vec3, rotation mgl64.Mat4, scale mgl32.Vec3) {
	const rounding = 2e-6
	p, s := widen(position), widen(scale)
	e.near = e.near.Mul4(mgl64.Translate3D(p.Elem())).Mul4(rotation).Mul4(mgl64.Scale3D(s.Elem()))
	e.positionError += (e.axisError+rounding*e.stretch)*p.Len() + rounding*e.near.Col(3).Len()
	most := max(math.Abs(s[0]), math.Abs(s[1]), math.Abs(s[2]))
	e.axisError, e.stretch = (e.axisError+rounding*e.stretch)*most, e.stretch*most
}
