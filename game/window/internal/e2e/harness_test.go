//go:build e2e

package main

import (
	"fmt"
	"image"
	"image/draw"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

const (
	root = "../../../.."
	demo = root + "/demo"
	// timeout is how long any one wait may take. Only a test that fails waits so long.
	timeout = 5 * time.Minute
)

// eventually polls until check returns nil. After the timeout it fails the test with check's last error.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(timeout)
	for poll := time.Tick(25 * time.Millisecond); ; <-poll {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// reference draws one of the showcase's scenes with the software rasteriser.
func reference(t *testing.T, sceneID string, width, height int) *image.RGBA {
	t.Helper()
	g, err := showcase()
	must.OK(t, err)
	if sceneID != day {
		must.OK(t, g.SwitchScene(day, sceneID))
	}
	must.OK(t, g.Step(1))
	render.DisplayOf(g.World()).Resize(width, height)
	img, err := raster.Screenshot(g)
	must.OK(t, err)
	return img
}

// agreement returns the fraction of pixels at which two images differ by at most 4 of 255 in every channel.
func agreement(a, b image.Image) float64 {
	if a.Bounds() != b.Bounds() {
		return 0
	}
	differing, _ := raster.Diff(rgba(a), rgba(b), 4)
	return 1 - float64(differing)/float64(a.Bounds().Dx()*a.Bounds().Dy())
}

func rgba(img image.Image) *image.RGBA {
	out := image.NewRGBA(img.Bounds())
	draw.Draw(out, out.Rect, img, out.Rect.Min, draw.Src)
	return out
}

// waitForPicture waits until 99% of the pixels that capture returns agree with want. With -artifacts, go test keeps both pictures.
func waitForPicture(t *testing.T, name string, want image.Image, capture func() image.Image) {
	t.Helper()
	var got image.Image
	var share float64
	defer func() {
		t.Logf("%s: %.3f%% of the pixels agree", name, 100*share)
		if got != nil {
			must.OK(t, raster.WritePNG(filepath.Join(t.ArtifactDir(), name+"-got.png"), got))
			must.OK(t, raster.WritePNG(filepath.Join(t.ArtifactDir(), name+"-want.png"), want))
		}
	}()
	eventually(t, func() error {
		got = capture()
		if share = agreement(got, want); share < 0.99 {
			return fmt.Errorf("%s: the picture, of %v, is not the one drawn in memory, of %v", name, got.Bounds(), want.Bounds())
		}
		return nil
	})
}

func TestEachPartOfTheShowcaseCountsInTheComparison(t *testing.T) {
	whole := reference(t, day, 640, 360)
	for name := range exhibits() {
		g, err := showcase()
		must.OK(t, err)
		id, _ := g.World().Named(name)
		must.OK(t, g.RemoveEntity(id))
		render.DisplayOf(g.World()).Resize(640, 360)
		without, err := raster.Screenshot(g)
		must.OK(t, err)
		if share := agreement(whole, without); share >= 0.99 {
			t.Errorf("a window without the %s would pass, with %.2f%%", name, 100*share)
		}
	}
}
