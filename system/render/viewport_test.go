package render_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

var (
	leftHalf  = render.Viewport{Size: optional.XY(0.5, 1)}
	rightHalf = render.Viewport{At: vec{0.5, 0}, Size: optional.XY(0.5, 1)}
)

// patch returns a sprite of one shade of red.
func patch(width, height float32, red uint8) render.Sprite {
	return render.Sprite{Size: optional.XY(width, height), Tint: render.RGB(red, 0, 0)}
}

// wantPixels checks the red of some pixels, which are measured from the middle of the rig's screen with Y up.
func (r *rig) wantPixels(want map[image.Point]uint8) {
	r.Helper()
	picture, err := raster.Screenshot(r)
	r.ok(err)
	for p, red := range want {
		if got := picture.RGBAAt(1000+p.X, 499-p.Y); got.R != red {
			r.Errorf("the pixel at %v is %v, want a red of %d", p, got, red)
		}
	}
}

func TestViewports(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"each half shows its own camera's view, and no more": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{}, leftHalf)
			r.add(at(1e5, 0), render.Camera2d{}, rightHalf)
			r.add(at(0, 100), patch(5000, 10, 1))
			r.add(at(1e5, -100), patch(5000, 10, 2))
			r.wantPixels(map[image.Point]uint8{{-1, 100}: 1, {0, 100}: 0, {-1, -100}: 0, {0, -100}: 2})
		},
		"scenery wakes and sleeps for each camera": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{}, leftHalf)
			second := r.add(at(1e4, 0), render.Camera2d{}, rightHalf)
			for i := range 5 {
				r.add(at(float32(i)*1e4, 0), numbered(i))
			}
			for _, i := range []int{1, 3, 0, 4, 1} {
				r.ok(render.Teleport(r.w, second, vec{float32(i) * 1e4, 0}))
				r.wantOrder(12*oneTick, 0, i)
			}
		},
		"they are drawn over the main camera, by priority": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{Priority: 9})
			r.add(at(1e4, 0), render.Camera2d{Priority: 2}, leftHalf)
			r.add(at(2e4, 0), render.Camera2d{Priority: 1}, leftHalf)
			for i := range 3 {
				r.add(at(float32(i)*1e4, 0), numbered(i))
			}
			r.wantOrder(0, 0, 2, 1)
		},
		"a camera sees only its layers, which children inherit": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{Sees: optional.OfBits(2)})
			r.add(at(0, 0), numbered(1))
			r.add(at(0, 0), numbered(2), entity.ChildOf(r.add(at(0, 0), render.ViewLayers(6))))
			r.add(at(0, 0), numbered(3), render.ViewLayers(4))
			r.add(at(0, 0), numbered(4), render.BlendAdd)
			r.wantOrder(0, 2)
		},
		"the HUD is drawn once over the whole screen, unless it has layers or is a backdrop": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{}, leftHalf)
			r.add(at(0, 0), render.Camera2d{}, rightHalf)
			r.add(at(0, 1), numbered(0), render.ScreenAnchor{})
			r.add(at(0, 2), numbered(0), render.ScreenAnchor{}, render.ViewLayers(1))
			r.add(at(0, 3), numbered(0), render.ScreenAnchor{}, transform.DrawLayer(-1))
			r.wantAt(0, vec{-500, 3}, vec{-500, 2}, vec{500, 3}, vec{500, 2}, vec{0, 1})
		},
		"OnDraw runs for each camera in the world, and once on the screen": func(r *rig) {
			left, right := r.add(at(0, 0), render.Camera2d{}, leftHalf), r.add(at(0, 0), render.Camera2d{}, rightHalf)
			var cameras []entity.ID
			r.ok(r.AddSystem("a", system.New("overlays", func(c *system.Context) error {
				for _, space := range []render.Space{render.Screen, render.World} {
					render.OnDraw(c, 0, space, func(pen *render.Pen) { cameras = append(cameras, pen.Camera()) })
				}
				return nil
			})))
			r.list(0)
			r.wantEqual("cameras", cameras, []entity.ID{left, right, 0})
		},
		"picking agrees with drawing, in 2D and 3D": func(r *rig) {
			flat := r.add(at(30, 40), render.Camera2d{Zoom: optional.Of(2)}, rightHalf)
			r.add(at(50, 0), numbered(0))
			view := render.ViewOf(r.w, flat, r.d.LogicalSize())
			r.wantAt(0, vec{540, -80})
			r.wantEqual("the point", view.ToScreen(vec{50, 0}), vec{1540, 580})
			r.wantEqual("back", view.ToWorld(vec{1540, 580}), vec{50, 0})
			r.wantEqual("the halves", [2]bool{view.Contains(vec{999, 9}), view.Contains(vec{1001, 9})}, [2]bool{false, true})
			r.wantEqual("the display's view", r.d.View("a"), view)

			r.ok(r.RemoveEntity(flat))
			deep := r.add(transform.Transform3d{Position: [3]float32{0, 0, 100}}, render.Camera3d{}, render.Viewport{Size: leftHalf.Size, Sees: optional.OfBits(2)})
			r.add(transform.Transform3d{Position: [3]float32{10, 20, 0}}, numbered(0), render.ViewLayers(2))
			p, _ := render.View3dOf(r.w, deep, r.d.LogicalSize()).ToScreen([3]float32{10, 20, 0})
			r.wantAt(0, vec{p[0] - 1000, 500 - p[1]})
		},
		"one of no size draws nothing": func(r *rig) {
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{Size: optional.XY(0, 0)})
			r.add(at(0, 0), numbered(1))
			r.wantOrder(0)
		},
		"a sprite in an earlier scene shows a texture on the first frame, and after a resize": func(r *rig) {
			r.add(at(0, 0), render.Sprite{Image: "glass"})
			camera, err := r.Spawn("b", at(1e4, 0), render.Camera2d{}, render.Viewport{Texture: "glass", Width: 20, Height: 20})
			r.ok(err, r.ActivateScene("b"))
			_, err = r.Spawn("b", at(1e4, 0), patch(100, 100, 7))
			r.ok(err)
			r.wantPixels(map[image.Point]uint8{{9, 0}: 7, {10, 0}: 0})
			entity.Get[render.Viewport](r.w, camera).Width = 40
			r.wantPixels(map[image.Point]uint8{{19, 0}: 7, {20, 0}: 0})
			r.ok(r.DeactivateScene("b"))
			r.wantPixels(map[image.Point]uint8{{0, 0}: 0})
		},
		"textures are drawn in the order in which they are needed, and not into themselves": func(r *rig) {
			r.add(at(0, 0), render.Sprite{Image: "outer"})
			r.add(at(1e4, 0), render.Camera2d{}, render.Viewport{Texture: "outer", Width: 20, Height: 20})
			r.add(at(1e4, 0), render.Sprite{Image: "inner"})
			r.add(at(2e4, 0), render.Camera2d{}, render.Viewport{Texture: "inner", Width: 20, Height: 20, Clear: render.RGB(7, 0, 0)})
			r.add(at(2e4, 0), render.Sprite{Image: "outer"})
			r.add(at(0, 0), render.Camera2d{}, render.Viewport{Texture: "unseen", Width: 20, Height: 20})
			r.wantPixels(map[image.Point]uint8{{0, 0}: 7})
			r.wantEqual("passes", len(r.list(0).Passes), 2)
		},
		"a texture that appears between two ticks of a frame is not taken for a missing file": func(r *rig) {
			r.d.OnAssetError = func(err error) { r.Error(err) }
			r.list(0)
			r.inNextTick(func(*system.Context) {
				r.add(at(0, 0), render.Sprite{Image: "glass"})
				r.add(at(1e4, 0), render.Camera2d{}, render.Viewport{Texture: "glass", Width: 20, Height: 20})
			})
			r.wantAt(2*oneTick, vec{})
		},
		"a shake moves the picture within its strength, and not the camera": func(r *rig) {
			camera := r.add(at(0, 0), render.Camera2d{}, render.Shake{Strength: 8, Seconds: 1})
			r.add(at(0, 0), numbered(0))
			var furthest float32
			for range 19 {
				p := r.draw(halfTick)[0].centre()
				furthest = max(furthest, p[0], -p[0], p[1], -p[1])
				r.wantEqual("ViewOf", render.ViewOf(r.w, camera, r.d.LogicalSize()).Centre, vec{})
			}
			if furthest < 2 || furthest > 8 {
				r.Errorf("it moved by %v", furthest)
			}
			r.wantAt(oneTick, vec{})
			_, left := entity.Value[render.Shake](r.w, camera)
			r.wantEqual("the component is left", left, false)
		},
		"a bad one fails the frame, and the rest is drawn": func(r *rig) {
			camera := r.add(at(0, 0), render.Camera2d{}, entity.Name("eye"))
			r.add(at(0, 0), numbered(1), render.ScreenAnchor{})
			for word, bad := range map[string]render.Viewport{
				"fraction": {Size: optional.XY(320, 180)}, "negative": {Size: optional.XY(-1, 1)}, "for its Texture": {Width: 9, Height: 9},
				"from 1 to": {Texture: "glass"}, "no At or Size": {Texture: "glass", Width: 9, Height: 9, At: vec{1, 0}},
			} {
				r.ok(entity.Set(r.w, camera, bad))
				list, err := r.d.Draw(r, 0)
				r.wantError(err, render.ErrInvalid, word, "eye")
				r.wantEqual("the rest", quadsOf(list)[0].Color, color.RGBA{1, 0, 0, 255})
			}
		},
	})
}
