package render_test

import (
	"image"
	"image/color"
	"math"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// wantBlends checks the blend mode of each quad.
func (r *rig) wantBlends(want ...render.Blend) {
	r.Helper()
	var got []render.Blend
	for _, b := range r.list(0).Batches {
		for range b.Quads {
			got = append(got, b.Blend)
		}
	}
	r.wantEqual("blend modes", got, want)
}

func around(half float32) render.Rect {
	return render.Rect{Min: vec{-half, -half}, Max: vec{half, half}}
}

func TestMaterials(t *testing.T) {
	const normal, add, screen = render.BlendNormal, render.BlendAdd, render.BlendScreen
	runCases(t, map[string]func(*rig){
		"a blend mode passes down until another, and to no neighbour": func(r *rig) {
			r.add(at(0, 0), numbered(0))
			parent := r.add(at(0, 0), numbered(0), add)
			r.add(at(0, 0), numbered(0), entity.ChildOf(parent))
			r.add(at(0, 0), numbered(0), entity.ChildOf(parent), normal)
			r.add(at(0, 0), numbered(0))
			r.wantBlends(normal, add, add, normal, normal)
			*entity.Get[render.Blend](r.w, parent) = screen
			r.wantBlends(normal, screen, screen, normal, normal)
			r.ok(entity.Remove[render.Blend](r.w, parent))
			r.wantBlends(normal, normal, normal, normal, normal)
		},
		"a sprite keeps its blend mode as it gains and loses other components": func(r *rig) {
			id := r.add(at(0, 0), numbered(0), add)
			r.wantBlends(add)
			r.ok(entity.Set(r.w, id, render.Shape{Size: optional.XY(4, 4)}))
			r.wantBlends(add, add)
			r.ok(entity.Remove[render.Shape](r.w, id), entity.Set(r.w, id, render.ScreenAnchor{}))
			r.wantBlends(add)
			r.ok(entity.Remove[render.ScreenAnchor](r.w, id), entity.Set(r.w, id, render.ColorMatrix{}))
			r.wantEqual("it is recoloured", r.list(0).Batches[0].Colors != nil, true)
		},
		"neighbours with one material share a batch": func(r *rig) {
			for range 5 {
				r.add(at(0, 0), numbered(0), add, render.Saturation(0))
			}
			r.wantEqual("batches", len(r.list(0).Batches), 1)
		},
		"and so do those with one shader and equal uniforms": func(r *rig) {
			r.files["a.kage"] = &fstest.MapFile{}
			for i := range 6 {
				r.add(at(0, 0), numbered(0), render.Shader{File: "a.kage", Uniforms: map[string][]float32{"N": {float32(i / 3)}}})
			}
			r.wantEqual("batches", len(r.list(0).Batches), 2)
		},
		"a blend mode applies on a tilted plane": func(r *rig) {
			r.add(transform.Transform3d{Rotation: transform.AxisAngle([3]float32{0, 1, 0}, 1)}, patch(100, 100, 30), add, transform.DrawLayer(1))
			r.add(at(0, 0), patch(100, 100, 40))
			r.wantPixels(map[image.Point]uint8{{3, 7}: 70})
		},
		"a child's matrix applies before its parent's": func(r *rig) {
			parent := r.add(at(0, 0), render.MixWith(render.RGB(0, 0, 0), 0.5))
			r.add(at(0, 0), patch(9, 9, 0), render.MixWith(render.RGB(200, 0, 0), 1), entity.ChildOf(parent))
			r.wantPixels(map[image.Point]uint8{{0, 0}: 100})
		},
		"a flash starts full, fades, starts again and ends": func(r *rig) {
			id := r.add(at(0, 0), patch(9, 9, 0))
			r.ok(r.Enter("b", id), r.ActivateScene("b")) // which must not make it run twice as fast
			for i, red := range []uint8{200, 150, 200, 150, 100, 50, 0, 0} {
				if r.ok(r.Step(1)); i == 0 || i == 2 {
					r.ok(entity.Set(r.w, id, render.Flash{Color: render.RGB(200, 0, 0), Seconds: 0.4}))
				}
				r.wantPixels(map[image.Point]uint8{{0, 0}: red})
			}
			_, left := entity.Value[render.Flash](r.w, id)
			r.wantEqual("the component is left", left, false)
		},
		"clip rectangles intersect, and move with interpolation": func(r *rig) {
			outer := r.add(at(0, 0), render.ClipRect{Rect: around(20)})
			r.add(at(0, 0), patch(900, 900, 1), entity.ChildOf(r.add(at(30, 0), render.ClipRect{Rect: around(20)}, entity.ChildOf(outer))))
			r.add(at(0, 100), patch(900, 2, 2))
			r.wantPixels(map[image.Point]uint8{{9, 0}: 0, {10, 0}: 1, {19, 19}: 1, {20, 0}: 0, {10, 20}: 0, {-400, 100}: 2})
			r.inNextTick(func(*system.Context) { r.move(outer, 100, 0) })
			r.wantEqual("the clip", r.list(oneTick + halfTick).Batches[0].Clip, image.Rect(1060, 480, 1070, 520))
		},
		"an empty clip rectangle hides everything": func(r *rig) {
			r.add(at(0, 0), numbered(1), render.Text{Value: "no"}, render.ClipRect{})
			r.add(at(0, 0), numbered(2))
			r.wantOrder(0, 2)
		},
		"a pen's material ends with its function": func(r *rig) {
			r.add(at(0, 0), numbered(0), transform.DrawLayer(1))
			r.ok(r.AddSystem("a", system.New("overlay", func(c *system.Context) error {
				render.OnDraw(c, 0, render.World, func(pen *render.Pen) {
					pen.SetBlend(add)
					pen.Clipped(around(5), func() {
						pen.SetBlend(screen)
						pen.Fill(render.RGB(1, 0, 0))
					})
					pen.Clipped(render.Rect{}, func() { pen.Fill(render.RGB(1, 0, 0)) })
					pen.Rect(around(50), render.Paint{Fill: render.RGB(2, 0, 0)})
				})
				return nil
			})))
			r.wantBlends(screen, add, normal)
			r.wantEqual("the first clip", r.list(0).Batches[0].Clip, image.Rect(995, 495, 1005, 505))
			r.wantPixels(map[image.Point]uint8{{49, 0}: 2})
		},
		"a shader reaches the list, and a canvas says that it has skipped it": func(r *rig) {
			r.files["a.kage"], r.files["b.kage"] = &fstest.MapFile{Data: []byte("\uFEFFone")}, &fstest.MapFile{}
			r.add(at(0, 0), patch(9, 9, 5), entity.ChildOf(r.add(at(0, 0), render.Shader{File: "./a.kage"})))
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{Shader: render.Shader{File: "b.kage"}})
			var canvas raster.Canvas
			list := r.list(3*oneTick + halfTick)
			r.wantEqual("the call", *list.Batches[0].Shader, render.ShaderCall{File: "./a.kage", Source: "one", Seconds: 0.25})
			r.wantEqual("the pixel", canvas.Draw(list).RGBAAt(1000, 500), color.RGBA{5, 0, 0, 255})
			r.wantEqual("skipped", canvas.SkippedShaders(), []string{"./a.kage", "b.kage"})
		},
		"a missing shader is an error, or is left out": func(r *rig) {
			r.add(at(0, 0), numbered(1), render.Shader{File: "gone.kage"}, entity.Name("ghost"))
			_, err := r.d.Draw(r, 0)
			r.wantError(err, nil, "gone.kage", "ghost")
			reports := 0
			r.d.OnAssetError = func(error) { reports++ }
			r.wantOrder(0, 1)
			r.wantOrder(0, 1)
			r.wantEqual("reports", reports, 1)
		},
	})
	for word, bad := range map[string][]any{
		"blend mode 99": {render.Blend(99)}, "blend mode 98": {render.Blend(98), render.Unlit{}},
		"blend mode 97": {render.Blend(97), render.Saturation(0)}, "ColorMatrix": {render.Saturation(float32(math.NaN()))},
	} {
		r := newRig(t)
		r.add(append(bad, at(0, 0), numbered(1), entity.Name("culprit"))...)
		_, err := r.d.Draw(r, 0)
		r.wantError(err, render.ErrInvalid, word, "culprit")
	}
}
