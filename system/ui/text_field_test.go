package ui_test

import (
	"bytes"
	"errors"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

// form starts a menu with a field that logs what is submitted, and a button below it.
func (r *rig) form(field ui.Element, more ...ui.Element) *rig {
	logged := field.OnSubmit(func(_ *system.Context, text string) error {
		r.log = append(r.log, "submitted "+text)
		return nil
	})
	return r.start(ui.Menu(ui.Panel(logged).With(more...).With(r.button("OK")).OnCancel(r.note("back"))))
}

// enter gives the game input, with a tick for each word: 'text is typed, ~text is composed, and the rest are chords such as ShiftLeft+Home.
func (r *rig) enter(words string) {
	r.t.Helper()
	for word := range strings.FieldsSeq(words) {
		switch text := strings.ReplaceAll(word[1:], "_", " "); word[0] {
		case '\'':
			gametest.Type(r.t, r.Game, text)
		case '~':
			must.OK(r.t, eventbus.Post(r.EventBus(), input.Typed{Text: text, Kind: input.TypedComposition, Caret: len(text)}))
		case '^':
			must.OK(r.t, eventbus.Post(r.EventBus(), input.Typed{Text: text, Kind: input.TypedShortcut}))
		default:
			for key := range strings.SplitSeq(word, "+") {
				gametest.Press(r.t, r.Game, key)
			}
			for key := range strings.SplitSeq(word, "+") {
				gametest.Release(r.t, r.Game, key)
			}
		}
		r.step(1)
	}
}

func (r *rig) contentIs(nameOrText, want string) {
	r.t.Helper()
	gametest.Equal(r.t, r.Game, "the content of "+nameOrText, want, r.find(nameOrText).Content)
}

func (r *rig) typingIs(want bool) {
	r.t.Helper()
	_, requested := input.Of(r.World()).TextRequested()
	gametest.Equal(r.t, r.Game, "text is requested", want, requested)
}

func TestEditingATextField(t *testing.T) {
	for name, c := range map[string]struct{ before, input, after string }{
		"Backspace after é as two code points":   {"", "'cafe 'e\u0301 Backspace", "cafe"},
		"Backspace after an emoji":               {"a👩\u200d🚀", "Backspace", "a"},
		"the arrows, Home and Delete":            {"abc", "ArrowLeft 'x Home Delete End '!", "bxc!"},
		"a selection by Shift":                   {"abcd", "ShiftLeft+ArrowLeft ShiftRight+ArrowLeft 'x", "abx"},
		"by words":                               {"one two three", "ControlLeft+Backspace ControlLeft+ShiftLeft+ArrowLeft '2", "one 2"},
		"select all":                             {"abc", "^a 'x", "x"},
		"another shortcut":                       {"abc", "^q 'x", "abcx"},
		"the most characters":                    {"0123456789abc", "'defgh", "0123456789abcde"},
		"a composition is not content":           {"a", "~ni", "a"},
		"until it is committed":                  {"a", "~ni '你", "a你"},
		"or the field is left":                   {"a", "~b Escape", "ab"},
		"one that is abandoned":                  {"a", "~b ~ Escape", "a"},
		"right to left, the left arrow reads on": {"אב", "Home ArrowLeft 'ג", "אגב"},
		"a gamepad spells":                       {"", "PadUp PadUp PadRight PadDown PadRight PadLeftStickUp PadLeft PadUp", "BAB"},
		"and deletes":                            {"Ada", "PadWest PadRight PadUp", "Adb"},
		"and keeps to the limit":                 {"0123456789abcde", "PadRight PadUp", "0123456789abcdf"},
	} {
		t.Run(name, func(t *testing.T) {
			text := c.before
			r := newRig(t).form(ui.TextField("Name", &text).MaxChars(15))
			r.enter("Enter " + c.input)
			r.contentIs("Name", c.after)
			gametest.Equal(t, r.Game, "the bound string", c.after, text)
			r.happened()
		})
	}
}

func TestTypingWasdDoesNotMoveTheHero(t *testing.T) {
	r := newRig(t)
	r.start(ui.HUD(ui.TextField("", "").Placeholder("Say something").OnSubmit(func(_ *system.Context, text string) error {
		r.log = append(r.log, text)
		return nil
	})))
	gametest.Press(t, r.Game, "ArrowRight")
	r.step(1)
	r.happened("game right")
	r.click("Say something")
	gametest.Equal(t, r.Game, "a key that was held is down", false, input.Of(r.World()).Player(1).Down("right"))
	gametest.Release(t, r.Game, "ArrowRight")
	r.enter("W 'w A 'a S 's D 'd")
	gametest.Hold(t, r.Game, "Enter", 60)
	r.typingIs(false)
	r.enter("W")
	r.happened("wasd", "game up")
}

func TestEnterClosesAFieldAndDoesNotReopenIt(t *testing.T) {
	r := newRig(t).form(ui.TextField("Name", ""))
	gametest.Hold(t, r.Game, "Enter", 60)
	r.enter("S 's")
	r.typingIs(true)
	gametest.Hold(t, r.Game, "Enter", 60)
	r.step(2)
	r.typingIs(false)
	r.focusIs("Name")
	r.happened("submitted s")
}

func TestAHeldKeyRepeatsInATextField(t *testing.T) {
	r := newRig(t).form(ui.TextField("Name", "0123456789"))
	r.enter("Enter")
	gametest.Hold(t, r.Game, "Backspace", 20)
	r.contentIs("Name", "012345678")
	gametest.Hold(t, r.Game, "Backspace", 29)
	r.contentIs("Name", "01234")
}

func TestLeavingATextField(t *testing.T) {
	for name, c := range map[string]struct {
		input, focus string
		typing       bool
		happened     []string
	}{
		"Escape leaves the field, and then the menu": {"Enter Escape Escape", "Name", false, []string{"back"}},
		"a gamepad enters, leaves and moves on":      {"PadSouth PadUp PadEast PadDown", "Town", false, nil},
		"a gamepad submits":                          {"PadSouth PadUp PadSouth", "Name", false, []string{"submitted A"}},
		"a gamepad passes over it":                   {"PadDown PadDown", "OK", false, nil},
		"so do the actions":                          {"confirm up confirm down", "Town", false, []string{"submitted A"}},
		"the down arrow moves the focus":             {"Enter ArrowDown", "Town", false, nil},
		"Tab goes on typing in the next field":       {"Enter Tab", "Town", true, nil},
		"and Shift with Tab goes back":               {"Enter ShiftLeft+Tab", "OK", false, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t).form(ui.TextField("Name", ""), ui.TextField("Town", ""))
			r.enter(c.input)
			r.focusIs(c.focus)
			r.typingIs(c.typing)
			r.happened(c.happened...)
		})
	}
}

func TestAFieldGivesTheKeyboardBack(t *testing.T) {
	for name, interrupt := range map[string]func(*rig){
		"when it is removed":                  func(r *rig) { must.OK(r.t, r.RemoveEntity(r.find("Name").ID)) },
		"when it is disabled":                 func(r *rig) { r.edit("Name").Disabled = true },
		"when a scene is pushed":              func(r *rig) { must.OK(r.t, r.AddScene(scene.New("over")), r.PushScene("over")) },
		"when a phone's keyboard is put away": func(r *rig) { must.OK(r.t, eventbus.Post(r.EventBus(), input.Typed{Kind: input.TypedDismissed})) },
		"at a touch elsewhere":                func(r *rig) { gametest.Touch(r.t, r.Game, 1, r.at("OK", 0.5)[0], r.at("OK", 0.5)[1]) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t).form(ui.TextField("Name", ""))
			r.enter("Enter 'a")
			interrupt(r)
			gametest.Press(t, r.Game, "X")
			r.step(1)
			r.typingIs(false)
			gametest.Equal(t, r.Game, "the game has the next key", true, input.Of(r.World()).Player(1).Pressed("fire"))
		})
	}
}

func TestAutofocusStartsTheEditingOnce(t *testing.T) {
	r := newRig(t).form(ui.TextField("Name", "").Autofocus())
	r.enter("'Ada Enter ArrowDown ArrowUp")
	r.typingIs(false)
	r.happened("submitted Ada")
}

func TestAPointerPlacesTheCaretAndSelects(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		r.form(ui.TextField("", "iiiiWWWW").Named("name").Width(200))
		stroke(r.at("name", 0.01))
		r.enter("'<")
		stroke(r.at("name", 0.9))
		r.enter("'>")
		r.contentIs("name", "<iiiiWWWW>")
		stroke(r.at("name", 0.9), r.at("name", -3))
		r.enter("'x")
		r.contentIs("name", "x")
		r.happened()
	})
}

func TestALongTextScrollsToItsCaret(t *testing.T) {
	for _, letter := range []string{"W", "ש"} {
		r := newRig(t).form(ui.TextField("", "").Named("name"))
		box := r.find("name").Rect
		var places []float32
		for _, words := range []string{"Enter '" + strings.Repeat(letter, 200), "ArrowLeft ArrowRight", "Home", "End Backspace"} {
			r.enter(words)
			request, _ := input.Of(r.World()).TextRequested()
			if places = append(places, request.Caret[0]); !box.Contains(request.Caret) || !box.Contains(request.Caret.Add(mgl32.Vec2{0, request.Height})) {
				t.Errorf("after %.20q the caret is at %v, outside %v", words, request, box)
			}
		}
		if travel := places[0] - places[2]; max(travel, -travel) < box.Size()[0]*0.8 || travel > 0 != (letter == "W") {
			t.Errorf("the caret in %s goes from %v to %v at Home", letter, places[0], places[2])
		}
	}
}

func TestAGameCanChangeWhatIsTyped(t *testing.T) {
	var text string
	r := newRig(t).form(ui.TextField("Name", &text).OnChange(func(_ *system.Context, e ui.Changed) error {
		text = strings.ToUpper(e.Text)
		return nil
	}))
	r.enter("Enter 'ad ArrowLeft 'b 'c")
	r.contentIs("Name", "ABCD")
}

func TestARecordingReplaysTypedText(t *testing.T) {
	build := func() *rig { return newRig(t).form(ui.TextField("Name", ""), ui.Rebind("Jump", "jump")) }
	r := build()
	var file bytes.Buffer
	recorder := must.Get(save.Record(&file, r.Game))
	must.OK(t, eventbus.Post(r.EventBus(), input.Report{Screen: image.Pt(901, 333)}))
	r.step(1)
	pointers["touch"](r, r.at("Name", 0.9))
	r.enter("'Zoë ~に")
	then := must.Get(r.Snapshot())
	r.enter("'wrong Enter")
	must.OK(t, r.Restore(then))
	r.enter("'日 ShiftLeft+Home ArrowRight '! Enter ArrowDown Enter J J")
	r.happened("submitted Zoëwrong", "submitted Zoë日!", "game jump")
	must.OK(t, recorder.Stop())

	replay := build()
	must.OK(t, save.Replay(&file, replay.Game))
	replay.happened("submitted Zoëwrong", "submitted Zoë日!", "game jump")
}

func TestASaveKeepsTheSelection(t *testing.T) {
	build := func() *rig { return newRig(t).form(ui.TextField("Name", "")) }
	r, loaded := build(), build()
	r.enter("Enter 'abc ShiftLeft+ArrowLeft")
	var file bytes.Buffer
	must.OK(t, save.Write(&file, r.Game), save.Read(&file, loaded.Game))
	loaded.enter("'d Enter")
	loaded.happened("submitted abd")
}

func TestTypeIntoReplacesAndSubmits(t *testing.T) {
	r := newRig(t).form(ui.TextField("A caption that is much wider than the field", "old").Named("name"))
	gametest.TypeInto(t, r.Game, "name", "new")
	gametest.TypeInto(t, r.Game, "name", "")
	r.happened("submitted new", "submitted ")
	if err := r.find("OK").Type(r.EventBus(), "x"); !errors.Is(err, ui.ErrInvalid) {
		t.Errorf("typing into a button returns %v", err)
	}
}

func TestBadEntriesAreRefused(t *testing.T) {
	for name, e := range map[string]ui.Element{
		"Content":  ui.TextField("", strings.Repeat("a", ui.MaxContent+1)),
		"MaxChars": ui.TextField("", "").MaxChars(-1),
		"Action":   ui.Rebind("Jump", ""),
		"Player":   ui.TouchButton("A", "jump").Set(func(w *ui.Widget) { w.Player = 9 }),
		"Options":  ui.Of(ui.Widget{Kind: ui.KindStick}),
	} {
		g := game.New()
		if err := errors.Join(g.AddScene(scene.New("menu", ui.Menu(e))), g.ActivateScene("menu")); !errors.Is(err, ui.ErrInvalid) || !strings.Contains(err.Error(), name) {
			t.Errorf("a bad %s gives %v", name, err)
		}
	}
}

func TestAFieldThatIsBeingEditedAllocatesNothingAtRest(t *testing.T) {
	r := (&rig{Game: game.New(), t: t}).form(ui.TextField("Name", "Ada"), ui.Rebind("Jump", "jump"))
	r.enter("Enter")
	d := render.DisplayOf(r.World())
	if n := testing.AllocsPerRun(20, func() { _, _ = d.Draw(r.Game, time.Second/60) }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
