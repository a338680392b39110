package input_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/system/input"
)

func TestRebindingReplacesOnlyControlsOfTheSameKind(t *testing.T) {
	for _, c := range []struct {
		action  string
		control input.Control
		want    string
	}{
		{"jump", "J", "J PadSouth"},
		{"jump", "PadNorth", "Space PadNorth"},
		{"jump", "MouseRight", "Space PadSouth MouseRight"},
		{"left", "Q", "Q PadLeft PadLeftStickLeft"},
		{"left", "PadLeftShoulder", "ArrowLeft A PadLeftShoulder PadLeftStickLeft"},
	} {
		b := new(input.State).Bindings()
		b.Rebind(c.action, 0, c.control)
		var got []string
		for _, o := range b.Actions {
			if o.Action == c.action {
				got = append(got, string(o.Control))
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("given %s, %s has %v, want %s", c.control, c.action, got, c.want)
		}
	}
}

func TestAControlIsTakenByAnActionThatIsUsedAtTheSameTime(t *testing.T) {
	b := new(input.State).Bindings()
	for _, c := range []struct {
		action  string
		player  int
		control input.Control
		want    string
	}{
		{"jump", 0, "X", "fire"}, {"jump", 0, "Space", ""}, {"jump", 2, "Space", "jump"}, {"jump", 0, "Enter", ""}, {"fire", 0, "PadSouth", "jump"},
		{"confirm", 0, "Space", ""}, {"confirm", 0, "Backspace", "cancel"}, {"confirm", 0, "S", "down"}, {"down", 0, "Enter", "confirm"},
	} {
		if got := b.TakenBy(c.action, c.player, c.control); got != c.want {
			t.Errorf("for %s, %s is taken by %q, want %q", c.action, c.control, got, c.want)
		}
	}
}

func TestEveryControlHasALabelOfItsOwn(t *testing.T) {
	controls := map[string]input.Control{}
	for _, c := range input.Controls() {
		if other, used := controls[c.Label()]; used || c.Label() == "" {
			t.Errorf("%s and %s are both %q", c, other, c.Label())
		}
		controls[c.Label()] = c
	}
	for label, want := range map[string]input.Control{"7": "Digit7", "Num 7": "Numpad7", "F12": "F12", "Page Up": "PageUp", "Left Stick Up": "PadLeftStickUp"} {
		if controls[label] != want {
			t.Errorf("%s is labelled %q, want %q", want, want.Label(), label)
		}
	}
}

func TestRebindingKeepsABindingForEachGamepad(t *testing.T) {
	jump := func(control input.Control, pad int) input.Binding {
		return input.Binding{Action: "jump", Control: control, Player: 1, Pad: pad}
	}
	b := input.Bindings{Actions: []input.Binding{jump("PadSouth", 1), jump("PadEast", 1), jump("PadSouth", 2)}}
	b.Rebind("jump", 1, "PadNorth")
	if want := []input.Binding{jump("PadNorth", 1), jump("PadNorth", 2)}; !slices.Equal(b.Actions, want) {
		t.Errorf("the bindings are %v, want %v", b.Actions, want)
	}
}
