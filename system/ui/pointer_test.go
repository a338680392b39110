package ui_test

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

func TestAClickOnAWidgetDoesNotReachTheGame(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		r.start(ui.HUD(r.button("Map").At(ui.TopRight), ui.Label("Score").At(ui.TopLeft), ui.Panel(ui.Label("Hint")).At(ui.Bottom)))
		stroke(r.at("Map", 0.5))
		r.happened("Map")
		stroke(r.at("Hint", 0.5))
		r.happened()
		stroke(r.at("Score", 0.5))
		r.happened("game fire")
		stroke(mgl32.Vec2{320, 180})
		r.happened("game fire")
	})
}

func TestAHUDLeavesTheKeyboardToTheGame(t *testing.T) {
	r := newRig(t)
	r.start(ui.HUD(r.button("Map")))
	r.click("Map")
	r.tap("Space", "Enter", "ArrowDown", "Escape")
	r.happened("Map", "game jump", "game confirm", "game down", "game pause")
}

func TestAClickNeedsThePressAndTheReleaseOnOneButton(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		r.start(ui.Menu(ui.Panel(r.buttons(2)...)))
		on, other, outside := r.at("b0", 0.5), r.at("b1", 0.5), mgl32.Vec2{5, 5}
		stroke(on, other)
		stroke(on, outside)
		r.happened()
		stroke(outside, on)
		r.happened("game fire")
		stroke(on, outside, on)
		r.happened("b0")
	})
}

func TestACancelledTouchIsNoClick(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(r.button("Buy")))
	must.OK(t, eventbus.Post(r.EventBus(), input.InjectedTouch{Position: r.at("Buy", 0.5)}), eventbus.Post(r.EventBus(), input.InjectedTouch{Phase: input.PointerCancel}))
	r.step(2)
	r.happened()
}

func TestASliderFollowsThePointerUntilItsRelease(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		level, seen := float32(5), []float32{}
		r.start(ui.Menu(ui.Panel(ui.Slider("Level", &level).Range(2, 8).Step(1), r.button("Back")).OnChange(func(_ *system.Context, e ui.Changed) error {
			seen = append(seen, e.Value)
			return nil
		})))
		stroke(r.at("Level", 0.1)) // on the caption
		stroke(r.at("Level", 0.68), mgl32.Vec2{9000, -500}, mgl32.Vec2{-9000, 900}, r.at("Back", 0.99))
		gametest.MoveCursor(r.t, r.Game, 0, 0)
		r.step(1)
		gametest.Equal(r.t, r.Game, "the changes, and the variable", []float32{8, 2, 8, 8}, append(seen, level))
		r.happened()
	})
}

func TestPointersChangeTogglesAndChoices(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		on, level := false, 0
		r.start(ui.Menu(ui.Panel(ui.Toggle("Hints", &on), ui.Choice("", &level, "Easy", "Normal", "Hard").Named("level"))))
		stroke(r.at("Hints", 0.2))
		stroke(r.at("level", 0.1)) // the left arrow
		gametest.Equal(r.t, r.Game, "the variables", []any{true, 2}, []any{on, level})
		stroke(r.at("level", 0.9))
		r.valueIs("level", 0)
	})
}

func TestTwoFingersPressTwoWidgets(t *testing.T) {
	r := newRig(t)
	r.start(ui.HUD(ui.Row(r.buttons(2)...)))
	for finger, text := range []string{"b0", "b1"} {
		x, y := r.at(text, 0.5).Elem()
		gametest.Touch(t, r.Game, finger, x, y)
	}
	r.step(1)
	gametest.Lift(t, r.Game, 1)
	r.step(1)
	gametest.Lift(t, r.Game, 0)
	r.step(1)
	r.happened("b1", "b0")
}

func TestAClippedItemCannotBeHit(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		r.start(ui.Menu(ui.List(r.buttons(10)...).Height(80)))
		r.refuses("b3", "scrolled out of sight")
		stroke(r.at("b3", 0.5))
		r.happened("game fire")
	})
}

func TestDraggingScrollsAListAndDoesNotClick(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		r.start(ui.Menu(ui.List(r.buttons(10)...).Height(80).Named("list")))
		from := r.at("b1", 0.5)
		stroke(from, from.Sub(mgl32.Vec2{0, 20}), from.Sub(mgl32.Vec2{0, 50}))
		gametest.Equal(r.t, r.Game, "the scroll", 50.0, r.find("list").Scroll)
		r.happened()

		bar := r.at("list", 1).Sub(mgl32.Vec2{4, 0})
		stroke(bar, bar.Add(mgl32.Vec2{0, 500}))
		r.click("b9")
		r.happened("b9")
	})
}

func TestTheWheelScrollsTheInnermostListThatCanAndIsKeptFromTheGame(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.List(ui.List(r.buttons(3)...).Height(80).Set(func(w *ui.Widget) { w.Shrink = optional.Of(0) }).Named("inner"),
		ui.Image("").Height(400).Set(func(w *ui.Widget) { w.Shrink = optional.Of(0) })).Height(120).Named("outer")))
	turn := func(at mgl32.Vec2) (scrolled [3]bool) {
		must.OK(t, eventbus.Post(r.EventBus(), input.Report{Cursor: at, Wheel: mgl32.Vec2{0, -1}}))
		r.step(1)
		return [3]bool{r.find("inner").Scroll > 0, r.find("outer").Scroll > 0, input.Of(r.World()).Wheel[1] != 0}
	}
	inside := r.at("inner", 0.5)
	gametest.Equal(t, r.Game, "outside", [3]bool{false, false, true}, turn(mgl32.Vec2{1, 1}))
	gametest.Equal(t, r.Game, "the first turn", [3]bool{true, false, false}, turn(inside))
	gametest.Equal(t, r.Game, "the second turn", [3]bool{true, true, false}, turn(inside))
}

func TestTheFocusFollowsAMouseThatMovesButNotOneAtRest(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(r.buttons(3)...)))
	x, y := r.at("b1", 0.5).Elem()
	gametest.MoveCursor(t, r.Game, x, y)
	r.step(1)
	r.focusIs("b1")
	r.tap("ArrowDown")
	r.step(5)
	r.focusIs("b2")
}

func TestAButtonThatGoesOrIsDisabledWhilePressedIsNotClicked(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"disabled": func(r *rig) { r.edit("Buy").Disabled = true },
		"hidden":   func(r *rig) { r.edit("Buy").Hidden = true },
		"removed":  func(r *rig) { must.OK(t, r.RemoveEntity(r.find("Buy").ID)) },
		"paused":   func(r *rig) { must.OK(t, r.AddScene(scene.New("top")), r.PushScene("top")) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.start(ui.Menu(r.button("Buy")))
			gametest.Touch(t, r.Game, 1, 320, 180)
			r.step(1)
			change(r)
			gametest.Lift(t, r.Game, 1)
			r.step(1)
			r.happened()
		})
	}
}

func TestALabelInsideAButtonClicksTheButton(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Button("", r.note("card")).With(ui.Title("Fire"), ui.Label("Burns"))))
	r.click("Burns")
	r.happened("card")
}

func TestHitTestingUsesTheReportedScreenAndNotTheDisplay(t *testing.T) {
	r := newRig(t)
	r.start(ui.HUD(r.button("Map").At(ui.BottomRight)))
	render.DisplayOf(r.World()).Resize(100, 100)
	r.screenshot()
	must.OK(t, eventbus.Post(r.EventBus(), input.Report{Screen: image.Pt(1280, 720), Cursor: mgl32.Vec2{1250, 690}, Held: []input.Level{{Control: "MouseLeft", Value: 1}}}),
		eventbus.Post(r.EventBus(), input.Report{Cursor: mgl32.Vec2{1250, 690}}))
	r.step(1)
	r.happened("Map")
}
