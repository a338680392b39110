package ui_test

import (
	"slices"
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

func TestInputAfterALoadEditsTheBoundValueAndNotTheSavedOne(t *testing.T) {
	type values struct {
		Name  string
		Music float32
		Hints bool
		Level int
	}
	newer := values{"New", 5, true, 1}
	for name, c := range map[string]struct {
		beforeSave, afterLoad string
		want                  values
	}{
		"a field":  {"Enter", "'x", values{"Newx", 5, true, 1}},
		"a slider": {"Tab", "ArrowRight", values{"New", 6, true, 1}},
		"a toggle": {"Tab Tab", "Enter", values{"New", 5, false, 1}},
		"a choice": {"Tab Tab Tab", "ArrowRight", values{"New", 5, true, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			v := values{Name: "Old"}
			menu := ui.Menu(ui.Panel(ui.TextField("Name", &v.Name), ui.Slider("Music", &v.Music).Range(0, 10).Step(1),
				ui.Toggle("Hints", &v.Hints), ui.Choice("Level", &v.Level, "a", "b", "c")))
			r := newRig(t).start(menu)
			r.enter(c.beforeSave)
			loaded := r.loadInto(newRig(t).start(menu))
			v = newer
			loaded.enter(c.afterLoad)
			gametest.Equal(t, loaded.Game, "the values", c.want, v)
		})
	}
}

func TestEnableIfIsReadBeforeAClick(t *testing.T) {
	r, gold := newRig(t), 10
	r.start(ui.Menu(r.button("Buy").EnableIf(func(*system.Context) bool { return gold >= 10 })))
	gold = 0
	r.tap("Enter")
	gametest.Equal(t, r.Game, "Buy was clicked", false, slices.Contains(r.log, "Buy"))
}
