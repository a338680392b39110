package gametest

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render/raster"
)

// UpdateVariable names the environment variable that, set to 1, has golden images written where they are missing or do not match.
const UpdateVariable = "DIORAMA_UPDATE_GOLDEN"

// Likeness is how closely a picture must match its golden image.
type Likeness struct {
	Channel uint8 // by how much, of 255, each channel of a pixel may differ
	Pixels  int   // how many pixels may differ by more
}

// Golden checks that a screenshot of the game matches the PNG file at path, with
// every channel of every pixel within 2 of 255. If it does not, the failure gives
// the paths of the screenshot and of a picture of the differences. See [UpdateVariable].
func Golden(t testing.TB, g *game.Game, path string) {
	t.Helper()
	GoldenWithin(t, g, path, defaultLikeness())
}

// defaultLikeness allows for rounding: a screenshot has premultiplied alpha, and a PNG file does not.
func defaultLikeness() Likeness { return Likeness{Channel: 2} }

// GoldenWithin is [Golden] with another tolerance.
func GoldenWithin(t testing.TB, g *game.Game, path string, likeness Likeness) {
	t.Helper()
	img, err := raster.Screenshot(g)
	if err == nil {
		err = checkGolden(t, filepath.Dir(path), filepath.Base(path), img, likeness)
	}
	if err != nil {
		report(t, g, "%v", err)
	}
}

// checkGolden compares an image with the named file below dir. If they differ and [UpdateVariable] is set, it replaces the file.
func checkGolden(t testing.TB, dir, name string, got *image.RGBA, likeness Likeness) error {
	t.Helper()
	path := filepath.Join(dir, name)
	var diff *image.RGBA
	want, problem := asset.ReadImage(folder.Dir(dir), name)
	if problem == nil {
		var differing int
		switch differing, diff = raster.Diff(want, got, likeness.Channel); {
		case want.Rect != got.Rect:
			problem = fmt.Errorf("expected %d by %d pixels, actual %d by %d", want.Rect.Dx(), want.Rect.Dy(), got.Rect.Dx(), got.Rect.Dy())
		case differing > likeness.Pixels:
			problem = fmt.Errorf("%d pixels differ by more than %d of 255, and %d may", differing, likeness.Channel, likeness.Pixels)
		default:
			return nil
		}
	}
	if os.Getenv(UpdateVariable) == "1" {
		t.Logf("writing %s", path)
		return errors.Join(os.MkdirAll(dir, 0o777), folder.Dir(dir).WritePNG(name, got))
	}
	saved, err := saveEvidence(got, diff)
	return errors.Join(fmt.Errorf("golden image %s: %w\n%sto accept it, run the test with %s=1", path, problem, saved, UpdateVariable), err)
}

// saveEvidence writes the screenshot and the differences to a folder that outlives the test, and returns a line with each path.
func saveEvidence(actual, diff *image.RGBA) (lines string, err error) {
	dir, err := os.MkdirTemp("", "diorama-golden-")
	save := func(name string, img *image.RGBA) {
		if path := filepath.Join(dir, name+".png"); err == nil && img != nil {
			lines, err = lines+name+": "+path+"\n", raster.WritePNG(path, img)
		}
	}
	save("actual", actual)
	save("difference", diff)
	return lines, err
}
