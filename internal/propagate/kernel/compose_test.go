package kernel_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/internal/propagate/kernel"
	"github.com/diorama/diorama/internal/testing/proptest"
)

func affine(factors ...mgl32.Mat4) kernel.Affine {
	m := mgl32.Ident4()
	for _, factor := range factors {
		m = m.Mul4(factor)
	}
	rows := m.Transpose()
	return kernel.Affine(rows[:])
}

func mat4(m kernel.Affine) mgl32.Mat4 { return mgl32.Mat4(append(m[:], 0, 0, 0, 1)).Transpose() }

func requireNear(t rapid.TB, got, want kernel.Affine, within float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= within) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func draw(t *rapid.T, n int) []float32 {
	return rapid.SliceOfN(rapid.Float32Range(-4, 4), n, n).Draw(t, "floats")
}

func TestComposeIsTheMatrixProduct(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		parent, f := kernel.Affine(draw(t, 12)), draw(t, 10)
		if rapid.Bool().Draw(t, "untilted") {
			parent[8], parent[9] = 0, 0
		}
		sin, cos := math.Sincos(float64(f[6]))
		pose2d := kernel.Local2{
			X: f[0], Y: f[1], Cos: kernel.Bias(float32(cos)), Sin: float32(sin), SX: kernel.Bias(f[3]), SY: kernel.Bias(f[4]),
		}
		requireNear(t, kernel.Compose2(&parent, &pose2d), affine(mat4(parent),
			mgl32.Translate3D(f[0], f[1], 0), mgl32.HomogRotate3DZ(f[6]), mgl32.Scale3D(f[3], f[4], 1)), 1e-4)

		q := mgl32.AnglesToQuat(f[7], f[8], f[9], mgl32.XYZ)
		pose3d := kernel.Local3{
			X: f[0], Y: f[1], Z: f[2], QX: q.X(), QY: q.Y(), QZ: q.Z(), QW: kernel.Bias(q.W),
			SX: kernel.Bias(f[3]), SY: kernel.Bias(f[4]), SZ: kernel.Bias(f[5]),
		}
		requireNear(t, kernel.Compose3(&parent, &pose3d), affine(mat4(parent),
			mgl32.Translate3D(f[0], f[1], f[2]), q.Mat4(), mgl32.Scale3D(f[3], f[4], f[5])), 1e-4)
	})
}

func TestFrameDropsTheIgnoredParts(t *testing.T) {
	flat, tilted := mgl32.HomogRotate3DZ(2.5), mgl32.HomogRotate3D(2, mgl32.Vec3{2, 3, 6}.Normalize())
	shear := mgl32.Scale3D(2, 3, 1)
	shear.Set(1, 0, 0.5)
	tests := map[string]struct{ rotation, scale mgl32.Mat4 }{
		"2D":                {flat, mgl32.Scale3D(2, 3, 1)},
		"2D mirrored":       {flat, mgl32.Scale3D(-2, 3, 1)},
		"2D mirrored only":  {mgl32.Ident4(), mgl32.Scale3D(-1, 1, 1)},
		"2D sheared":        {flat, shear},
		"2D with no width":  {flat, mgl32.Scale3D(0, 3, 1)},
		"2D with no height": {flat, mgl32.Scale3D(2, 0, 1)},
		"2D collapsed":      {mgl32.Ident4(), mgl32.Scale3D(0, 0, 1)},
		"2D tiny":           {flat, mgl32.Scale3D(1e-30, 1e-30, 1)},
		"3D":                {tilted, mgl32.Scale3D(2, 3, 4)},
		"3D mirrored":       {tilted, mgl32.Scale3D(-2, 3, 4)},
		"3D sheared":        {tilted, shear},
		"3D with no depth":  {tilted, mgl32.Scale3D(2, 3, 0)},
		"3D collapsed":      {mgl32.Ident4(), mgl32.Scale3D(0, 0, 0)},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			parts := []mgl32.Mat4{mgl32.Translate3D(5, 6, 7), test.rotation, test.scale}
			parent := affine(parts...)
			for ignored := range 8 {
				var kept []mgl32.Mat4
				for i, part := range parts {
					if ignored>>i&1 == 0 {
						kept = append(kept, part)
					}
				}
				ignore := kernel.Ignore{Position: ignored&1 != 0, Rotation: ignored&2 != 0, Scale: ignored&4 != 0}
				requireNear(t, ignore.Frame(&parent), affine(kept...), 1e-5)
			}
		})
	}
}

func TestAFrameThatIgnoresScaleIsAlwaysARotation(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		entries := rapid.SampledFrom([]float32{0, 0, 0, 1, -1, 0.3, 1e-40, 1e30})
		parent := kernel.Affine(rapid.SliceOfN(entries, 12, 12).Draw(t, "parent"))
		m := mat4((&kernel.Ignore{Position: true, Scale: true}).Frame(&parent))
		requireNear(t, affine(m, m.Transpose()), kernel.Identity(), 1e-5)
		if m.Det() < 0 {
			t.Fatalf("%v is mirrored", m)
		}
	})
}

func TestOnlyTheZeroGlobalReadsAsTheIdentity(t *testing.T) {
	var g kernel.Global
	if g.Affine() != kernel.Identity() || g.Layer() != 0 {
		t.Errorf("the zero value reads as %v on layer %v", g.Affine(), g.Layer())
	}
	for _, layer := range []float32{0, -2.5} {
		if g.SetLayer(layer); g.Affine() != (kernel.Affine{}) || g.Layer() != layer {
			t.Errorf("a collapsed matrix on layer %v reads as %v on layer %v", layer, g.Affine(), g.Layer())
		}
	}
}
