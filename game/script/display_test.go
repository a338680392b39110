package script_test

import (
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render/raster"
)

var teal = color.RGBA{0, 128, 128, 255}

// writeDrawingScript writes a script that shows an image and takes a screenshot. Its folder
// has art/teal.png, and stands beside the folder "outside", which has teal.png.
func writeDrawingScript(t *testing.T, sprite, screenshot string) (file, outside string) {
	t.Helper()
	top, img := t.TempDir(), image.NewRGBA(image.Rect(0, 0, 1, 1))
	img.SetRGBA(0, 0, teal)
	file, outside = filepath.Join(top, "game", "s.yaml"), filepath.Join(top, "outside")
	src := `display: {resolution: [4, 2]}
scenes: [{id: s, systems: [render]}]
entities: [{name: a, scene: s, components: {Transform2d: {scale: [9, 9]}, Sprite: {image: '` + sprite + `'}}}]
steps: [activate: s, screenshot: '` + screenshot + `']`
	if err := errors.Join(
		os.MkdirAll(filepath.Join(top, "game", "art"), 0o700), os.Mkdir(outside, 0o700), os.WriteFile(file, []byte(src), 0o600),
		raster.WritePNG(filepath.Join(top, "game", "art", "teal.png"), img), raster.WritePNG(filepath.Join(outside, "teal.png"), img),
	); err != nil {
		t.Fatal(err)
	}
	return file, outside
}

func wantScreenshot(t *testing.T, dir, name string, playErr error) {
	t.Helper()
	img, err := asset.ReadImage(os.DirFS(dir), name)
	if err = errors.Join(playErr, err); err != nil {
		t.Fatal(err)
	}
	if img.Rect.Max != image.Pt(4, 2) || img.RGBAAt(3, 1) != teal {
		t.Errorf("the screenshot is %v, and ends in %v", img.Rect, img.RGBAAt(3, 1))
	}
}

func TestAssetsAndScreenshotsAreBesideTheScriptUnlessTheCallerSaysOtherwise(t *testing.T) {
	file, _ := writeDrawingScript(t, "art/teal.png", "./shots/1.png")
	_, err := script.PlayFile(file)
	wantScreenshot(t, filepath.Dir(file), "shots/1.png", err)

	file, outside := writeDrawingScript(t, "teal.png", "2.png")
	_, err = script.PlayFile(file, script.Assets(os.DirFS(outside)), script.Output(outside))
	wantScreenshot(t, outside, "2.png", err)
}

func TestAScriptStaysInItsFolder(t *testing.T) {
	for _, c := range []struct{ sprite, screenshot, named string }{
		{"../outside/teal.png", "a.png", "../outside/teal.png"},
		{"art/gone.png", "a.png", `entity "a"`},
		{"link/teal.png", "a.png", "link/teal.png"},
		{"art/teal.png", "../outside/a.png", "inside the script's folder"},
		{"art/teal.png", "link/a.png", "link"},
		{"art/teal.png", "s.yaml", ".png file"},
	} {
		file, outside := writeDrawingScript(t, c.sprite, c.screenshot)
		if err := os.Symlink(filepath.Join("..", "outside"), filepath.Join(filepath.Dir(file), "link")); err != nil {
			t.Skip(err)
		}
		_, err := script.PlayFile(file)
		if left, _ := os.ReadDir(outside); err == nil || !strings.Contains(err.Error(), c.named) || len(left) != 1 {
			t.Errorf("%+v: got %v, and outside has %v", c, err, left)
		}
	}
}

func TestErrorsInDrawingScripts(t *testing.T) {
	for src, want := range map[string]string{
		"steps: [screenshot: a.png]":                               "has no folder",
		"steps: [screenshot: [a]]":                                 "want the path of a .png",
		"display: {resolution: [4097, 1]}":                         "display: resolution: want a width and a height from 1 to 4096",
		"display: {filter: linaer}":                                `did you mean "linear"`,
		`display: {clear: "#12345"}`:                               "want a colour",
		"display: {clear: [1, 2, 300]}":                            "want a colour",
		"display:\n  clear: #123456":                               "in quotes",
		"entities: [{name: a, components: {Text: {align: mid}}}]":  "want left, center, right, start or end",
		"steps: [expect: {pixel: [640, 0], color: [0, 0, 0]}]":     "not on the screen of 640 by 360",
		"steps: [expect: {pixel: [0, 0], color: [0, 0, 255]}]":     `pixel [0, 0]: expected "#0000ff", actual "#00000000"`,
		"steps:" + strings.Repeat("\n- screenshot: a.png", 10_001): "limit of 10000 pictures",
	} {
		if _, err := play(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", src, err, want)
		}
	}
}
