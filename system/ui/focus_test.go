package ui_test

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/system/ui"
)

func TestKeysMoveTheFocus(t *testing.T) {
	// a b c
	// wide
	// d   e   (and a disabled one between)
	for keys, want := range map[string]string{
		"":                                 "a",
		"ArrowRight":                       "b",
		"D D":                              "c",
		"PadLeft":                          "c",
		"PadRight PadDown":                 "wide",
		"PadLeftStickDown down":            "d",
		"ArrowUp":                          "d",
		"ArrowUp ArrowRight":               "e",
		"ArrowUp ArrowRight ArrowDown":     "c",
		"ArrowDown ArrowLeft":              "wide",
		"Tab Tab Tab Tab Tab":              "e",
		"Tab Tab Tab Tab Tab Tab":          "a",
		"ArrowRight ArrowRight ArrowRight": "a",
	} {
		t.Run(keys, func(t *testing.T) {
			r := newRig(t)
			cell := func(text string) ui.Element { return r.button(text).Width(60) }
			r.start(ui.Menu(ui.Panel(ui.Label("Grid"), ui.Row(cell("a"), cell("b"), cell("c")), r.button("wide"),
				ui.Row(cell("d"), cell("off").Set(func(w *ui.Widget) { w.Disabled = true }), cell("e"))).Padding(0, 0).Width(192)))
			r.tap(strings.Fields(keys)...)
			r.focusIs(want)
			r.happened()
		})
	}
}

func TestAHeldStickStepsOnceThenPausesThenRepeats(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(r.buttons(8)...)))
	gametest.Inject(t, r.Game, input.Injected{Name: "PadLeftStickDown", Value: 0.9})
	var steps []int
	for tick := 1; tick <= 45; tick++ {
		if r.step(1); r.find(fmt.Sprint("b", len(steps)+1)).Focused {
			steps = append(steps, tick)
		}
	}
	gametest.Equal(t, r.Game, "the ticks of the steps", []int{1, 25, 31, 37, 43}, steps)
	r.happened()
}

func TestAHeldConfirmClicksOnce(t *testing.T) {
	for _, control := range []string{"Enter", "Space", "PadSouth", "confirm"} {
		r := newRig(t)
		r.start(ui.Menu(r.button("Buy")))
		gametest.Hold(t, r.Game, control, 60)
		r.step(1)
		r.happened("Buy")
	}
}

func TestAMenuWorksWithNoBindings(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(r.buttons(3)...).OnCancel(r.note("back"))))
	must.OK(t, input.Of(r.World()).SetBindings(input.Bindings{}))
	r.tap("ArrowDown", "Enter", "PadDown", "PadSouth", "PadEast", "Escape")
	r.happened("b1", "b2", "back", "back")
}

func TestKeysChangeValues(t *testing.T) {
	r, volume, on, level := newRig(t), float32(0.9), false, 0
	r.start(ui.Menu(ui.Panel(ui.Slider("Music", &volume), ui.Toggle("Hints", &on), ui.Choice("Level", &level, "Easy", "Normal", "Hard"))))
	r.tap("PadRight", "PadRight", "PadRight", "PadLeft", "PadDown", "PadSouth", "PadDown", "PadLeft", "PadLeft")
	gametest.Equal(t, r.Game, "the variables", []any{float32(0.95), true, 1}, []any{volume, on, level})
	r.tap("PadSouth")
	r.valueIs("Level", 2)
}

func TestTwoKeysInOneReportBothCount(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Slider("Level", 0).Range(0, 10).Step(1)))
	must.OK(t, eventbus.Post(r.EventBus(), input.Report{Held: []input.Level{{Control: "D", Value: 1}, {Control: "ArrowRight", Value: 1}}}))
	r.step(1)
	r.valueIs("Level", 2)
}

func TestSomethingHarmlessAlwaysHasTheFocus(t *testing.T) {
	for name, lose := range map[string]func(*rig){
		"disabled": func(r *rig) { r.edit("Load").Disabled = true },
		"hidden":   func(r *rig) { r.edit("Load").Hidden = true },
		"removed":  func(r *rig) { must.OK(t, r.RemoveEntity(r.find("Load").ID)) },
		"reopened": func(r *rig) { must.OK(t, r.DeactivateScene("menu"), r.ActivateScene("menu")) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.start(ui.Menu(ui.Panel(r.button("Quit").Confirm("Sure?"), r.button("Resume"), r.button("Load"))))
			r.focusIs("Resume")
			r.tap("PadDown")
			r.focusIs("Load")
			lose(r)
			r.tap("PadSouth")
			r.happened("Resume")
		})
	}
}

func TestAutofocusAndFocusChooseAndScrollIntoView(t *testing.T) {
	r := newRig(t)
	asked, do := r.whenAsked()
	r.start(asked, ui.Menu(ui.List(r.buttons(10)...).With(r.button("last").Autofocus()).Height(80)))
	r.focusIs("last")
	r.click("last")
	target := r.find("b2").ID
	do(func(c *system.Context) { ui.Focus(c, target) })
	r.focusIs("b2")
	r.click("b2")
	r.happened("last", "b2")
}

func TestTheFocusWalksThroughAListScrollingItIntoViewAndThenLeaves(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(ui.List(r.buttons(10)...).Height(80).Named("list"), r.button("Back"))))
	visit := func(i int, key string) {
		item, list := r.find(fmt.Sprint("b", i)), r.find("list").Rect
		if !item.Focused || !list.Contains(item.Rect.Min) || !list.Contains(item.Rect.Max) {
			t.Fatalf("b%d has focus %v and is at %v, in a list at %v", i, item.Focused, item.Rect, list)
		}
		r.tap(key)
	}
	for i := range 10 {
		visit(i, "ArrowDown")
	}
	r.focusIs("Back")
	r.tap("ArrowUp")
	for i := 9; i >= 0; i-- {
		visit(i, "ArrowUp")
	}
	r.focusIs("Back")
}

func TestKeysScrollAListOfLabels(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(ui.List(ui.Label(strings.Repeat("line\n", 7))).Height(80).Named("credits"), r.button("Back"))))
	r.tap("PadDown")
	gametest.Equal(t, r.Game, "the scroll", 48.0, r.find("credits").Scroll)
	r.tap("PadDown", "PadDown")
	r.focusIs("Back")
}

func TestAMenuTallerThanTheScreenScrolls(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(r.buttons(30)...)))
	r.tap("ArrowUp")
	r.click("b29")
	r.happened("b29")
}

func TestCancelReachesTheGameUnlessAMenuUsesIt(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(ui.Panel(r.button("Play"))))
	r.tap("Escape", "PadEast")
	r.happened("game pause", "game cancel")

	r = newRig(t)
	r.start(ui.Menu(ui.Panel(ui.Label("Credits")).OnCancel(r.note("back"))))
	r.tap("Escape", "PadEast", "Enter")
	r.happened("back", "back", "game confirm")
}

func TestAQuestionHasTheHarmlessAnswerFocusedAndAllTheInput(t *testing.T) {
	for keys, want := range map[string][]string{"Enter": nil, "Escape": nil, "PadEast": nil, "ArrowLeft Enter": {"Quit"}} {
		t.Run(keys, func(t *testing.T) {
			r := newRig(t)
			r.start(ui.Menu(ui.Panel(r.button("Resume"), r.button("Quit").Confirm("Sure?")).At(ui.Left).OnCancel(r.note("back"))))
			r.tap("ArrowDown", "Enter")
			r.focusIs("No")
			r.refuses("Resume", "behind a dialog")
			pointers["mouse"](r, r.at("Resume", 0.1))
			pointers["touch"](r, mgl32.Vec2{630, 5})
			r.tap(strings.Fields(keys)...)
			r.happened(want...)
			r.refuses("Sure?", "no such widget")
			r.focusIs("Quit")
		})
	}
}

func TestTheLatestQuestionIsOnTopAndEachIsAnswered(t *testing.T) {
	r := newRig(t)
	asked, do := r.whenAsked()
	r.start(asked, ui.HUD(ui.Label("Score")))
	var answers []ui.Answered
	eventbus.Subscribe(r.EventBus(), func(e ui.Answered) { answers = append(answers, e) })
	var first, second entity.ID
	do(func(c *system.Context) { first, second = ui.Ask(c, "One?"), ui.Ask(c, "Two?") })
	r.click("Yes")
	r.tap("Escape")
	gametest.Equal(t, r.Game, "the answers", []ui.Answered{{second, true}, {first, false}}, answers)
	r.happened()
}

func TestConfirmIfAsksOnlyWhileItsConditionHolds(t *testing.T) {
	r, unsaved := newRig(t), false
	r.start(ui.Menu(r.button("Quit").ConfirmIf("Sure?", func(*system.Context) bool { return unsaved })))
	r.click("Quit")
	unsaved = true
	r.click("Quit")
	r.happened("Quit")
	r.click("Yes")
	r.happened("Quit")
}

func TestOnlyTheTopSceneGetsInputAndItsKeyDoesNotLeak(t *testing.T) {
	r := newRig(t)
	must.OK(t, r.AddScene(scene.New("options", scene.Systems(render.System()), ui.Menu(ui.Button("Back", ui.PopScene).At(ui.Bottom)))))
	r.start(ui.Menu(ui.Panel(r.button("Play"), ui.Button("Options", ui.PushScene("options")))))
	r.tap("ArrowDown")
	gametest.Hold(t, r.Game, "Enter", 60)
	gametest.Active(t, r.Game, "menu", "options")
	r.refuses("Play", "no such widget")
	gametest.Equal(t, r.Game, "where the paused menu was", color.RGBA{}, r.screenshot().RGBAAt(320, 180))
	gametest.Hold(t, r.Game, "Enter", 60)
	gametest.Active(t, r.Game, "menu")
	r.focusIs("Options")
	r.happened()
}

func TestOfTwoRunningScenesTheLaterHasTheKeyboardAndCoversTheEarlier(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(r.button("under")))
	must.OK(t, r.AddScene(scene.New("top", ui.Menu(r.button("over")))), r.ActivateScene("top"))
	r.tap("Enter")
	r.refuses("under", `covered by the button "over"`)
	must.OK(t, r.EnableSystem("top", ui.Name, false))
	r.tap("Enter")
	r.happened("over", "under")
}

func TestTheThemesSoundsArePlayed(t *testing.T) {
	r := newRig(t)
	theme := ui.ThemeOf(r.World())
	theme.FocusSound, theme.ClickSound, theme.SoundGroup = "tick.wav", "click.wav", "menu"
	eventbus.Subscribe(r.EventBus(), func(e sound.Play) { r.log = append(r.log, e.Group+" "+e.File) })
	r.start(ui.Menu(ui.Column(r.buttons(2)...)))
	r.tap("ArrowDown", "Enter")
	r.happened("menu tick.wav", "menu click.wav", "b1")
}

func TestAVirtualListAsksOnlyForTheRowsThatShow(t *testing.T) {
	r, calls := newRig(t), 0
	r.start(ui.Menu(ui.Panel(ui.VirtualList(100_000, func(_ *system.Context, i int) string {
		calls++
		return fmt.Sprintf("row %d\t%d", i, -i)
	}).Named("list").OnRow(func(c *system.Context, row int) error { return r.note(fmt.Sprint(row))(c) }), r.button("Back"))))
	r.tap("PadDown", "PadSouth", "PageDown", "PadSouth", "End", "ArrowUp", "Enter")
	calls = 0
	if r.screenshot(); calls < 5 || calls > 7 {
		t.Errorf("a frame asked for %d rows", calls)
	}
	r.click("row 99996")
	r.happened("1", "6", "99998", "99996")
	r.refuses("row 1", "no such widget")
	r.tap("PadRight")
	r.focusIs("Back")
}

func TestKeysVisitTheSameValuesOfASliderInBothDirections(t *testing.T) {
	r := newRig(t).start(ui.Menu(ui.Slider("Level", 6).Range(0, 10).Step(3)))
	for _, c := range []struct {
		key  string
		want float32
	}{{"ArrowRight", 9}, {"ArrowRight", 10}, {"ArrowLeft", 9}, {"ArrowLeft", 6}} {
		r.tap(c.key)
		r.valueIs("Level", c.want)
	}
}

func TestAnEmptyQueryFindsNoWidget(t *testing.T) {
	r := newRig(t)
	r.start(ui.Menu(r.button("Play")))
	r.refuses("", "no such widget")
}
