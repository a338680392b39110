package ui_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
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
		).Align(ui.Stretch).Gap(10).At(ui.Bottom).Set(func(w *ui.Widget) { w.Offset[1] = -8 }))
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
