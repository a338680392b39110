package render_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestCamera2d(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"it zooms and turns, and converts both ways": func(r *rig) {
			camera := r.add(transform.Transform2d{Position: vec{100, 0}, Rotation: transform.Degrees(90)}, render.Camera2d{Zoom: optional.Of(2)})
			r.add(at(100, 30), numbered(1))
			r.wantAt(0, vec{60, 0})
			view := r.d.View("a")
			r.wantEqual("to the screen", view.ToScreen(vec{100, 30}), vec{1060, 500})
			r.wantEqual("to the world", view.ToWorld(vec{1060, 400}), vec{50, 30})
			r.wantEqual("visible", view.Visible(), render.Rect{Min: vec{-150, -500}, Max: vec{350, 500}})
			r.wantEqual("for the simulation", render.ViewOf(r.w, camera, image.Pt(2000, 1000)), view)
		},
		"a parent that faces left does not mirror it": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{}, entity.ChildOf(r.add(transform.Transform2d{Scale: transform.Scaled(-3, 3)})))
			r.add(at(10, 20), numbered(1))
			r.wantAt(0, vec{10, 20})
		},
		"the highest priority wins, and then the oldest": func(r *rig) {
			r.add(at(0, 0), numbered(1))
			r.add(at(1, 0), render.Camera2d{})
			second := r.add(at(2, 0), render.Camera2d{}, render.Opacity{})
			r.wantAt(0, vec{-1, 0})
			entity.Get[render.Camera2d](r.w, second).Priority = 1
			r.wantAt(0, vec{-2, 0})
		},
		"its position and zoom are interpolated": func(r *rig) {
			r.add(at(100, 0), numbered(1))
			camera := r.add(at(0, 0), render.Camera2d{})
			r.draw(halfTick)
			r.ok(r.w.Insert(camera, at(20, 0), render.Camera2d{Zoom: optional.Of(3)}))
			r.wantAt(oneTick, vec{180, 0})
		},
		"it follows smoothly, with no frames": func(r *rig) {
			camera := r.add(at(0, 0), render.Camera2d{Follow: r.add(at(90, 0)), Offset: vec{10, 0}, Smoothing: 0.1})
			r.ok(render.Teleport(r.w, camera, vec{}))
			for _, x := range []float32{50, 75, 87.5} {
				r.ok(r.Step(1))
				pose, _ := transform.Global(r.w, camera)
				r.wantEqual("position", pose.Position2d(), vec{x, 0})
			}
		},
		"it stays in bounds, and is centred on narrow ones": func(r *rig) {
			r.add(at(-500, 900), render.Camera2d{Zoom: optional.Of(2), Bounds: render.Rect{Max: vec{5000, 100}}})
			r.draw(0)
			r.wantEqual("centre", r.d.View("a").Centre, vec{500, 50})
		},
		"parallax multiplies, and is never lost far off": func(r *rig) {
			camera := r.add(at(0, 0), render.Camera2d{})
			sky := r.add(render.Parallax{Factor: vec{0.5, 1}})
			r.add(at(0, 0), numbered(1), entity.ChildOf(sky), render.Parallax{Factor: vec{0.02, 0}})
			r.draw(0)
			r.move(camera, 50_000, 70)
			r.wantAt(2*oneTick, vec{-500, 0})
		},
		"an anchor holds a tree to a corner": func(r *rig) {
			r.add(at(90_000, 0), render.Camera2d{Zoom: optional.Of(5)})
			hud := r.add(at(20, -20))
			r.add(at(30, 0), numbered(1), entity.ChildOf(hud))
			r.wantAt(0)
			r.ok(entity.Set(r.w, hud, render.ScreenAnchor{At: vec{-0.5, 0.5}}))
			r.wantAt(0, vec{-950, 480})
			r.d.Resize(2000, 600)
			r.wantAt(0, vec{-950, 480})
		},
		"pixel art is scaled by a whole number, on whole pixels": func(r *rig) {
			r.d.Resolution, r.d.PixelPerfect = image.Pt(320, 180), true
			r.add(at(0.13, 0), render.Camera2d{})
			r.add(at(0, 0), numbered(1))
			quads := r.draw(0)
			r.wantEqual("the sprite", [4]float32{quads[0].X, quads[0].Y, quads[0].AX, quads[0].BY}, [4]float32{974, 475, 50, 50})
			var bars []vec
			for _, m := range quads[1:] {
				bars = append(bars, vec{m.AX, m.BY})
			}
			r.wantEqual("the bars", bars, []vec{{2000, 50}, {200, 1000}, {2000, 50}, {200, 1000}})
		},
	})
}

func TestTheCursorFindsThePointUnderItAtAnyWindowSize(t *testing.T) {
	for _, whole := range []bool{false, true} {
		r := newRig(t)
		r.d.Resolution, r.d.PixelPerfect = image.Pt(320, 180), whole
		r.add(transform.Transform2d{Position: vec{40, 10}, Rotation: transform.Degrees(30)}, render.Camera2d{Zoom: optional.Of(1.5)})
		r.add(at(70, -20), numbered(1))
		for _, size := range []image.Point{{320, 180}, {1000, 1000}, {1921, 401}, {200, 150}} {
			r.d.Resize(size.X, size.Y)
			m := r.draw(0)[0]
			cursor := vec{m.X + (m.AX+m.BX)/2, m.Y + (m.AY+m.BY)/2}
			if got := r.d.View("a").ToWorld(r.d.Logical(cursor)); got.Sub(vec{70, -20}).Len() > 0.7 { // a pixel of the smallest
				t.Errorf("in %v, the cursor on the sprite is at %v", size, got)
			}
		}
	}
}

func in3d(x, y, z float32) transform.Transform3d {
	return transform.Transform3d{Position: mgl32.Vec3{x, y, z}}
}

func TestCamera3d(t *testing.T) {
	square := render.Camera3d{FieldOfView: optional.Of(math.Pi / 2)} // 500 pixels in a unit, at a depth of 1
	runCases(t, map[string]func(*rig){
		"with none, a unit at Z = 0 is a pixel": func(r *rig) {
			r.add(factories.Sprite3dBundle{Transform: in3d(30, 40, 0), Sprite: numbered(1)})
			r.wantAt(0, vec{30, 40})
		},
		"the far are smaller and drawn first, and those behind or too far not at all": func(r *rig) {
			camera := square
			camera.Far = optional.Of(1000)
			r.add(in3d(0, 0, 0), camera)
			front := r.add(in3d(10, 0, -50), numbered(1))
			r.add(in3d(10, 0, -100), numbered(2))
			r.add(in3d(0, 0, 50), numbered(3))
			r.add(in3d(0, 0, -1001), numbered(4))
			r.wantOrder(halfTick, 2, 1)
			r.wantAt(0, vec{50, 0}, vec{100, 0})
			r.ok(entity.Set(r.w, front, in3d(10, 0, -450)))
			r.wantAt(oneTick, vec{20, 0}, vec{50, 0})
		},
		"without perspective, depth only orders": func(r *rig) {
			r.add(in3d(0, 0, 0), render.Camera3d{Orthographic: optional.Of(100)})
			r.add(in3d(1, 0, -5), numbered(1))
			r.add(in3d(0, 1, -500), numbered(2))
			r.wantAt(0, vec{0, 10}, vec{10, 0})
		},
		"a billboard faces a camera at its side": func(r *rig) {
			eye := in3d(100, 0, 0)
			eye.LookAt(mgl32.Vec3{}, mgl32.Vec3{0, 1, 0})
			r.add(eye, square)
			r.add(in3d(0, 0, 0), numbered(1), render.Billboard{})
			r.add(in3d(0, 0, 0), numbered(2), render.Billboard{Upright: true})
			quads := r.draw(0)
			r.wantEqual("quads", len(quads), 2)
			for _, m := range quads {
				r.wantEqual("50 pixels square", near(vec{m.AX, m.BY}, vec{50, 50}), true)
			}
		},
		"a floor that passes under the camera has each texel where a ray finds it": func(r *rig) {
			r.add(in3d(0, 3, 0), square)
			floor := in3d(0, 0, 0)
			floor.Rotate(mgl32.Vec3{1, 0, 0}, -math.Pi/2)
			r.add(floor, render.Sprite{Image: "ruler.png"})
			pic, err := r.d.Picture("ruler.png")
			r.ok(err)
			vertices, view := r.list(0).Batches[0].Triangles, r.d.View3d("a")
			var area float32
			for v := range slices.Chunk(vertices, 3) {
				middle := vec{v[0].X + v[1].X + v[2].X, v[0].Y + v[1].Y + v[2].Y}.Mul(1.0 / 3)
				texel := mgl32.Vec3{(v[0].U+v[1].U+v[2].U)/3 - float32(pic.U0) - 32, 0, (v[0].V+v[1].V+v[2].V)/3 - float32(pic.V0) - 24}
				if want, _ := view.ToScreen(texel); want.Sub(middle).Len() > 1 {
					r.Fatalf("the texel at %v is drawn at %v, and belongs at %v", texel, middle, want)
				}
				ray := view.Ray(middle)
				if t, _ := ray.HitPlane(mgl32.Vec3{}, mgl32.Vec3{0, 1, 0}); ray.At(t).Sub(texel).Len() > 0.5 {
					r.Fatalf("the ray through %v meets the floor at %v, want %v", middle, ray.At(t), texel)
				}
				area += mgl32.Abs((v[1].X-v[0].X)*(v[2].Y-v[0].Y)-(v[2].X-v[0].X)*(v[1].Y-v[0].Y)) / 2
			}
			if area < 850_000 || len(vertices) > 3*8000 { // its far edge is 62.5 pixels below the middle, and 1333 long
				r.Errorf("%d triangles cover %v pixels", len(vertices)/3, area)
			}
		},
	})
}
