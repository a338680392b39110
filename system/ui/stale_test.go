package ui_test

import (
	"image"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// These tests change something after the interface has cached a result that depends on it.

func TestAPanelThatBecomesAHUDIsLaidOutLikeOneThatStartedSo(t *testing.T) {
	panel := ui.Panel(ui.Label("x")).Named("panel")
	r, fresh := newRig(t).start(ui.Menu(panel)), newRig(t).start(ui.HUD(panel))
	r.edit("panel").HUD = true
	r.step(1)
	gametest.Equal(t, r.Game, "the panel's box", fresh.find("panel").Rect, r.find("panel").Rect)
}

func TestTouchControlsFollowAResolutionThatKeepsTheScreensSize(t *testing.T) {
	size := image.Pt(1280, 720)
	start := func(resolution image.Point) *rig {
		r := newRig(t).start(ui.HUD(ui.TouchControls("confirm")))
		render.DisplayOf(r.World()).Resolution = resolution
		must.OK(t, eventbus.Post(r.EventBus(), input.Report{Screen: size}))
		gametest.Touch(t, r.Game, 1, 640, 10)
		r.step(1)
		return r
	}
	r, fresh := start(image.Point{}), start(size)
	render.DisplayOf(r.World()).Resolution = size
	r.step(1)
	gametest.Equal(t, r.Game, "the button's box", fresh.find("confirm").Rect, r.find("confirm").Rect)
}

func TestAVirtualListNeverUsesARowThatHasGoneSinceTheLastTick(t *testing.T) {
	for name, use := range map[string]func(r *rig){
		"a frame": func(r *rig) { r.screenshot() },
		"confirm": func(r *rig) { r.tap("Enter") },
		"End":     func(r *rig) { r.tap("End") },
		"up":      func(r *rig) { r.tap("ArrowUp") },
	} {
		t.Run(name, func(t *testing.T) {
			r, count := newRig(t), 4
			check := func(row int) {
				if row >= count {
					t.Errorf("got row %d of %d", row, count)
				}
			}
			r.start(ui.Menu(ui.VirtualList(&count, func(_ *system.Context, row int) string {
				check(row)
				return "save"
			}).OnRow(func(_ *system.Context, row int) error {
				check(row)
				return nil
			})))
			r.tap("End")
			count = 1
			use(r)
		})
	}
}

func TestAnElementKeepsItsOwnCopyOfItsOptions(t *testing.T) {
	options := []string{"easy", "hard"}
	choice := ui.Choice("Mode", 0, options...)
	options[0] = "changed"
	r := newRig(t).start(ui.Menu(choice))
	gametest.Equal(t, r.Game, "the first option", "easy", r.find("Mode").Options[0])
}
