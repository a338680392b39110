package input_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

func TestAxesFollowKeysAndSticks(t *testing.T) {
	const diagonal = math.Sqrt2 / 2
	for name, c := range map[string]struct {
		held   []input.Level
		player int
		want   mgl32.Vec2
	}{
		"a key":                        {keys("A").Held, 1, mgl32.Vec2{-1, 0}},
		"opposite keys cancel":         {keys("A", "D", "W").Held, 1, mgl32.Vec2{0, 1}},
		"diagonals are no faster":      {keys("D", "S").Held, 1, mgl32.Vec2{diagonal, -diagonal}},
		"drift is rest":                {[]input.Level{pad(1, "PadLeftStickRight", 0.19)}, 1, mgl32.Vec2{}},
		"the rest is stretched":        {[]input.Level{pad(1, "PadLeftStickRight", 0.6)}, 1, mgl32.Vec2{0.5, 0}},
		"the zone is round":            {[]input.Level{pad(1, "PadLeftStickRight", 0.168), pad(1, "PadLeftStickUp", 0.576)}, 1, mgl32.Vec2{0.14, 0.48}},
		"sticks do not mix":            {[]input.Level{pad(1, "PadLeftStickUp", 0.1), pad(1, "PadRightStickLeft", 1), pad(2, "PadLeftStickLeft", 1)}, 1, mgl32.Vec2{}},
		"pad 2 is player 2's":          {[]input.Level{pad(2, "PadLeft", 1), pad(1, "PadUp", 1)}, 2, mgl32.Vec2{-1, 0}},
		"the strongest control counts": {append(keys("D").Held, pad(1, "PadLeftStickRight", 0.6)), 1, mgl32.Vec2{1, 0}},
	} {
		r := newFixture(t)
		id := r.spawn(c.player)
		r.frame(2, input.Report{Held: c.held})
		if got := r.controller(id).Vector("x", "y"); got.Sub(c.want).Len() > 1e-6 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestATremblingStickPressesOnce(t *testing.T) {
	r := newFixture(t)
	var controls []string
	eventbus.Subscribe(r.EventBus(), func(e input.ControlPressed) { controls = append(controls, fmt.Sprint(e.Control, e.Pad)) })
	for _, v := range []float32{0.59, 0.61, 0.59, 0.61, 0.55, 0.51, 0.53} {
		r.frame(1, input.Report{Held: []input.Level{pad(1, "PadLeftStickUp", v)}})
	}
	r.expectLog(&r.events, "+up -up")
	r.expectLog(&controls, "PadLeftStickUp1")
}

func TestTouchesMoveTheCursorAndPress(t *testing.T) {
	r := newFixture(t)
	var at mgl32.Vec2
	eventbus.Subscribe(r.EventBus(), func(e input.Pressed) { at = e.Cursor })
	first, second := input.Touch{ID: 4, Position: mgl32.Vec2{10, 20}}, input.Touch{ID: 2, Position: mgl32.Vec2{30, 40}}
	r.frame(0, input.Report{Touches: []input.Touch{first}})
	r.frame(1, input.Report{Touches: []input.Touch{second}})
	if at != first.Position || len(r.in.Touches) != 1 || r.in.Touches[0] != second {
		t.Errorf("pressed at %v, with touches %v", at, r.in.Touches)
	}
	if r.frame(1, input.Report{}); r.in.Cursor != second.Position {
		t.Errorf("after the touch, the cursor is at %v", r.in.Cursor)
	}
	r.expectLog(&r.events, "+fire -fire")
}

func TestEachTurnOfTheWheelIsATap(t *testing.T) {
	r := newFixture(t)
	r.must(r.in.Bind("in", "WheelUp"), r.in.Bind("out", "WheelDown"))
	r.frame(0, input.Report{Wheel: mgl32.Vec2{0, 2}})
	r.frame(1, input.Report{Wheel: mgl32.Vec2{0, -0.5}})
	r.expectLog(&r.events, "+in -in +out -out")
	turned := r.in.Wheel
	if r.frame(1, input.Report{}); turned != (mgl32.Vec2{0, 1.5}) || r.in.Wheel != (mgl32.Vec2{}) {
		t.Errorf("the wheel turned %v and then %v", turned, r.in.Wheel)
	}
}

func TestRebindingAHeldKeyMovesItToItsNewAction(t *testing.T) {
	r := newFixture(t)
	r.frame(1, keys("Space"))
	r.must(r.in.Bind("jump", "Z"), r.in.Bind("dash", "Space"))
	r.frame(1, keys("Space"))
	r.expectLog(&r.events, "+jump -jump +dash")
	if other := newFixture(t); len(other.in.Bindings().Actions) != len(r.in.Bindings().Actions) || other.in.Inject(other.EventBus(), input.Injected{Name: "dash"}) == nil {
		t.Error("another game's bindings changed")
	}
}

func TestBindingsChooseThePlayerAndThePad(t *testing.T) {
	r := newFixture(t)
	r.must(eventbus.Post(r.EventBus(), input.Bindings{Actions: []input.Binding{
		{Action: "a", Control: "Q", Player: 2}, {Action: "b", Control: "PadSouth", Player: 1}, {Action: "c", Control: "PadSouth", Pad: 2},
	}}))
	r.frame(1, input.Report{Held: append(keys("Q").Held, pad(3, "PadSouth", 1))})
	var down []string
	for player := range input.MaxPlayers + 2 {
		for _, action := range []string{"a", "b", "c"} {
			if r.in.Player(player).Down(action) {
				down = append(down, fmt.Sprint(action, player))
			}
		}
	}
	r.expectLog(&down, "b1 a2")
}

func TestInjectedInputAddsToTheDevices(t *testing.T) {
	r := newFixture(t)
	inject := func(name string, v float32) { r.must(r.in.Inject(r.EventBus(), input.Injected{Name: name, Value: v})) }
	inject("jump", 1)
	inject("D", 1)
	r.frame(1, keys("Space"))
	r.must(r.in.Bind("jump"))
	r.frame(1, keys())
	r.expectLog(&r.events, "+jump +right")
	inject("jump", 0)
	inject("D", 0)
	r.frame(1, keys())
	r.expectLog(&r.events, "-jump -right")
}

func TestAnActionPastTheLimitWaitsForRoom(t *testing.T) {
	r := newFixture(t)
	for i := range input.MaxActive {
		r.must(r.in.Bind(fmt.Sprint("a", i), "Q"))
	}
	r.frame(1, keys("Q"))
	r.events = nil
	r.frame(2, keys("Q", "Space"))
	r.expectLog(&r.events, "")
	r.frame(2, keys("Space"))
	if n := len(r.events); n != input.MaxActive+1 || r.events[n-1] != "+jump" {
		t.Errorf("heard %v", r.events)
	}
}

func TestBadInputIsRefusedAndChangesNothing(t *testing.T) {
	r := newFixture(t)
	nan, before := float32(math.NaN()), r.Hash()
	send := func(levels ...input.Level) error { return r.feed.Send(input.Report{Held: levels}) }
	nothing := func(*system.Context) error { return nil }
	for _, c := range []struct {
		err, kind error
		says      string
	}{
		{r.in.Bind("jump", "space"), input.ErrUnknown, `did you mean "Space"`},
		{r.in.Bind("", "Space"), input.ErrInvalid, "empty"},
		{r.in.Bind("x", "Space"), input.ErrInvalid, `"x"`},
		{r.in.Bind("Tab", "Space"), input.ErrInvalid, `"Tab"`},
		{r.in.BindAxis("jump", "left", "right"), input.ErrInvalid, `"jump"`},
		{r.in.BindAxis("z", "x", "y"), input.ErrInvalid, `axis "z"`},
		{r.in.SetBindings(input.Bindings{DeadZone: 1}), input.ErrInvalid, "dead zone"},
		{r.in.SetBindings(input.Bindings{Actions: make([]input.Binding, input.MaxBindings+1)}), input.ErrInvalid, "1024"},
		{r.in.Inject(r.EventBus(), input.Injected{Name: "jmup", Value: 1}), input.ErrUnknown, `"jmup" (did you mean "jump"?)`},
		{r.in.Inject(r.EventBus(), input.Injected{Name: "jump", Player: 9}), input.ErrInvalid, "player is 9"},
		{r.in.Inject(r.EventBus(), input.Injected{Name: "jump", Value: nan}), input.ErrInvalid, "NaN"},
		{send(pad(0, "PadUp", 1)), input.ErrInvalid, "pad is 0"},
		{send(pad(1, "PadUp", -1)), input.ErrInvalid, "value is -1"},
		{send(pad(0, "Hyper", 1)), input.ErrUnknown, "Hyper"},
		{send(make([]input.Level, input.MaxHeld+1)...), input.ErrInvalid, "512"},
		{r.feed.Send(input.Report{Cursor: mgl32.Vec2{nan}}), input.ErrInvalid, "finite"},
		{r.AddSystem("play", input.OnPress("jmup", nothing)), input.ErrUnknown, "jmup"},
		{r.AddSystem("play", input.OnPress("jump", nil)), input.ErrInvalid, "nil"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.says) {
			t.Errorf("got %v, want %v about %s", c.err, c.kind, c.says)
		}
	}
	if r.Hash() != before {
		t.Error("the state changed")
	}
	if r.must(eventbus.Post(r.EventBus(), keys("Hyper"))); !errors.Is(r.Step(1), input.ErrUnknown) {
		t.Errorf("a bad report that was posted gave %v", r.Err())
	}
}
