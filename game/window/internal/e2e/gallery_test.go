//go:build e2e

package main

import (
	"fmt"
	"image"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/raster"
)

// checkGallery waits for a picture of the gallery, and compares each panel with the one drawn in memory.
func checkGallery(t *testing.T, log *transcript, capture func() image.Image) {
	t.Helper()
	want := must.Get(raster.Screenshot(must.Get(gallery(false))))
	for i := 3; i < len(want.Pix); i += 4 {
		want.Pix[i] = 255 // a window shows the picture over black
	}
	var got image.Image
	waitForPicture(t, "gallery", want, func() image.Image {
		got = capture()
		return got
	})
	for i, name := range effectNames() {
		share := agreement(rgba(got).SubImage(panelRect(i)), want.SubImage(panelRect(i)))
		report := fmt.Sprintf("%s: %.3f%% of the pixels agree", name, 100*share)
		if t.Log(report); share < 0.995 {
			t.Error(report)
		}
	}
	log.expect(t, "asset: shader broken.kage:4:9: ", "asset: shader invert.kage: the wrong number of values for Flip")
}

func TestTheGalleryInAWindow(t *testing.T) {
	a := newDesktop(t).open(".", build(t, "."), "-gallery")
	checkGallery(t, a.transcript, a.capture)
}

func TestTheGalleryInABrowser(t *testing.T) {
	b := openTab(t, serve(t, ".")+"/gallery", 640, 1, "gallery")
	checkGallery(t, b.transcript, b.capture)
}
