package transform

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/testing/proptest"
)

// testPose is a 2D or a 3D pose, so that one table can hold both. worldUnder composes it with a parent,
// and localFor calls localPose2d or localPose3d with it as the old pose.
type testPose interface {
	worldUnder(parent kernel.Affine) kernel.Affine
	localFor(parent, world kernel.Affine) (testPose, error)
}

type (
	testPose2d Transform2d
	testPose3d Transform3d
)

func (p testPose2d) worldUnder(parent kernel.Affine) kernel.Affine {
	return kernel.Compose2(&parent, (*Transform2d)(&p).local())
}

func (p testPose3d) worldUnder(parent kernel.Affine) kernel.Affine {
	return kernel.Compose3(&parent, (*Transform3d)(&p).local())
}

func (p testPose2d) localFor(parent, world kernel.Affine) (testPose, error) {
	pose, err := localPose2d(&parent, &world, Transform2d(p))
	return testPose2d(pose), err
}

func (p testPose3d) localFor(parent, world kernel.Affine) (testPose, error) {
	pose, err := localPose3d(&parent, &world, Transform3d(p))
	return testPose3d(pose), err
}

// worldOfChain returns the world matrix of the last pose, when each is the child of the one before.
func worldOfChain(poses ...testPose) kernel.Affine {
	m := kernel.Identity()
	for _, p := range poses {
		m = p.worldUnder(m)
	}
	return m
}

func pose2d(x, y, degrees, sx, sy float32) testPose {
	return testPose2d{mgl32.Vec2{x, y}, Degrees(degrees), Scaled(sx, sy)}
}

// requireMatrix compares each column, relative to its length; the position is
// also allowed the error that a length of reach has.
func requireMatrix(t rapid.TB, got, want kernel.Affine, reach float64) {
	t.Helper()
	ok := got.Translation().Sub(want.Translation()).Len() <= 1e-5*(reach+want.Translation().Len())
	for i, axis := range want.Linear() {
		ok = ok && near(got.Linear()[i], axis, 5e-4)
	}
	if !ok {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestLocalPoseKeepsTheWorldPose(t *testing.T) {
	tests := map[string]struct{ from, child, to, want testPose }{
		"under a larger parent":   {testPose2d{}, pose2d(14, 0, 0, 1, 1), pose2d(10, 0, 0, 2, 2), pose2d(2, 0, 0, 0.5, 0.5)},
		"from a turned parent":    {pose2d(100, 0, 90, 2, 2), pose2d(10, 0, 0, 1, 1), testPose2d{}, pose2d(100, 20, 90, 2, 2)},
		"only the position moves": {pose2d(1, 0, 33, 3, 2), pose2d(0, 0, 71, 0.3, 7), pose2d(1, 0, 33, 3, 2), pose2d(0, 0, 71, 0.3, 7)},
		"mirrored in Y":           {pose2d(0, 0, 90, 1, 1), pose2d(0, 0, 0, 1, -1), testPose2d{}, pose2d(0, 0, 90, 1, -1)},
		"mirrored in both":        {pose2d(0, 0, 90, 1, 1), pose2d(0, 0, 0, -1, -2), testPose2d{}, pose2d(0, 0, 90, -1, -2)},
		"under a mirror":          {testPose2d{}, pose2d(3, 0, 0, 1, 1), pose2d(0, 0, 0, -1, 1), pose2d(-3, 0, 0, -1, 1)},
		"with no height":          {pose2d(0, 0, 90, 1, 1), pose2d(0, 0, 0, -2, 0), testPose2d{}, pose2d(0, 0, 90, -2, 0)},
		"with no size":            {pose2d(5, 0, 0, 0, 0), pose2d(1, 1, 90, 1, 1), testPose2d{}, pose2d(5, 0, 90, 0, 0)},
		"3D under 2D": {
			testPose3d{}, testPose3d{Position: mgl32.Vec3{4, 0, 7}, Scale: Scaled3d(1, 1, -3)}, pose2d(0, 0, 180, 2, 2),
			testPose3d{mgl32.Vec3{-2, 0, 7}, Quat(mgl32.Quat{V: mgl32.Vec3{0, 0, 1}}), Scaled3d(0.5, 0.5, -3)},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if got, err := test.child.localFor(worldOfChain(test.to), worldOfChain(test.from, test.child)); got != test.want || err != nil {
				t.Errorf("got %v, %v, want %v", got, err, test.want)
			}
		})
	}
}

func TestLocalPoseRefusesWhatItCannotExpress(t *testing.T) {
	turned, tilted := pose2d(1, 2, 45, 1, 1), testPose3d{Rotation: AxisAngle(mgl32.Vec3{1, 0, 0}, 0.01)}
	tests := map[string]struct {
		child  testPose
		parent []testPose
		want   error
	}{
		"scale 0":          {turned, []testPose{pose2d(0, 0, 30, 0, 0)}, errCollapsed},
		"scale 0 far up":   {tilted, []testPose{pose2d(0, 0, 30, 0, 1), pose2d(0, 0, 20, 3, 3), tilted}, errCollapsed},
		"shear":            {turned, []testPose{pose2d(0, 0, 0, 2, 1)}, errShear},
		"slight shear":     {turned, []testPose{pose2d(0, 0, 0, 1.01, 1)}, errShear},
		"shear in 3D":      {tilted, []testPose{testPose3d{Scale: Scaled3d(1, 2, 1)}}, errShear},
		"a tilt":           {testPose2d{}, []testPose{tilted}, errOffPlane},
		"another depth":    {pose2d(100, 0, 0, 1, 1), []testPose{testPose3d{Position: mgl32.Vec3{0, 0, 0.01}}}, errOffPlane},
		"a scale along Z":  {turned, []testPose{testPose3d{Scale: Scaled3d(2, 2, 2)}}, errDepth},
		"NaN":              {pose2d(float32(math.NaN()), 0, 0, 1, 1), nil, errNotFinite},
		"too large a pose": {pose2d(1e30, 0, 0, 1, 1), []testPose{pose2d(0, 0, 0, 1e-30, 1e-30)}, errNotFinite},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := test.child.localFor(worldOfChain(test.parent...), worldOfChain(test.child))
			if !errors.Is(err, test.want) || !errors.Is(err, ErrPose) {
				t.Errorf("got %v, want %v", err, test.want)
			}
		})
	}
}

// drawPose draws a pose whose scale is even, but for its signs, unless it is a leaf.
func drawPose(t *rapid.T, is2d, leaf bool) testPose {
	f := rapid.SliceOfN(rapid.Float32Range(-100, 100), 7, 7).Draw(t, "floats")
	factors := []float32{1, -1}
	if leaf {
		factors = append(factors, 0, 50, -0.01)
	}
	s := mgl32.Vec3(rapid.SliceOfN(rapid.SampledFrom(factors), 3, 3).Draw(t, "scale")).
		Mul(rapid.SampledFrom([]float32{1, 0.3, 7, 1e-3, 1e3}).Draw(t, "size"))
	if is2d {
		return testPose2d{mgl32.Vec2(f), Radians(f[6]), Scaled(s[0], s[1])}
	}
	return testPose3d{mgl32.Vec3(f), AxisAngle(mgl32.Vec3(f[3:]), f[6]), Scaled3d(s.Elem())}
}

func TestLocalPoseSurvivesRounding(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		is2d := rapid.Bool().Draw(t, "is2d")
		ancestors := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) testPose { return drawPose(t, is2d, false) }), 0, 4)
		child := drawPose(t, is2d, true)
		world := child.worldUnder(worldOfChain(ancestors.Draw(t, "from")...))
		parent := worldOfChain(ancestors.Draw(t, "to")...)
		got, err := child.localFor(parent, world)
		if err != nil {
			t.Fatal(err)
		}
		requireMatrix(t, got.worldUnder(parent), world, parent.Translation().Len()+1e-20)
	})
}

func TestLocalPoseSurvivesDeepHierarchies(t *testing.T) {
	tilted := testPose3d{mgl32.Vec3{1000, -200, 30}, AxisAngle(mgl32.Vec3{1, 2, 3}, 0.7), Scale3d{}}
	flat := pose2d(3, 1, 13, 1, 1)
	tests := map[string]struct {
		root, step testPose
		depth      int
	}{
		"2D":             {testPose2d{}, flat, 100_000},
		"3D":             {testPose3d{}, tilted, 1000},
		"2D on a tilted": {tilted, flat, 1000},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			parent := worldOfChain(test.root)
			world := worldOfChain(append([]testPose{test.root}, slices.Repeat([]testPose{test.step}, test.depth)...)...)
			got, err := test.step.localFor(parent, world)
			if err != nil {
				t.Fatal(err)
			}
			requireMatrix(t, got.worldUnder(parent), world, 0)
		})
	}
}

func TestGlobalTransformHoldsShear(t *testing.T) {
	g := globalOf(worldOfChain(pose2d(0, 0, 0, 2, 1), pose2d(0, 0, 45, 1, 1)))
	if got := g.PointToWorld2d(mgl32.Vec2{1, 0}); got != (mgl32.Vec2{math.Sqrt2, math.Sqrt2 / 2}) {
		t.Errorf("got %v", got)
	}
}

func TestGlobalTransformReadsAsItsMatrix(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		is2d := rapid.Bool().Draw(t, "is2d")
		m := worldOfChain(drawPose(t, is2d, false), drawPose(t, is2d, false))
		g := globalOf(m)
		requireMatrix(t, worldOfChain(testPose3d(g.Pose())), m, 0)
		if is2d {
			requireMatrix(t, worldOfChain(testPose2d(g.Pose2d())), m, 0)
		}
		p := mgl32.Vec3{1, 2, 3}
		want := mgl32.TransformCoordinate(p, g.Matrix())
		if got := g.PointToWorld(p); got.Sub(want).Len() > 1e-5*(want.Len()+g.Position().Len()) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRaysKeepTheirParameterBetweenSpaces(t *testing.T) {
	g := globalOf(worldOfChain(pose2d(10, 20, 90, 2, 4)))
	world2, local2 := Ray2d{mgl32.Vec2{2, 22}, mgl32.Vec2{4, 2}}, Ray2d{mgl32.Vec2{1, 2}, mgl32.Vec2{1, -1}}
	if got, ok := g.RayToLocal2d(world2); !ok || got != local2 || g.RayToWorld2d(local2) != world2 {
		t.Errorf("in 2D: got %v, %v and %v", got, ok, g.RayToWorld2d(local2))
	}
	world3, local3 := Ray3d{mgl32.Vec3{2, 22, 5}, mgl32.Vec3{4, 2, 1}}, Ray3d{mgl32.Vec3{1, 2, 5}, mgl32.Vec3{1, -1, 1}}
	if got, ok := g.RayToLocal(world3); !ok || got != local3 || g.RayToWorld(local3).At(3) != world3.At(3) {
		t.Errorf("in 3D: got %v, %v and %v", got, ok, g.RayToWorld(local3))
	}
	collapsed := globalOf(kernel.Affine{})
	_, ok2 := collapsed.RayToLocal2d(world2)
	if _, ok3 := collapsed.RayToLocal(world3); ok2 || ok3 {
		t.Error("a ray entered a collapsed entity")
	}
}
