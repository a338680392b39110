package sunstone_test

import (
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"go.yaml.in/yaml/v4"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/ui"
)

// The fingers. Each on-screen button has one of its own, since the playthrough holds some together.
const stickFinger, tapFinger = 0, 1

var buttonFingers = map[string]int{"Jump": 2, "Throw": 3, "Drink": 4, "Rewind": 5}

// pickUpPhone taps the sky, so that the touch controls show.
func (s *session) pickUpPhone() {
	gametest.Touch(s, s.g, tapFinger, 160, 60)
	gametest.Lift(s, s.g, tapFinger)
	s.wait(1)
}

// touchWidget puts a finger down at an offset from the middle of a widget, from the next tick on.
func (s *session) touchWidget(finger int, nameOrText string, offset mgl32.Vec2) {
	s.Helper()
	at, err := gametest.Widget(s, s.g, nameOrText).Reach()
	s.must(err)
	gametest.Touch(s, s.g, finger, at[0]+offset[0], at[1]+offset[1])
}

func (s *session) tapWidget(text string) {
	s.Helper()
	s.touchWidget(tapFinger, text, mgl32.Vec2{})
	gametest.Lift(s, s.g, tapFinger)
}

func (s *session) holdButton(text string, ticks int) {
	s.Helper()
	s.touchWidget(buttonFingers[text], text, mgl32.Vec2{})
	s.wait(ticks)
	gametest.Lift(s, s.g, buttonFingers[text])
}

// pushStick pushes the stick all the way in a direction, with Y down.
func (s *session) pushStick(x, y float32) {
	s.Helper()
	s.touchWidget(stickFinger, "stick", mgl32.Vec2{32 * x, 32 * y})
}

// touchFor does by touch what a key does in another game, which is in the same state and has yet to get the key.
func (s *session) touchFor(keyboard *session, key string, down bool) {
	s.Helper()
	button, isButton := map[string]string{"Space": "Jump", "X": "Throw", "C": "Drink", "R": "Rewind"}[key]
	push := map[string]mgl32.Vec2{"ArrowLeft": {-1, 0}, "ArrowRight": {1, 0}, "ArrowUp": {0, -1}, "ArrowDown": {0, 1}}[key]
	switch focus := keyboard.focus(); {
	case !down && isButton:
		gametest.Lift(s, s.g, buttonFingers[button])
	case !down:
		gametest.Lift(s, s.g, stickFinger)
	case key == "Enter":
		s.tapWidget(focus)
	case key == "Escape":
		s.tapWidget(map[bool]string{true: "II", false: "Resume"}[focus == ""])
	case isButton:
		s.touchWidget(buttonFingers[button], button, mgl32.Vec2{})
	case focus == "": // in a menu, a finger has no need to move the focus
		s.pushStick(push.Elem())
	}
}

func TestThePlaythroughReachesTheEndByTouchAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays thousands of ticks, which takes minutes under the race detector")
	}
	var script struct {
		Steps []struct {
			Tick           int
			Press, Release string
			Hold           struct {
				Action string
				Ticks  int
			}
		}
	}
	keyboard, phone := newQuickSession(t, save.MemorySlot()), newQuickSession(t, save.MemorySlot())
	file, err := os.ReadFile("../playthrough.yaml")
	phone.must(err)
	phone.must(yaml.Unmarshal(file, &script))
	for _, step := range script.Steps {
		if key := step.Press + step.Hold.Action; key != "" {
			phone.touchFor(keyboard, key, true)
			keyboard.press(key)
		}
		keyboard.wait(step.Tick + step.Hold.Ticks)
		phone.wait(step.Tick + step.Hold.Ticks)
		if key := step.Release + step.Hold.Action; key != "" {
			phone.touchFor(keyboard, key, false)
			gametest.Release(t, keyboard.g, key)
		}
	}
	gametest.Active(t, phone.g, "ending")
	phone.want("inventory", keyboard.inventory(), phone.inventory())
	phone.want("place", keyboard.cellOf("player"), phone.cellOf("player"))
	phone.tapWidget("The end")
	phone.wait(45)
	gametest.Active(t, phone.g, "title")
}

func TestTouchControls(t *testing.T) {
	onPlank := func(x, y float32, drops bool) func(*session) {
		return func(s *session) {
			s.pickUpPhone()
			s.until("standing", func() bool { return s.body().OnFloor() })
			row := s.cellOf("player")[1]
			s.pushStick(x, y)
			s.wait(6)
			s.want("dropped", drops, s.cellOf("player")[1] > row)
		}
	}
	runLevelCases(t, "tomb", []levelCase{
		{"a thumb keeps the stick through a door", 5.5, 21, func(s *session) {
			s.pickUpPhone()
			s.pushStick(0, -1)
			s.wait(45)
			gametest.Active(s, s.g, "desert")
			s.pushStick(-1, 0)
			s.wait(20)
			s.want("running", true, s.cellOf("player")[0] < 109)
		}},
	})
	runLevelCases(t, "desert", []levelCase{
		{"a thumb that is not quite straight drops through a plank", 90, 10.5, onPlank(0.3, 1, true)},
		{"a diagonal does not", 90, 10.5, onPlank(1, 1, false)},
		{"they show only to a finger, and not in the pause menu", 5, 15, func(s *session) {
			shows := func() bool { _, err := ui.Find(s.g.Stage, "Jump"); return err == nil }
			s.want("before a touch", false, shows())
			s.pickUpPhone()
			s.want("after one", true, shows())
			s.tapWidget("II")
			s.wait(2)
			s.want("hidden in the menu", true, component[ui.Widget](s, "touch controls").Hidden)
			s.tapWidget("Resume")
			s.wait(2)
			s.want("after it", true, shows())
		}},
		{"a touch elsewhere throws nothing", 28.5, 15, func(s *session) {
			s.pickUpPhone()
			s.want("stones", 8, s.inventory()[sunstone.Stone])
		}},
		{"a rewind lasts while its button is held, and brings back no thumb", 5, 15, func(s *session) {
			s.pickUpPhone()
			s.pushStick(1, 0)
			s.wait(40)
			gametest.Lift(s, s.g, stickFinger)
			before := s.g.Engine().Tick()
			s.holdButton("Rewind", 10)
			s.want("it went back by two ticks for each", true, s.g.Engine().Tick() <= before-18)
			s.wait(20)
			place := s.cellOf("player")
			s.wait(20)
			s.want("place", place, s.cellOf("player"))
		}},
	})
}
