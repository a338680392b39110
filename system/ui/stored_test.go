package ui_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
)

func TestWidgetsReadAndWriteSettingsAndVolumes(t *testing.T) {
	name, speed := settings.NewKey("name", "Ada"), settings.NewKey("speed", 0.25)
	r := newRig(t)
	eventbus.Subscribe(r.EventBus(), func(e sound.SetVolume) { r.log = append(r.log, fmt.Sprint(e.Group, " ", e.Volume)) })
	r.start(ui.Menu(ui.Panel(ui.TextField("Name", ui.Bind(name)), ui.Slider("Speed", ui.Bind(speed)), ui.Slider("Music", ui.Volume("music")))))
	r.contentIs("Name", "Ada")
	r.valueIs("Speed", 0.25)
	r.valueIs("Music", 1)
	gametest.TypeInto(t, r.Game, "Name", "Zoë")
	gametest.SetWidget(t, r.Game, "Speed", 0.75)
	gametest.SetWidget(t, r.Game, "Music", 0.5)
	w := r.World()
	gametest.Equal(t, r.Game, "the stored values", []any{"Zoë", 0.75, float32(0.5)}, []any{name.Get(w), speed.Get(w), sound.MixerOf(w).Volume("music")})
	r.happened("music 0.5")
}

func TestAnErrorFromABindingsSetFailsTheGame(t *testing.T) {
	r := newRig(t).start(ui.Menu(ui.Toggle("Hints", ui.Bind(settings.NewKey("", false)))))
	must.OK(t, r.find("Hints").Click(r.EventBus()))
	if err := r.Step(1); !errors.Is(err, game.ErrArgument) {
		t.Errorf("got %v", err)
	}
}
