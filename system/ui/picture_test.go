package ui_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/light"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
	"github.com/diorama/diorama/transform"
)

// swatch returns a file system with a picture that has a border of two pixels.
func swatch(t testing.TB) fstest.MapFS {
	pixels := image.NewRGBA(image.Rect(0, 0, 16, 8))
	for i := range 16 * 8 {
		x, y := i%16, i/16
		if pixels.SetRGBA(x, y, color.RGBA{40, 120, 200, 255}); x < 2 || x > 13 || y < 2 || y > 5 {
			pixels.SetRGBA(x, y, color.RGBA{230, 90, 90, 255})
		}
	}
	var file bytes.Buffer
	must.OK(t, png.Encode(&file, pixels))
	return fstest.MapFS{"swatch.png": {Data: file.Bytes()}}
}

func everyWidget() scene.Option {
	never := func(*system.Context) bool { return false }
	return ui.Menu(
		ui.Row(ui.Image("swatch.png").Height(14), ui.Label("Health"), ui.Bar(0.7).Color(render.RGB(230, 90, 90))).At(ui.TopLeft).HUD(),
		ui.Row(
			ui.Panel(
				ui.Title("Options"),
				ui.Slider("Music", 0.6),
				ui.Toggle("Fullscreen", true),
				ui.Choice("Level", 1, "Easy", "Normal", "Hard"),
				ui.Row(ui.Button("Back", nil).Grow(1), ui.Button("Load", nil).Grow(1).EnableIf(never)),
			),
			ui.Panel(
				ui.Label("High scores"),
				ui.VirtualList(100_000, func(_ *system.Context, i int) string { return fmt.Sprintf("Player %d\t%d", i+1, 9000-70*i) }).Height(90),
				ui.List(ui.Toggle("Hints", false), ui.Button("Credits", nil), ui.Button("Quit", nil).Confirm("Quit, and lose your progress?")).Height(68),
			),
		).Align(ui.Stretch).Gap(10).Set(func(w *ui.Widget) { w.Offset[1] = 10 }))
}

func TestTheDefaultThemeAtEachSize(t *testing.T) {
	for _, size := range []image.Point{{1280, 720}, {640, 360}, {320, 180}} {
		r := newRig(t)
		d := render.DisplayOf(r.World())
		d.Assets, d.Resolution, d.Clear = swatch(t), size, render.RGB(58, 84, 96)
		r.start(everyWidget())
		gametest.Golden(t, r.Game, fmt.Sprintf("testdata/widgets-%d.png", size.Y))
		if size.Y == 360 {
			gametest.Press(t, r.Game, "ShiftLeft")
			r.tap("Tab", "Enter")
			gametest.Golden(t, r.Game, "testdata/question.png")
		}
	}
}

func TestSkinsKeepTheirBorders(t *testing.T) {
	r := newRig(t)
	render.DisplayOf(r.World()).Assets = swatch(t)
	ui.ThemeOf(r.World()).PanelSkin = ui.Skin{Image: "swatch.png", NineSlice: render.NineSlice{Left: 2, Right: 2, Top: 2, Bottom: 2}}
	shot := r.start(ui.Menu(ui.Panel().At(ui.Fill))).screenshot()
	border, middle := color.RGBA{230, 90, 90, 255}, color.RGBA{40, 120, 200, 255}
	gametest.Equal(t, r.Game, "the pixels", []color.RGBA{border, middle, middle, border},
		[]color.RGBA{shot.RGBAAt(1, 100), shot.RGBAAt(2, 100), shot.RGBAAt(100, 357), shot.RGBAAt(100, 358)})
}

func TestAnInterfaceIsUnlitAndDrawnOnceOverTheWorldAndSplitScreens(t *testing.T) {
	half, here := optional.XY(0.5, 1), transform.Transform2d{}
	shot := newRig(t).start(ui.HUD(cell("glass", 200, 50).Background(render.RGBA(255, 0, 0, 128))), scene.Systems(light.System()),
		scene.Entity(light.Ambient{Color: render.RGB(0, 0, 0)}),
		scene.Entity(here, render.Sprite{Size: optional.XY(900, 900)}, transform.DrawLayer(1000)),
		scene.Entity(here, render.Camera2d{}, render.Viewport{Size: half}),
		scene.Entity(here, render.Camera2d{}, render.Viewport{Size: half, At: mgl32.Vec2{0.5, 0}})).screenshot()
	for x, want := range map[int]color.RGBA{160: {0, 0, 0, 255}, 300: {128, 0, 0, 255}, 340: {128, 0, 0, 255}} {
		if got := shot.RGBAAt(x, 180); got != want {
			t.Errorf("at x = %d: got %v, want %v", x, got, want)
		}
	}
}
