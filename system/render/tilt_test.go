package render_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func tilted(x, y, z, radians float32) transform.Transform3d {
	return transform.Transform3d{Rotation: transform.AxisAngle(mgl32.Vec3{x, y, z}.Normalize(), radians)}
}

// Each pixel is compared with what a ray through it meets, at any tilt, from either side, and through the near plane.
func TestATiltedShapeIsWhatRaysSee(t *testing.T) {
	const width = 6
	fill, stroke := render.RGB(255, 0, 0), render.RGB(0, 0, 255)
	square := []vec{{-50, -50}, {50, -50}, {50, 50}, {-50, 50}}
	fromSquare := func(p vec) float32 { return max(mgl32.Abs(p[0]), mgl32.Abs(p[1])) - 50 }
	for name, c := range map[string]struct {
		shape    render.Shape
		fromEdge func(vec) float32 // negative inside
	}{
		"a circle":    {render.Shape{Radius: 50}, func(p vec) float32 { return p.Len() - 50 }},
		"a polygon":   {render.Shape{Points: square}, fromSquare},
		"a rectangle": {render.Shape{Size: optional.XY(100, 100)}, fromSquare},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 24 {
			r, camera := newRig(t), render.Camera3d{Near: optional.Of(5)}
			if round%3 == 0 {
				camera.Orthographic = optional.Of(130)
			}
			pose := tilted(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5, 2*math.Pi*random.Float32())
			c.shape.Fill, c.shape.Stroke, c.shape.Width = fill, stroke, width
			r.add(pose, c.shape)
			eye := r.add(transform.Transform3d{Position: mgl32.Vec3{3, -4, []float32{20, 130}[round%2]}}, camera)
			r.d.Resize(160, 120)
			img, err := raster.Screenshot(r.Game)
			r.ok(err)

			view, back := render.View3dOf(r.w, eye, img.Rect.Max), pose.Rotation.Quat().Inverse()
			seen := func(at vec) color.RGBA {
				ray := view.Ray(at)
				from, along := back.Rotate(ray.Origin), back.Rotate(ray.Direction)
				distance := -from[2] / along[2]
				switch d := c.fromEdge(from.Add(along.Mul(distance)).Vec2()); {
				case !(-distance*ray.Direction[2] >= 5) || d > width/2:
					return color.RGBA{}
				case d > -width/2:
					return color.RGBA(stroke.NRGBA())
				}
				return color.RGBA(fill.NRGBA())
			}
			wrong := 0
			for i := range 160 * 120 {
				p := image.Pt(i%160, i/160)
				centre, got := vec{float32(p.X) + 0.5, float32(p.Y) + 0.5}, img.RGBAAt(p.X, p.Y)
				if got == seen(centre) {
					continue
				}
				nearby := map[color.RGBA]bool{} // within a pixel of an edge, either side will do
				for j := range 33 * 33 {
					nearby[seen(centre.Add(vec{float32(j%33-16) / 16, float32(j/33-16) / 16}))] = true
				}
				if !nearby[got] {
					wrong++
				}
			}
			if wrong > 0 {
				t.Errorf("%s, round %d: %d pixels are wrong", name, round, wrong)
			}
		}
	}
}

func TestTiltedShapes(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"a hairline is unbroken at a steep tilt": func(r *rig) {
			r.add(tilted(1, 0, 0, 1.55), render.Shape{Points: []vec{{-40, 0}, {40, 0}}, Open: true})
			r.wantEqual("drawn", r.drawnBounds().Size(), image.Pt(80, 1))
		},
		"a vast floor costs no more than the screen's rows": func(r *rig) {
			floor := tilted(1, 0, 0, -math.Pi/2)
			floor.Position[1] = -10
			r.add(floor, render.Shape{Radius: 1e6})
			r.wantEqual("drawn", r.drawnBounds(), image.Rect(0, 50, 200, 100))
			if n := len(r.draw(0)); n > 50 {
				r.Errorf("it has %d quads", n)
			}
		},
		"a shape covers its entity's sprite": func(r *rig) {
			r.add(tilted(0, 1, 0, 0.5), numbered(1), render.Shape{Radius: 9})
			batches := r.list(0).Batches
			r.wantEqual("triangles, then quads", []bool{len(batches[0].Triangles) > 0, len(batches[1].Quads) > 0}, []bool{true, true})
		},
	})
}
