package ui_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ui"
)

func TestOnlyTheFirstClickOfATickActs(t *testing.T) {
	click := func(r *rig, text string) { must.OK(r.t, r.find(text).Click(r.EventBus())) }
	for name, c := range map[string]struct {
		input func(r *rig)
		want  string
	}{
		"two fingers": {func(r *rig) {
			r.touch(1, r.at("b0", 0.5))
			r.touch(2, r.at("b1", 0.5))
			gametest.Lift(r.t, r.Game, 1)
			gametest.Lift(r.t, r.Game, 2)
		}, "b0"},
		"Enter and a click":  {func(r *rig) { gametest.Press(r.t, r.Game, "Enter"); click(r, "b1") }, "b0"},
		"a click and Escape": {func(r *rig) { click(r, "b1"); gametest.Press(r.t, r.Game, "Escape") }, "b1"},
		"a click and a submission": {func(r *rig) {
			click(r, "b1")
			must.OK(r.t, r.find("Name").Type(r.EventBus(), "x"))
		}, "b1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			field := ui.TextField("Name", "").OnSubmit(func(c *system.Context, _ string) error { return r.note("submitted")(c) })
			r.start(ui.Menu(ui.Panel(r.buttons(2)...).With(field).OnCancel(r.note("back"))))
			c.input(r)
			r.step(2)
			r.happened(c.want)
		})
	}
}

func TestAHUDButtonAndTouchControlsWorkInOneTick(t *testing.T) {
	r := newRig(t)
	r.start(ui.HUD(ui.TouchControls("jump"), r.button("Map").At(ui.TopRight)))
	pointers["touch"](r, r.at("Map", 0.5))
	r.touch(1, r.at("Map", 0.5))
	gametest.Lift(t, r.Game, 1)
	r.touch(2, stickCentre.Add(mgl32.Vec2{50}))
	r.touch(3, r.at("jump", 0.5))
	r.step(1)
	r.happened("Map", "Map", "game jump", "game right")
}
