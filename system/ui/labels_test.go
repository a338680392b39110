package ui_test

import (
	"testing"

	"github.com/diorama/diorama/system"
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
