package ui_test

import (
	"bytes"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/ui"
)

func TestAPausedHUDHidesItsTouchControlsAndDimsItsButtons(t *testing.T) {
	score, button := ui.Label("Score").At(ui.TopLeft), ui.Button("", nil).With(ui.Label("Map")).At(ui.TopRight)
	r := newRig(t).start(ui.HUD(score, button, ui.TouchControls("jump")))
	pointers["touch"](r, mgl32.Vec2{320, 20})
	running := r.screenshot()
	must.OK(t, r.AddScene(scene.New("pause")), r.PushScene("pause"))
	want := newRig(t).start(ui.HUD(score, button.Set(func(w *ui.Widget) { w.Disabled = true }))).screenshot()
	if !bytes.Equal(r.screenshot().Pix, want.Pix) {
		t.Error("the paused HUD differs from one with a disabled button and no touch controls")
	}
	must.OK(t, r.PopScene())
	if !bytes.Equal(r.screenshot().Pix, running.Pix) {
		t.Error("the resumed HUD differs from the one before the pause")
	}
}
