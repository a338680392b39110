package perspective_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/perspective"
)

func TestAFloorIsClippedAndSubdividedUntilItsTextureLooksRight(t *testing.T) {
	everywhere := spatial.Rect32{}.Grow(1e6)
	// The drawing's Y is the depth, and it lies below the camera.
	p := perspective.Projector{
		X: mgl32.Vec3{100, 0, 0}, Y: mgl32.Vec3{0, 0, 1}, Origin: mgl32.Vec3{0, 100, 0}, Perspective: true, Near: 1, Scale: 1,
		Flat: displaylist.Builder{Clip: everywhere}, Out: &displaylist.Builder{Clip: everywhere},
	}
	// A texel's coordinates equal its position in the drawing.
	p.Flat.AddQuad(new(displaylist.Texture), displaylist.Nearest, displaylist.Quad{AX: 4, BY: 10, U1: 4, V1: 10})
	p.Flush()
	batches, _ := p.Out.Finish()
	for v := batches[0].Triangles; len(v) > 0; v = v[3:] {
		if nearest := min(v[0].V, v[1].V, v[2].V); nearest < 0.999 {
			t.Fatalf("a corner at the depth %v was not clipped", nearest)
		}
		drawn := spatial.Vec32{X: v[0].X + v[1].X + v[2].X, Y: v[0].Y + v[1].Y + v[2].Y}.Mul(1.0 / 3)
		texel := spatial.Vec32{X: v[0].U + v[1].U + v[2].U, Y: v[0].V + v[1].V + v[2].V}.Mul(1.0 / 3)
		if want := p.Project(texel); want.Sub(drawn).Len() > 1 {
			t.Fatalf("the texel %v is drawn at %v, want %v", texel, drawn, want)
		}
	}
}
