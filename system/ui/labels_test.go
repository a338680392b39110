package ui_test

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

func TestABarShowsAQuotientThatIsNotFiniteAsEmptyOrFull(t *testing.T) {
	var health, most float32
	r := newRig(t).start(ui.HUD(ui.Bar(func(*system.Context) float32 { return health / most }).Range(-1, 3).Named("bar")))
	for _, c := range []struct{ health, want float32 }{{0, -1}, {5, 3}, {-5, -1}} {
		health = c.health
		r.step(1)
		r.valueIs("bar", c.want)
	}
}

func TestAWrappedRightToLeftLabelIsAlignedToItsStart(t *testing.T) {
	shot := func(align render.Align) []byte {
		label := ui.Label("שלום שלום שלום א").Width(110).Set(func(w *ui.Widget) { w.TextAlign = align })
		return newRig(t).start(ui.HUD(label)).screenshot().Pix
	}
	if byDefault := shot(0); !bytes.Equal(byDefault, shot(render.AlignStart)) || bytes.Equal(byDefault, shot(render.AlignEnd)) {
		t.Error("the lines are not aligned to the right")
	}
}
