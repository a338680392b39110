package input_test

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// menu is a fixture whose running scene has a system that logs the raw events. It claims the controls
// of "confirm" and "down" and every pointer left of x = 100, and holds "right" by a virtual stick.
type menu struct {
	*fixture
	raw    []string
	stick  float32
	typing bool
}

func newMenu(t *testing.T) *menu {
	m := &menu{fixture: newFixture(t)}
	m.must(m.AddSystem("play", system.New("menu", func(c *system.Context) error {
		system.On(c, func(system.Began) {
			if m.typing {
				m.in.RequestText(input.TextRequest{})
			}
		})
		system.On(c, func(e input.RawControl) {
			m.raw = append(m.raw, string("+=-"[e.Phase])+e.Name)
			if e.Phase == input.ControlDown && (e.Is("confirm") || e.Is("down")) {
				e.Claim()
				m.in.EndText()
				m.typing = false
			}
		})
		system.On(c, func(e input.RawPointer) {
			m.raw = append(m.raw, fmt.Sprintf("%s%d@%v", []string{"down", "move", "up", "cancel", "wheel"}[e.Phase], e.Pointer.ID, e.Position.X()))
			if (e.Phase == input.PointerDown || e.Phase == input.PointerWheel) && e.Position.X() < 100 {
				e.Claim()
			}
		})
		system.On(c, func(e input.RawDone) { c.Fail(e.Hold("right", 0, m.stick)) })
		return nil
	})))
	return m
}

// fingers returns a report with a finger at each x, whose ID is the last digit of x.
func fingers(xs ...int) (r input.Report) {
	for _, x := range xs {
		r.Touches = append(r.Touches, input.Touch{ID: x % 10, Position: mgl32.Vec2{float32(x)}})
	}
	return r
}

func mouseAt(x float32, held ...input.Control) input.Report {
	r := keys(held...)
	r.Cursor[0] = x
	return r
}

func TestWhatIsClaimedDoesNotReachTheGame(t *testing.T) {
	type reports = []input.Report
	stick := func(v float32) input.Report { return input.Report{Held: []input.Level{pad(1, "PadLeftStickDown", v)}} }
	for name, c := range map[string]struct {
		reports   reports // all between two ticks
		raw, game string
	}{
		"a button with two actions":    {reports{{Held: []input.Level{pad(1, "PadSouth", 1)}}, {}}, "+PadSouth -PadSouth", ""},
		"one key of two":               {reports{keys("Enter", "Space")}, "+Enter +Space", "+jump"},
		"a stick, until it is at rest": {reports{stick(1), stick(0.4)}, "+PadLeftStickDown -PadLeftStickDown", ""},
		"a drag that leaves the menu": {reports{mouseAt(5, "MouseLeft"), mouseAt(200, "MouseLeft"), mouseAt(200)},
			"move0@5 down0@5 +MouseLeft move0@200 up0@200 -MouseLeft", ""},
		"a click, and then one on the world": {reports{mouseAt(5, "MouseLeft"), mouseAt(200), mouseAt(200, "MouseLeft")},
			"move0@5 down0@5 +MouseLeft move0@200 up0@200 -MouseLeft down0@200 +MouseLeft", "+fire"},
		"a finger, with another on the world": {reports{fingers(11), fingers(301, 202), fingers(301)}, "down1@11 move1@301 down2@202 up2@202", "+fire -fire"},
		"a finger whose ID is used again":     {reports{fingers(11), {Cancelled: true}, fingers(201)}, "down1@11 cancel1@11 down1@201", "+fire"},
		"a turn of the wheel":                 {reports{{Wheel: mgl32.Vec2{0, 1}}}, "wheel0@0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMenu(t)
			for _, r := range c.reports {
				m.frame(0, r)
			}
			m.must(m.Step(1))
			m.expectLog(&m.raw, c.raw)
			m.expectLog(&m.events, c.game)
			m.expectLog(&m.heroEvents, c.game)
			if c.game == "" && (m.controller(m.hero).Record != input.Record{} || m.in.Wheel != mgl32.Vec2{}) {
				t.Errorf("the hero has %v, and the wheel turned by %v", m.controller(m.hero).Record, m.in.Wheel)
			}
		})
	}
}

func TestInjectedInputCanBeClaimed(t *testing.T) {
	m := newMenu(t)
	gametest.Press(t, m.Game, "confirm")
	gametest.Touch(t, m.Game, 1, 5, 0)
	gametest.Touch(t, m.Game, 2, 200, 0)
	gametest.Step(t, m.Game, 1)
	gametest.Equal(t, m.Game, "touches", []input.Touch{{ID: 2, Position: mgl32.Vec2{200}}}, m.in.Touches)
	gametest.Equal(t, m.Game, "cursor", mgl32.Vec2{200}, m.in.Cursor)
	gametest.Lift(t, m.Game, 2)
	gametest.Step(t, m.Game, 1)
	m.expectLog(&m.raw, "+confirm down1@5 down2@200 up2@200")
	m.expectLog(&m.events, "+fire -fire")
}

func TestAClaimedControlRepeatsAfterAPause(t *testing.T) {
	for name, c := range map[string]struct {
		control input.Control
		typing  bool
		want    []int
	}{
		"in a menu":              {"ArrowDown", false, []int{24, 30}},
		"faster while typing":    {"Backspace", true, []int{24, 26, 28, 30}},
		"not if it is unclaimed": {"Backspace", false, nil},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMenu(t)
			m.typing = c.typing
			var got []int
			for tick := range 31 {
				m.raw = nil
				if m.frame(1, keys(c.control)); slices.Contains(m.raw, "="+string(c.control)) {
					got = append(got, tick)
				}
			}
			gametest.Equal(t, m.Game, "ticks with a repeat", c.want, got)
		})
	}
}

func TestARequestForTextClaimsTheKeyboard(t *testing.T) {
	m := newMenu(t)
	m.frame(1, keys("D"))
	m.typing = true
	m.frame(1, keys("D"))
	m.expectLog(&m.events, "+right -right")
	m.frame(1, keys("D", "W", "MouseRight"))
	gametest.Equal(t, m.Game, "the mouse is down", true, m.in.Player(1).Down("MouseRight"))
	m.frame(5, keys("D", "W", "Enter")) // which ends the typing
	m.expectLog(&m.events, "")
	m.frame(1, keys("D", "W", "Enter", "Space"))
	m.expectLog(&m.events, "+jump")
}

func TestAPausedSceneKeepsItsClaimsAndLosesTheRest(t *testing.T) {
	m := newMenu(t)
	m.typing, m.stick = true, 1
	m.frame(1, keys("W"))
	m.must(m.PushScene("menu"))
	m.frame(1, keys("W", "Space"))
	m.expectLog(&m.events, "+right +jump -right")
	if _, requested := m.in.TextRequested(); requested {
		t.Error("text is still requested")
	}
}

func TestAVirtualControlIsAnalogAndActsInTheSameTick(t *testing.T) {
	m := newMenu(t)
	for _, c := range []struct{ stick, x float32 }{{0.25, 0.25}, {0.75, 0.75}, {0.75, 0.75}, {0, 0}} {
		m.stick = c.stick
		m.frame(1, keys())
		gametest.Equal(t, m.Game, "x", c.x, m.controller(m.hero).Value("x"))
	}
	m.expectLog(&m.heroEvents, "+right -right")
	m.expectLog(&m.raw, "")
}

func TestClaimsAcrossARestore(t *testing.T) {
	held := func(xs ...int) input.Report {
		r := fingers(xs...)
		r.Held = keys("Enter").Held
		return r
	}
	for name, c := range map[string]struct {
		saved, now input.Report
		keep       bool
		raw        string
		reaches    bool // what is held now is down for the game
	}{
		"a restore brings them back":                  {saved: held(11), now: held(11)},
		"Keep carries them over":                      {now: held(11), keep: true},
		"without it, what is held has no new press":   {now: held(11), reaches: true},
		"a restored finger that has gone is no click": {saved: fingers(11), raw: "cancel1@11"},
		"nor is a restored mouse button":              {saved: keys("MouseLeft"), raw: "cancel0@0 -MouseLeft"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMenu(t)
			m.frame(1, c.saved)
			then, err := m.Snapshot()
			m.frame(1, c.now)
			if restore := func() error { return m.Restore(then) }; c.keep {
				m.must(err, input.Keep(m.World(), restore))
			} else {
				m.must(err, restore())
			}
			m.raw = nil
			m.frame(2, c.now)
			m.expectLog(&m.raw, c.raw)
			m.expectLog(&m.events, "")
			gametest.Equal(t, m.Game, "confirm and fire", [2]bool{c.reaches, c.reaches}, [2]bool{m.in.Player(1).Down("confirm"), m.in.Player(1).Down("fire")})
		})
	}
}

func TestTheLastDeviceCountsClaimedInputToo(t *testing.T) {
	m := newMenu(t)
	for _, c := range []struct {
		report input.Report
		want   input.Device
	}{
		{mouseAt(3), input.DeviceNone}, {fingers(11), input.DeviceTouch}, {keys("Enter"), input.DeviceKeyboard},
		{input.Report{Held: []input.Level{pad(2, "PadLeftStickUp", 0.3)}}, input.DeviceKeyboard},
		{input.Report{Held: []input.Level{pad(2, "PadLeftStickUp", 1)}}, input.DeviceGamepad}, {keys("MouseRight"), input.DeviceMouse},
	} {
		m.frame(1, c.report)
		gametest.Equal(t, m.Game, "last device", c.want, m.in.LastDevice)
	}
}

func TestTheScreenSizeIsInput(t *testing.T) {
	r := newFixture(t)
	gametest.Equal(t, r.Game, "with nothing set", image.Pt(640, 360), r.in.ScreenSize(image.Point{}))
	gametest.Equal(t, r.Game, "with a resolution", image.Pt(320, 180), r.in.ScreenSize(image.Pt(320, 180)))
	then, err := r.Snapshot()
	r.frame(1, input.Report{Screen: image.Pt(800, 600)})
	r.must(err, r.Restore(then))
	r.frame(1, input.Report{Screen: image.Pt(800, 600)})
	r.frame(1, input.Report{})
	gametest.Equal(t, r.Game, "in a window, after a restore", image.Pt(800, 600), r.in.ScreenSize(image.Point{}))
}

func TestBadRawInputFailsTheGame(t *testing.T) {
	for name, post := range map[string]func(*menu) error{
		"too much text": func(m *menu) error {
			return eventbus.Post(m.EventBus(), input.Typed{Text: strings.Repeat("a", input.MaxTyped+1)})
		},
		"text that is not UTF-8": func(m *menu) error { return eventbus.Post(m.EventBus(), input.Typed{Text: "\xff"}) },
		"a caret outside it":     func(m *menu) error { return eventbus.Post(m.EventBus(), input.Typed{Text: "a", Caret: 2}) },
		"a finger's wheel": func(m *menu) error {
			return eventbus.Post(m.EventBus(), input.InjectedTouch{Phase: input.PointerWheel})
		},
		"a negative screen":  func(m *menu) error { return eventbus.Post(m.EventBus(), input.Report{Screen: image.Pt(-1, 1)}) },
		"a stick too strong": func(m *menu) error { m.stick = 2; return nil },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMenu(t)
			m.must(post(m))
			if err := m.Step(1); !errors.Is(err, input.ErrInvalid) {
				t.Errorf("the tick returns %v", err)
			}
		})
	}
}

func TestHoldingWhatIsClaimedAllocatesNothing(t *testing.T) {
	r := newFixture(t)
	eventbus.Subscribe(r.EventBus(), func(input.Report) { r.in.RequestText(input.TextRequest{}) })
	eventbus.Subscribe(r.EventBus(), func(e input.RawDone) { _ = e.Hold("right", 1, 1) })
	r.frame(2, keys("W"))
	if n := testing.AllocsPerRun(60, func() { _ = r.Step(1) }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

func TestARawEventMadeByHandClaimsNothing(t *testing.T) {
	m := newMenu(t)
	m.frame(1, mouseAt(200, "MouseLeft"))
	eventbus.Publish(m.EventBus(), input.RawControl{Name: "confirm"})
	eventbus.Publish(m.EventBus(), input.RawPointer{})
	m.frame(1, mouseAt(200, "MouseLeft"))
	m.expectLog(&m.raw, "move0@200 down0@200 +MouseLeft +confirm down0@0")
	m.expectLog(&m.events, "+fire")
}
