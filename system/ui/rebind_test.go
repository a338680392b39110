package ui_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
)

// controlsMenu starts a menu with a row for each action, which logs the controls that are bound or taken.
func (r *rig) controlsMenu(actions ...string) *rig {
	panel := ui.Panel().OnCancel(r.note("back")).OnChange(func(_ *system.Context, e ui.Changed) error {
		r.log = append(r.log, "bound "+e.Text)
		return nil
	})
	for _, action := range actions {
		panel = panel.With(ui.Rebind(action, action))
	}
	eventbus.Subscribe(r.EventBus(), func(e ui.Taken) { r.log = append(r.log, string(e.Control)+" is taken by "+e.Action) })
	return r.start(ui.Menu(panel.With(r.button("OK"))))
}

func (r *rig) boundTo(action, want string) {
	r.t.Helper()
	var controls []string
	for _, b := range input.Of(r.World()).Bindings().Actions {
		if b.Action == action {
			controls = append(controls, string(b.Control))
		}
	}
	gametest.Equal(r.t, r.Game, "the controls of "+action, want, strings.Join(controls, " "))
}

func TestRebindingJump(t *testing.T) {
	for name, c := range map[string]struct {
		input, want string
		happened    []string
	}{
		"a key leaves the gamepad's button": {"Enter J", "J PadSouth", []string{"bound J"}},
		"and the reverse":                   {"PadSouth PadNorth", "Space PadNorth", []string{"bound PadNorth"}},
		"a mouse button":                    {"Enter MouseRight", "Space PadSouth MouseRight", []string{"bound MouseRight"}},
		"the key that opened the row":       {"Enter Enter J", "Enter PadSouth", []string{"bound Enter"}},
		"a key that is taken is reported":   {"Enter X ArrowDown K", "K PadSouth", []string{"X is taken by fire", "ArrowDown is taken by down", "bound K"}},
		"Escape cancels, and only the wait": {"Enter Escape J", "Space PadSouth", nil},
		"so does a gamepad":                 {"PadSouth PadStart PadNorth", "Space PadSouth", nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t).controlsMenu("jump")
			r.enter(c.input)
			r.boundTo("jump", c.want)
			r.focusIs("jump")
			r.happened(c.happened...)
		})
	}
}

func TestAPointerElsewhereCancelsARebinding(t *testing.T) {
	eachPointer(t, func(r *rig, stroke func(...mgl32.Vec2)) {
		r.controlsMenu("jump")
		for _, elsewhere := range []mgl32.Vec2{r.at("OK", 0.5), {1, 1}} {
			stroke(r.at("jump", 0.5))
			stroke(elsewhere)
			r.enter("J")
		}
		r.happened()
	})
}

func TestTheMouseCanBeBound(t *testing.T) {
	r := newRig(t).controlsMenu("fire")
	r.click("fire")
	must.OK(t, eventbus.Post(r.EventBus(), input.Report{Wheel: mgl32.Vec2{0, 1}}))
	r.step(1)
	r.boundTo("fire", "X WheelUp Touch PadWest")
	r.click("fire")
	r.click("fire")
	r.enter("J")
	r.happened("bound WheelUp", "bound MouseLeft")
}

func TestARebindingTimesOut(t *testing.T) {
	r := newRig(t).controlsMenu("jump")
	gametest.Hold(t, r.Game, "Enter", 290)
	r.enter("J Enter")
	r.step(300)
	r.enter("K")
	r.happened("bound J")
}

func TestPauseCanHaveEscapeBack(t *testing.T) {
	r := newRig(t).controlsMenu("pause")
	r.enter("Enter P Enter Escape")
	r.happened("bound P", "bound Escape")
}

func TestARowShowsBindingsThatCodeChanges(t *testing.T) {
	r := newRig(t).controlsMenu("jump")
	before := r.screenshot()
	must.OK(t, input.Of(r.World()).Bind("jump", "J"))
	if bytes.Equal(before.Pix, r.screenshot().Pix) {
		t.Error("the picture is the same")
	}
}

func TestNoRebindingLocksAGamepadOut(t *testing.T) {
	actions := []string{"confirm", "cancel", "up", "pause"}
	buttons := []string{"PadSouth", "PadEast", "PadNorth", "PadUp", "PadLeftShoulder", "PadStart"}
	random, r := rand.New(rand.NewPCG(5, 6)), newRig(t).controlsMenu(actions...)
	padButton := func(action string) (name string) {
		for _, b := range input.Of(r.World()).Bindings().Actions {
			if b.Action == action && b.Control.Device() == input.DeviceGamepad {
				name = string(b.Control)
			}
		}
		return name
	}
	for range 300 {
		r.click(actions[random.IntN(len(actions))])
		r.enter(buttons[random.IntN(len(buttons))])
		pointers["touch"](r, r.at("OK", 0.5)) // which cancels if the button was taken
		gametest.MoveCursor(t, r.Game, r.at("pause", 0.5)[0], r.at("pause", 0.5)[1])
		r.log = nil
		r.enter("PadDown " + padButton("confirm") + " " + padButton("cancel"))
		r.happened("OK", "back")
	}
}
