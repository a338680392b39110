package transform_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/transform"
)

var unitX, unitY, unitZ = mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1}

func requireClose[V mgl32.Vec2 | mgl32.Vec3](t rapid.TB, what string, got, want V) {
	t.Helper()
	for i := range len(want) {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-4) {
			t.Fatalf("%s is %v, want %v", what, got, want)
		}
	}
}

func anyVec3(t *rapid.T) mgl32.Vec3 {
	return mgl32.Vec3(rapid.SliceOfN(rapid.Float32Range(-4, 4), 3, 3).Draw(t, "vector"))
}

func anyRotation3d(t *rapid.T) transform.Rotation3d {
	return transform.AxisAngle(anyVec3(t), rapid.Float32Range(-7, 7).Draw(t, "angle"))
}

func TestZeroValuesAreTheIdentity(t *testing.T) {
	var global transform.GlobalTransform
	for name, ok := range map[string]bool{
		"Radians":      transform.Radians(0) == transform.Rotation2d{},
		"Degrees":      transform.Degrees(-720) == transform.Rotation2d{},
		"Scaled":       transform.Scaled(1, 1) == transform.Scale2d{},
		"Scaled3d":     transform.Scaled3d(1, 1, 1) == transform.Scale3d{},
		"Quat":         transform.Quat(mgl32.QuatIdent()) == transform.Rotation3d{},
		"zero Quat":    transform.Quat(mgl32.Quat{}) == transform.Rotation3d{},
		"zero axis":    transform.AxisAngle(mgl32.Vec3{}, 1) == transform.Rotation3d{},
		"matrix":       global.Matrix() == mgl32.Ident4() && global.Layer() == 0,
		"world pose":   global.Pose() == transform.Transform3d{} && global.Pose2d() == transform.Transform2d{},
		"a scale of 0": transform.Scaled(0, 0).Vec2() == mgl32.Vec2{},
	} {
		if !ok {
			t.Error(name)
		}
	}
}

func TestRightAnglesAreExact(t *testing.T) {
	for degrees, want := range map[float32]mgl32.Vec2{90: {0, 10}, 180: {-10, 0}, -90: {0, -10}} {
		r := transform.Degrees(degrees + 720)
		if got := r.Apply(mgl32.Vec2{10, 0}); got != want || r.Degrees() != degrees {
			t.Errorf("%v° reads as %v° and gives %v", degrees, r.Degrees(), got)
		}
	}
}

func TestMovingKeepsAMirroredScale(t *testing.T) {
	pose := transform.Transform2d{Scale: transform.Scaled(-1, 1)}
	for range 3 {
		pose.Translate(mgl32.Vec2{1, 2})
	}
	if pose.Position != (mgl32.Vec2{3, 6}) || pose.Scale.Vec2() != (mgl32.Vec2{-1, 1}) || pose.Rotation.Radians() != 0 {
		t.Error(pose)
	}
}

func TestAMillionTurnsKeepLengths(t *testing.T) {
	var plane transform.Transform2d
	var space transform.Transform3d
	for range 1_000_000 {
		plane.Rotate(0.01)
		space.Rotate(mgl32.Vec3{1, 2, 3}, 0.01)
	}
	for _, length := range []float32{plane.Forward().Len(), space.DirectionToParent(unitX).Len()} {
		if math.Abs(float64(length)-1) > 1e-6 {
			t.Errorf("a unit vector has length %v", length)
		}
	}
	if off := plane.Rotation.Mul(transform.Radians(-10_000)).Radians(); math.Abs(float64(off)) > 0.002 {
		t.Errorf("the angle is off by %v", off)
	}
}

func TestLerpTurnsTheShortWay(t *testing.T) {
	for _, test := range []struct{ from, to, amount, want float32 }{
		{170, -170, 0.5, 180}, {-170, 170, 0.25, -175}, {0, 120, 0.25, 30}, {10, 50, 0, 10}, {10, 50, 1, 50}, {10, 20, 2, 30},
	} {
		want := transform.Degrees(test.want).Apply(mgl32.Vec2{1, 0})
		plane := transform.Degrees(test.from).Lerp(transform.Degrees(test.to), test.amount)
		requireClose(t, "in 2D, X", plane.Apply(mgl32.Vec2{1, 0}), want)
		from, to := transform.AxisAngle(unitZ, mgl32.DegToRad(test.from)), transform.AxisAngle(unitZ, mgl32.DegToRad(test.to))
		requireClose(t, "in 3D, X", from.Lerp(to, test.amount).Apply(unitX), want.Vec3(0))
	}
}

func TestLerpBlendsEveryPart(t *testing.T) {
	plane := transform.Transform2d{}.Lerp(transform.Transform2d{
		Position: mgl32.Vec2{4, 8}, Rotation: transform.Degrees(180), Scale: transform.Scaled(3, 5),
	}, 0.5)
	requireClose(t, "the point", plane.PointToParent(mgl32.Vec2{1, 1}), mgl32.Vec2{-1, 6})
	space := transform.Transform3d{}.Lerp(transform.Transform3d{
		Position: mgl32.Vec3{4, 8, 2}, Rotation: transform.Quat(mgl32.Quat{V: unitZ}), Scale: transform.Scaled3d(3, 5, 7),
	}, 0.5)
	requireClose(t, "the point", space.PointToParent(mgl32.Vec3{1, 1, 1}), mgl32.Vec3{-1, 6, 5})
}

func TestRotation3dAgreesWithMathgl(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		a, b, v := anyRotation3d(t), anyRotation3d(t), anyVec3(t)
		requireClose(t, "a after b", a.Mul(b).Apply(v), a.Quat().Mul(b.Quat()).Rotate(v))
		requireClose(t, "there and back", a.Inverse().Apply(a.Apply(v)), v)
		requireClose(t, "from axis and angle", transform.AxisAngle(a.AxisAngle()).Apply(v), a.Apply(v))
		requireClose(t, "from a long quaternion", transform.Quat(a.Quat().Scale(-30)).Apply(v), a.Apply(v))
		if r := transform.Quat(mgl32.Quat{W: 0.3, V: v}); transform.Quat(r.Quat()) != r {
			t.Fatalf("%v changes on the way through its quaternion", r)
		}
	})
}

func TestMoving2d(t *testing.T) {
	type pose = transform.Transform2d
	tests := map[string]struct {
		move              func(*pose)
		position, forward mgl32.Vec2
	}{
		"TranslateLocal": {func(p *pose) { p.TranslateLocal(mgl32.Vec2{2, 0}) }, mgl32.Vec2{1, 2}, mgl32.Vec2{0, 1}},
		"Rotate":         {func(p *pose) { p.Rotate(math.Pi / 2) }, mgl32.Vec2{1, 0}, mgl32.Vec2{-1, 0}},
		"RotateAround":   {func(p *pose) { p.RotateAround(mgl32.Vec2{2, 0}, math.Pi/2) }, mgl32.Vec2{2, -1}, mgl32.Vec2{-1, 0}},
		"LookAt":         {func(p *pose) { p.LookAt(mgl32.Vec2{4, -4}) }, mgl32.Vec2{1, 0}, mgl32.Vec2{0.6, -0.8}},
		"LookAt itself":  {func(p *pose) { p.LookAt(p.Position) }, mgl32.Vec2{1, 0}, mgl32.Vec2{0, 1}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := pose{Position: mgl32.Vec2{1, 0}, Rotation: transform.Degrees(90), Scale: transform.Scaled(3, 3)}
			test.move(&p)
			requireClose(t, "the position", p.Position, test.position)
			requireClose(t, "forward", p.Forward(), test.forward)
		})
	}
}

func TestMoving3d(t *testing.T) {
	type pose = transform.Transform3d
	type vec = mgl32.Vec3
	left := vec{-1, 0, 0}
	tests := map[string]struct {
		move                  func(*pose)
		position, forward, up vec
	}{
		"TranslateLocal":     {func(p *pose) { p.TranslateLocal(vec{0, 0, -2}) }, left, left, unitY},
		"Rotate":             {func(p *pose) { p.Rotate(unitX, math.Pi/2) }, unitX, left, unitZ},
		"RotateLocal":        {func(p *pose) { p.RotateLocal(unitX, math.Pi/2) }, unitX, unitY, unitX},
		"RotateAround":       {func(p *pose) { p.RotateAround(vec{2, 0, 0}, unitY, math.Pi/2) }, vec{2, 0, 1}, unitZ, unitY},
		"LookAt with pitch":  {func(p *pose) { p.LookAt(vec{1, 3, 4}, unitY) }, unitX, vec{0, 0.6, 0.8}, vec{0, 0.8, -0.6}},
		"LookAt itself":      {func(p *pose) { p.LookAt(p.Position, unitY) }, unitX, left, unitY},
		"LookAt straight up": {func(p *pose) { p.LookAt(vec{1, 9, 0}, unitY) }, unitX, unitY, unitX},
		"LookAt with no up":  {func(p *pose) { p.LookAt(vec{1, 0, 5}, vec{}) }, unitX, unitZ, unitY},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p := pose{Position: unitX, Rotation: transform.AxisAngle(unitY, math.Pi/2), Scale: transform.Scaled3d(3, 3, 3)}
			test.move(&p)
			requireClose(t, "the position", p.Position, test.position)
			requireClose(t, "forward", p.Forward(), test.forward)
			requireClose(t, "up", p.Rotation.Apply(unitY), test.up)
		})
	}
}

func TestLookAtFacesAnyTarget(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		pose, target := transform.Transform3d{Rotation: anyRotation3d(t)}, anyVec3(t)
		if target.Len() < 1e-15 {
			target = unitY
		}
		pose.LookAt(target, anyVec3(t))
		requireClose(t, "forward", pose.Forward(), target.Normalize())
	})
}

func TestConversionsUndoEachOther(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		v := anyVec3(t)
		space := transform.Transform3d{Position: anyVec3(t), Rotation: anyRotation3d(t), Scale: transform.Scaled3d(2, -0.5, 3)}
		point, _ := space.PointToLocal(space.PointToParent(v))
		direction, _ := space.DirectionToLocal(space.DirectionToParent(v))
		requireClose(t, "the point", point, v)
		requireClose(t, "the direction", direction, v)

		plane := transform.Transform2d{Position: anyVec3(t).Vec2(), Rotation: transform.Radians(v[2]), Scale: transform.Scaled(2, -0.5)}
		point2, _ := plane.PointToLocal(plane.PointToParent(v.Vec2()))
		direction2, _ := plane.DirectionToLocal(plane.DirectionToParent(v.Vec2()))
		requireClose(t, "the 2D point", point2, v.Vec2())
		requireClose(t, "the 2D direction", direction2, v.Vec2())
	})
}

func TestOnlyACollapsedPoseHasNoLocalSpace(t *testing.T) {
	for scale, want := range map[float32]bool{0: false, 1e-20: true, 1e20: true, float32(math.Inf(1)): false} {
		plane := transform.Transform2d{Rotation: transform.Degrees(30), Scale: transform.Scaled(scale, 1)}
		space := transform.Transform3d{Rotation: transform.AxisAngle(mgl32.Vec3{1, 2, 3}, 1), Scale: transform.Scaled3d(scale, scale, 1)}
		_, ok2 := plane.PointToLocal(mgl32.Vec2{1, 1})
		_, ok3 := space.PointToLocal(unitX)
		if ok2 != want || ok3 != want {
			t.Errorf("at scale %v: %v in 2D and %v in 3D", scale, ok2, ok3)
		}
	}
}

func TestRaysHitOnlyWhatIsAhead(t *testing.T) {
	tests := map[string]struct {
		direction mgl32.Vec3
		at        float32
		hit       bool
	}{
		"towards":  {mgl32.Vec3{2, 1, 0}, 2, true},
		"away":     {mgl32.Vec3{-2, 1, 0}, 0, false},
		"parallel": {unitY, 0, false},
		"zero":     {mgl32.Vec3{}, 0, false},
	}
	for name, test := range tests {
		at2, hit2 := transform.Ray2d{Origin: unitX.Vec2(), Direction: test.direction.Vec2()}.HitLine(mgl32.Vec2{5, 9}, unitX.Vec2())
		at3, hit3 := transform.Ray3d{Origin: unitX, Direction: test.direction}.HitPlane(mgl32.Vec3{5, 9, 9}, unitX)
		if at2 != test.at || at3 != test.at || hit2 != test.hit || hit3 != test.hit {
			t.Errorf("%s: got %v, %v in 2D and %v, %v in 3D", name, at2, hit2, at3, hit3)
		}
	}
}

func BenchmarkRotate(b *testing.B) {
	poses := make([]transform.Transform2d, 1000)
	for b.Loop() {
		for i := range poses {
			poses[i].Rotate(0.03)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(poses)), "ns/entity")
}
