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

// link is a 2D or 3D pose in a chain of parents and children.
type link interface {
	under(parent kernel.Affine) kernel.Affine
	moved(parent, world kernel.Affine) (link, error)
}

type (
	link2d Transform2d
	link3d Transform3d
)

func (l link2d) under(parent kernel.Affine) kernel.Affine {
	return kernel.Compose2(&parent, (*Transform2d)(&l).local())
}

func (l link3d) under(parent kernel.Affine) kernel.Affine {
	return kernel.Compose3(&parent, (*Transform3d)(&l).local())
}

func (l link2d) moved(parent, world kernel.Affine) (link, error) {
	pose, err := localPose2d(&parent, &world, Transform2d(l))
	return link2d(pose), err
}

func (l link3d) moved(parent, world kernel.Affine) (link, error) {
	pose, err := localPose3d(&parent, &world, Transform3d(l))
	return link3d(pose), err
}

func chained(links ...link) kernel.Affine {
	m := kernel.Identity()
	for _, l := range links {
		m = l.under(m)
	}
	return m
}

func pose2d(x, y, degrees, sx, sy float32) link {
	return link2d{mgl32.Vec2{x, y}, Degrees(degrees), Scaled(sx, sy)}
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
	tests := map[string]struct{ from, child, to, want link }{
		"under a larger parent":   {link2d{}, pose2d(14, 0, 0, 1, 1), pose2d(10, 0, 0, 2, 2), pose2d(2, 0, 0, 0.5, 0.5)},
		"from a turned parent":    {pose2d(100, 0, 90, 2, 2), pose2d(10, 0, 0, 1, 1), link2d{}, pose2d(100, 20, 90, 2, 2)},
		"only the position moves": {pose2d(1, 0, 33, 3, 2), pose2d(0, 0, 71, 0.3, 7), pose2d(1, 0, 33, 3, 2), pose2d(0, 0, 71, 0.3, 7)},
		"mirrored in Y":           {pose2d(0, 0, 90, 1, 1), pose2d(0, 0, 0, 1, -1), link2d{}, pose2d(0, 0, 90, 1, -1)},
		"mirrored in both":        {pose2d(0, 0, 90, 1, 1), pose2d(0, 0, 0, -1, -2), link2d{}, pose2d(0, 0, 90, -1, -2)},
		"under a mirror":          {link2d{}, pose2d(3, 0, 0, 1, 1), pose2d(0, 0, 0, -1, 1), pose2d(-3, 0, 0, -1, 1)},
		"with no height":          {pose2d(0, 0, 90, 1, 1), pose2d(0, 0, 0, -2, 0), link2d{}, pose2d(0, 0, 90, -2, 0)},
		"with no size":            {pose2d(5, 0, 0, 0, 0), pose2d(1, 1, 90, 1, 1), link2d{}, pose2d(5, 0, 90, 0, 0)},
		"3D under 2D": {
			link3d{}, link3d{Position: mgl32.Vec3{4, 0, 7}, Scale: Scaled3d(1, 1, -3)}, pose2d(0, 0, 180, 2, 2),
			link3d{mgl32.Vec3{-2, 0, 7}, Quat(mgl32.Quat{V: mgl32.Vec3{0, 0, 1}}), Scaled3d(0.5, 0.5, -3)},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			if got, err := test.child.moved(chained(test.to), chained(test.from, test.child)); got != test.want || err != nil {
				t.Errorf("got %v, %v, want %v", got, err, test.want)
			}
		})
	}
}

func TestLocalPoseRefusesWhatItCannotExpress(t *testing.T) {
	turned, tilted := pose2d(1, 2, 45, 1, 1), link3d{Rotation: AxisAngle(mgl32.Vec3{1, 0, 0}, 0.01)}
	tests := map[string]struct {
		child  link
		parent []link
		want   error
	}{
		"scale 0":          {turned, []link{pose2d(0, 0, 30, 0, 0)}, errCollapsed},
		"scale 0 far up":   {tilted, []link{pose2d(0, 0, 30, 0, 1), pose2d(0, 0, 20, 3, 3), tilted}, errCollapsed},
		"shear":            {turned, []link{pose2d(0, 0, 0, 2, 1)}, errShear},
		"slight shear":     {turned, []link{pose2d(0, 0, 0, 1.01, 1)}, errShear},
		"shear in 3D":      {tilted, []link{link3d{Scale: Scaled3d(1, 2, 1)}}, errShear},
		"a tilt":           {link2d{}, []link{tilted}, errOffPlane},
		"another depth":    {pose2d(100, 0, 0, 1, 1), []link{link3d{Position: mgl32.Vec3{0, 0, 0.01}}}, errOffPlane},
		"a scale along Z":  {turned, []link{link3d{Scale: Scaled3d(2, 2, 2)}}, errDepth},
		"NaN":              {pose2d(float32(math.NaN()), 0, 0, 1, 1), nil, errNotFinite},
		"too large a pose": {pose2d(1e30, 0, 0, 1, 1), []link{pose2d(0, 0, 0, 1e-30, 1e-30)}, errNotFinite},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := test.child.moved(chained(test.parent...), chained(test.child))
			if !errors.Is(err, test.want) || !errors.Is(err, ErrPose) {
				t.Errorf("got %v, want %v", err, test.want)
			}
		})
	}
}

// drawLink draws a pose whose scale is even, but for its signs, unless it is a leaf.
func drawLink(t *rapid.T, plane, leaf bool) link {
	f := rapid.SliceOfN(rapid.Float32Range(-100, 100), 7, 7).Draw(t, "floats")
	factors := []float32{1, -1}
	if leaf {
		factors = append(factors, 0, 50, -0.01)
	}
	s := mgl32.Vec3(rapid.SliceOfN(rapid.SampledFrom(factors), 3, 3).Draw(t, "scale")).
		Mul(rapid.SampledFrom([]float32{1, 0.3, 7, 1e-3, 1e3}).Draw(t, "size"))
	if plane {
		return link2d{mgl32.Vec2(f), Radians(f[6]), Scaled(s[0], s[1])}
	}
	return link3d{mgl32.Vec3(f), AxisAngle(mgl32.Vec3(f[3:]), f[6]), Scaled3d(s.Elem())}
}

func TestLocalPoseSurvivesRounding(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		plane := rapid.Bool().Draw(t, "plane")
		ancestors := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) link { return drawLink(t, plane, false) }), 0, 4)
		child := drawLink(t, plane, true)
		world := child.under(chained(ancestors.Draw(t, "from")...))
		parent := chained(ancestors.Draw(t, "to")...)
		got, err := child.moved(parent, world)
		if err != nil {
			t.Fatal(err)
		}
		requireMatrix(t, got.under(parent), world, parent.Translation().Len()+1e-20)
	})
}

func TestLocalPoseSurvivesDeepHierarchies(t *testing.T) {
	tilted := link3d{mgl32.Vec3{1000, -200, 30}, AxisAngle(mgl32.Vec3{1, 2, 3}, 0.7), Scale3d{}}
	flat := pose2d(3, 1, 13, 1, 1)
	tests := map[string]struct {
		root, step link
		depth      int
	}{
		"2D":             {link2d{}, flat, 100_000},
		"3D":             {link3d{}, tilted, 1000},
		"2D on a tilted": {tilted, flat, 1000},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			parent := chained(test.root)
			world := chained(append([]link{test.root}, slices.Repeat([]link{test.step}, test.depth)...)...)
			got, err := test.step.moved(parent, world)
			if err != nil {
				t.Fatal(err)
			}
			requireMatrix(t, got.under(parent), world, 0)
		})
	}
}

func TestGlobalTransformHoldsShear(t *testing.T) {
	g := globalOf(chained(pose2d(0, 0, 0, 2, 1), pose2d(0, 0, 45, 1, 1)))
	if got := g.PointToWorld2d(mgl32.Vec2{1, 0}); got != (mgl32.Vec2{math.Sqrt2, math.Sqrt2 / 2}) {
		t.Errorf("got %v", got)
	}
}

func TestGlobalTransformReadsAsItsMatrix(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		plane := rapid.Bool().Draw(t, "plane")
		m := chained(drawLink(t, plane, false), drawLink(t, plane, false))
		g := globalOf(m)
		requireMatrix(t, chained(link3d(g.Pose())), m, 0)
		if plane {
			requireMatrix(t, chained(link2d(g.Pose2d())), m, 0)
		}
		p := mgl32.Vec3{1, 2, 3}
		want := mgl32.TransformCoordinate(p, g.Matrix())
		if got := g.PointToWorld(p); got.Sub(want).Len() > 1e-5*(want.Len()+g.Position().Len()) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRaysKeepTheirParameterBetweenSpaces(t *testing.T) {
	g := globalOf(chained(pose2d(10, 20, 90, 2, 4)))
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
