package gametest_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// errorRecorder is a test that collects its errors in place of failing.
type errorRecorder struct {
	testing.TB
	errors string
}

func (w *errorRecorder) Error(args ...any) { w.errors += fmt.Sprint(args...) }

// square is a game that shows four translucent pixels.
func square(t *testing.T, side int, red uint8) *game.Game {
	t.Helper()
	g := gametest.New()
	render.DisplayOf(g.World()).Resize(side, side)
	shape := render.Shape{Size: optional.XY(2, 2), Fill: render.RGBA(red, 77, 13, 200)}
	if err := gametest.Scene("s", gametest.System(render.System()), gametest.Entity("a", transform.Transform2d{}, shape))(g); err != nil {
		t.Fatal(err)
	}
	return g
}

func TestGoldenImages(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "square.png")
	t.Setenv("TMPDIR", t.TempDir())
	check := func(g *game.Game, likeness gametest.Likeness) string {
		w := &errorRecorder{TB: t}
		gametest.GoldenWithin(w, g, path, likeness)
		return w.errors
	}
	t.Setenv(gametest.UpdateVariable, "")
	if got := check(square(t, 8, 100), gametest.Likeness{}); !strings.Contains(got, path) || !strings.Contains(got, gametest.UpdateVariable+"=1") {
		t.Errorf("a missing image gave %q", got)
	}
	t.Setenv(gametest.UpdateVariable, "1")
	gametest.Golden(t, square(t, 8, 100), path)
	t.Setenv(gametest.UpdateVariable, "")
	gametest.Golden(t, square(t, 8, 100), path)

	for _, c := range []struct {
		side     int
		likeness gametest.Likeness
		want     string
	}{
		{8, gametest.Likeness{Channel: 10}, ""},
		{8, gametest.Likeness{Pixels: 4}, ""},
		{8, gametest.Likeness{Channel: 5, Pixels: 3}, "4 pixels differ by more than 5 of 255, and 3 may"},
		{10, gametest.Likeness{Pixels: 100}, "expected 8 by 8 pixels, actual 10 by 10"},
	} {
		if got := check(square(t, c.side, 110), c.likeness); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q", c, got)
		}
	}

	message := check(square(t, 8, 255), gametest.Likeness{})
	for name, want := range map[string]color.RGBA{"actual": {200, 60, 10, 200}, "difference": {255, 0, 0, 255}} {
		found := regexp.MustCompile(`(?m)^` + name + `: (.*)$`).FindStringSubmatch(message)
		if found == nil {
			t.Fatalf("no %s in %q", name, message)
		}
		img, err := asset.ReadImage(os.DirFS(filepath.Dir(found[1])), filepath.Base(found[1]))
		if err != nil {
			t.Fatal(err)
		}
		if got := img.RGBAAt(4, 4); raster.Distance(got, want) > 1 || img.RGBAAt(0, 0).R != 0 || img.Rect.Max != image.Pt(8, 8) {
			t.Errorf("the %s image has %v in its middle, want %v", name, got, want)
		}
	}
}

func TestAMissingImageFailsAGoldenCheckEvenWhileUpdating(t *testing.T) {
	t.Setenv(gametest.UpdateVariable, "1")
	g, w := square(t, 8, 100), &errorRecorder{TB: t}
	if _, err := g.Spawn("s", transform.Transform2d{}, render.Sprite{Image: "gone.png"}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "a.png")
	gametest.Golden(w, g, path)
	if _, err := os.Stat(path); err == nil || !strings.Contains(w.errors, "gone.png") {
		t.Errorf("got %q, and for the golden file %v", w.errors, err)
	}
}

func TestScreenshotsInScriptsAreGolden(t *testing.T) { gametest.RunScripts(t, "testdata/pictures") }
