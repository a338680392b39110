//go:build e2e

package main

import (
	"fmt"
	"image"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render/raster"
)

// checkEffectGrid waits for a picture of the effect grid, and compares each panel with the one drawn in memory.
func checkEffectGrid(t *testing.T, log *transcript, capture func() image.Image) {
	t.Helper()
	want := must.Get(raster.Screenshot(must.Get(effectGrid(false))))
	for i := 3; i < len(want.Pix); i += 4 {
		want.Pix[i] = 255 // a window shows the picture over black
	}
	var got image.Image
	waitForPicture(t, "effects", want, func() image.Image {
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

func TestTheEffectGridInAWindow(t *testing.T) {
	a := newDesktop(t).open(".", build(t, "."), "-effects")
	checkEffectGrid(t, a.transcript, a.capture)
}

func TestTheEffectGridInABrowser(t *testing.T) {
	b := openTab(t, serve(t, ".")+"/effects", 640, 1, "effects")
	checkEffectGrid(t, b.transcript, b.capture)
}
