package render_test

import (
	"errors"
	"image"
	"image/color"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestASpriteIsPlacedAsItsFieldsSay(t *testing.T) {
	whole := image.Rect(0, 0, 64, 48)
	ruler := func(s render.Sprite) render.Sprite {
		s.Image = "ruler.png"
		return s
	}
	for name, c := range map[string]struct {
		components []any
		corners    [6]float32 // X and Y from the middle of the screen, AX, AY, BX, BY
		source     image.Rectangle
	}{
		"centred":  {[]any{ruler(render.Sprite{})}, [6]float32{-32, -24, 64, 0, 0, 48}, whole},
		"anchored": {[]any{ruler(render.Sprite{Anchor: vec{-0.5, -0.5}})}, [6]float32{0, -48, 64, 0, 0, 48}, whole},
		"flipped":  {[]any{ruler(render.Sprite{Anchor: vec{-0.5, -0.5}, FlipX: true, FlipY: true})}, [6]float32{64, 0, -64, 0, 0, -48}, whole},
		"sized":    {[]any{ruler(render.Sprite{Size: optional.XY(2, 4)})}, [6]float32{-1, -2, 2, 0, 0, 4}, whole},
		"turned anticlockwise and scaled": {
			[]any{ruler(render.Sprite{}), transform.Transform2d{Position: vec{0, 100}, Rotation: transform.Degrees(90), Scale: transform.Scaled(2, 1)}},
			[6]float32{-24, -36, 0, -128, 48, 0}, whole,
		},
		"a region": {[]any{ruler(render.Sprite{Region: render.Crop(3, 5, 8, 2)})}, [6]float32{-4, -1, 8, 0, 0, 2}, image.Rect(3, 5, 11, 7)},
		"a frame, with margin and spacing": {
			[]any{ruler(render.Sprite{}), render.SpriteSheet{Grid: render.Grid{Width: 16, Height: 16, Margin: 1, Spacing: 2}, Frame: 4}},
			[6]float32{-8, -8, 16, 0, 0, 16}, image.Rect(19, 19, 35, 35),
		},
		"a frame of a region": {
			[]any{ruler(render.Sprite{Region: render.Crop(10, 20, 8, 8)}), render.SpriteSheet{Grid: render.Grid{Width: 4, Height: 4}, Frame: 3}},
			[6]float32{-2, -2, 4, 0, 0, 4}, image.Rect(14, 24, 18, 28),
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.add(append([]any{at(0, 0)}, c.components...)...)
			m := r.draw(0)[0]
			r.wantEqual("corners", [6]float32{m.X - 1000, m.Y - 500, m.AX, m.AY, m.BX, m.BY}, c.corners)
			r.wantEqual("source", m.source(), c.source)
			r.wantEqual("colour", m.Color, color.RGBA{255, 255, 255, 255})
		})
	}
}

func TestSprites(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"opacity and visibility come from ancestors outside the scene": func(r *rig) {
			root, err := r.AddEntity(render.Alpha(0.5))
			r.ok(err)
			middle := r.add(entity.ChildOf(root))
			leaf := r.add(at(0, 0), entity.ChildOf(middle), render.Alpha(0.5), render.Sprite{Size: optional.XY(1, 1), Tint: render.RGB(200, 0, 0)})
			r.wantEqual("colour", r.draw(0)[0].Color, color.RGBA{50, 0, 0, 64})
			r.ok(entity.Set(r.w, root, render.Visibility{Hidden: true}))
			r.wantOrder(0)
			r.ok(r.w.SetParent(middle, 0))
			r.wantEqual("colour", r.draw(0)[0].Color, color.RGBA{100, 0, 0, 128})
			r.ok(entity.Remove[render.Opacity](r.w, leaf))
			r.wantOrder(0, 200)
		},
		"a chain 50,000 deep inherits from its root": func(r *rig) {
			id := r.add(render.Alpha(0.5))
			for range 50_000 {
				id = r.add(at(0, 0), numbered(0), entity.ChildOf(id))
			}
			quads := r.draw(0)
			r.wantEqual("sprites, and the last one's alpha", []int{len(quads), int(quads[len(quads)-1].Color.A)}, []int{50_000, 128})
		},
		"a missing file is named for as long as it is used, and the rest is drawn": func(r *rig) {
			bad := r.add(entity.Name("ship"), at(9000, 0), render.Sprite{Image: "shpi.png"})
			r.add(at(0, 0), numbered(1))
			for range 2 {
				list, err := r.d.Draw(r.Game, oneTick)
				r.wantError(err, fs.ErrNotExist, "shpi.png", `"ship"`, `scene "a"`)
				r.wantEqual("drawn", len(quadsOf(list)), 1)
			}
			r.ok(r.Err(), r.RemoveEntity(bad))
			r.wantOrder(0, 1)
		},
		"a sprite with no transform is an error until it has one": func(r *rig) {
			id := r.add(entity.Name("lost"), numbered(1))
			_, err := r.d.Draw(r.Game, 0)
			r.wantError(err, entity.ErrMissing, "lost", "render.Sprite", "Transform2d")
			r.ok(entity.Set(r.w, id, at(0, 0)))
			r.wantOrder(0, 1)
		},
		"an entity with nothing to draw is told what it could have, once": func(r *rig) {
			id, _ := r.AddEntity(at(0, 0))
			err := r.RegisterEntity("a", render.Name, id)
			r.wantError(err, scene.ErrUnfit, "needs render.Sprite;", "needs render.Text")
			r.wantEqual("mentions", strings.Count(err.Error(), "render.Tilemap"), 1)
		},
		"a bad frame or grid is an error until it is corrected": func(r *rig) {
			id := r.add(at(0, 0), render.Sprite{Image: "ruler.png"})
			grid := render.Grid{Width: 16, Height: 16}
			for _, sheet := range []render.SpriteSheet{{}, {Grid: grid, Frame: 12}, {Grid: grid, Frame: -1}} {
				r.ok(entity.Set(r.w, id, sheet))
				_, err := r.d.Draw(r.Game, 0)
				r.wantError(err, render.ErrInvalid, "ruler.png")
			}
			entity.Get[render.SpriteSheet](r.w, id).Frame = 11
			r.wantEqual("source", r.draw(0)[0].source(), image.Rect(48, 32, 64, 48))
		},
		"what is not finite is left out, and can come back": func(r *rig) {
			id := r.add(at(0, 0), numbered(1))
			r.d.Exact = true
			for _, x := range []float64{math.NaN(), math.Inf(1), 1e38} {
				r.move(id, float32(x), 0)
				r.wantOrder(oneTick)
				r.move(id, 0, 0)
				r.wantOrder(oneTick, 1)
			}
		},
		"a game that is not drawn reads no file": func(r *rig) {
			r.add(at(0, 0), render.Sprite{Image: "late.png"})
			r.ok(r.Frame(3 * oneTick))
			r.files["late.png"] = r.files["ruler.png"]
			r.wantEqual("drawn", len(r.draw(0)), 1)
		},
		"different images share a batch, and a frame allocates nothing": func(r *rig) {
			r.files["other.png"] = r.files["ruler.png"]
			r.ok(r.AddSystem("a", motion.System()))
			root := r.add(at(0, 0), render.Camera2d{}, render.Alpha(0.9))
			for i := range 600 {
				r.add(at(float32(i), 0), render.Sprite{Image: []string{"ruler.png", "other.png"}[i%2]}, render.YSort{},
					motion.Velocity{Linear: vec{0, float32(i%7 - 3)}}, entity.ChildOf(root))
			}
			r.add(at(0, 0), filledMap(8, 8))
			r.add(transform.Transform3d{}, numbered(1))
			for range 5 {
				r.wantEqual("batches", len(r.list(oneTick).Batches), 1)
			}
			r.wantEqual("allocations", testing.AllocsPerRun(10, func() { r.list(oneTick) }), 0.0)
		},
	})
}

func TestValidateNeedsNoAssetsAndNoFrame(t *testing.T) {
	type validator interface{ Validate() error }
	grid := render.Grid{Width: 8, Height: 8}
	for name, c := range map[string]struct{ good, bad validator }{
		"a sheet's grid":  {render.SpriteSheet{Grid: grid}, render.SpriteSheet{}},
		"a sheet's frame": {render.SpriteSheet{Grid: grid, Frame: 99}, render.SpriteSheet{Grid: grid, Frame: -1}},
		"a text":          {render.Text{Font: "absent.ttf"}, render.Text{Size: optional.Of(-1)}},
		"a map":           {&render.Tilemap{CellSize: vec{8, 8}}, &render.Tilemap{}},
	} {
		if good, bad := c.good.Validate(), c.bad.Validate(); good != nil || !errors.Is(bad, render.ErrInvalid) {
			t.Errorf("%s: got %v and %v, want nil and %v", name, good, bad, render.ErrInvalid)
		}
	}
}

func TestOtherAssetsReplaceWhatWasLoaded(t *testing.T) {
	r := newRig(t)
	r.add(at(0, 0), render.Sprite{Image: "ruler.png"})
	first := r.draw(0)[0]
	r.d.Assets = r.files
	r.wantEqual("the same assets keep their texture", r.draw(0)[0].texture == first.texture, true)
	r.d.Assets = fstest.MapFS{"ruler.png": pngFile(3, 2, func(int, int) color.NRGBA { return color.NRGBA{A: 255} })}
	r.wantEqual("width", r.draw(0)[0].AX, float32(3))
}

func TestAFeatureInASceneWithNoRenderSystemIsAnError(t *testing.T) {
	r := newRig(t)
	var faded error
	r.ok(r.AddScene(scene.New("bare", scene.Systems(system.New("s", func(c *system.Context) error {
		render.OnDraw(c, 0, render.Screen, func(*render.Pen) {})
		system.On(c, func(system.Computation) { faded = render.FadeTo(c, "b", 1, render.Color{}) })
		return nil
	})))), r.ActivateScene("bare"))
	_, err := r.d.Draw(r.Game, oneTick)
	r.wantError(err, render.ErrInvalid, `OnDraw needs the system "render" in the scene "bare"`)
	r.wantError(faded, render.ErrInvalid, "FadeTo needs")
}
