package ui

import (
	"slices"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// direction is a step on the screen. One of x and y is 1 or -1, and the other is 0.
type direction struct{ x, y float32 }

// directions lists the controls that always navigate, and the action that does too. So no rebinding leaves a menu unusable.
var directions = [...]struct {
	direction
	key, pad, stick, action string
}{
	{direction{0, -1}, "ArrowUp", "PadUp", "PadLeftStickUp", "up"},
	{direction{0, 1}, "ArrowDown", "PadDown", "PadLeftStickDown", "down"},
	{direction{-1, 0}, "ArrowLeft", "PadLeft", "PadLeftStickLeft", "left"},
	{direction{1, 0}, "ArrowRight", "PadRight", "PadLeftStickRight", "right"},
}

// fixedDirection returns the direction in which a control always navigates, whatever it
// is bound to, and the action of that direction. For any other control the action is "".
func fixedDirection(control string) (_ direction, action string) {
	for _, d := range &directions {
		if control == d.key || control == d.pad || control == d.stick {
			return d.direction, d.action
		}
	}
	return direction{}, ""
}

func shiftDown(e input.RawControl) bool { return e.Down("ShiftLeft") || e.Down("ShiftRight") }

// command is what a control does in a menu.
type command uint8

const (
	noCommand command = iota
	moveCommand
	tabCommand
	confirmCommand
	cancelCommand
)

// commandOf returns what a control does, and for moveCommand in which direction.
func commandOf(e input.RawControl) (command, direction) {
	switch e.Name {
	case "Tab":
		return tabCommand, direction{}
	case "Enter", "NumpadEnter", "Space":
		return confirmCommand, direction{}
	case "Escape":
		return cancelCommand, direction{}
	}
	if d, action := fixedDirection(e.Name); action != "" {
		return moveCommand, d
	}
	switch { // a game may swap a gamepad's two buttons through the actions
	case e.Is("confirm") || e.Name == "PadSouth" && !e.Is("cancel"):
		return confirmCommand, direction{}
	case e.Is("cancel") || e.Name == "PadEast":
		return cancelCommand, direction{}
	}
	for _, d := range &directions {
		if e.Is(d.action) {
			return moveCommand, d.direction
		}
	}
	return noCommand, direction{}
}

// control gives a key or a gamepad's control to a scope, which claims it if it has a use for it.
func (s scope) control(e input.RawControl) {
	focus := s.focus()
	if focus != nil && focus.usable() && focus.kind.capture(focus, e) {
		return
	}
	pressed := e.Phase == input.ControlDown
	if e.Phase == input.ControlUp || pressed && e.Claimed() || input.Control(e.Name).Device() == input.DeviceMouse {
		return
	}
	command, d := commandOf(e)
	if command == cancelCommand {
		if r := s.cancellable(); r != nil && pressed {
			e.Claim()
			r.cancel(focus)
		}
		return
	}
	if command == noCommand || focus == nil || !focus.usable() {
		return
	}
	e.Claim()
	switch {
	case command == tabCommand:
		s.moveFocus(s.next(focus, shiftDown(e)))
	case command == moveCommand && !focus.kind.step(focus, d):
		s.moveFocus(s.neighbour(focus, d))
	case command == confirmCommand && pressed:
		focus.reveal(focus.box)
		focus.click(nil)
	}
}

func (r *root) cancel(focus *node) {
	if !r.router().mayAct() {
		return
	}
	target := r.node
	if focus.within(r.node) {
		target = focus
	}
	system.Emit(r.tree.c, Cancelled{target.id})
	if r.widget.Closes {
		r.close()
	}
}

// close removes the root, unless a handler has.
func (r *root) close() {
	if r.tree.world.Alive(r.id) {
		r.fail(r.tree.c.RemoveEntity(r.id))
	}
}

// moveFocus moves the focus for the player. A nil widget leaves it where it is.
func (s scope) moveFocus(to *node) {
	if to != nil && s.setFocus(to) {
		to.reveal(to.box)
		to.play(to.theme().FocusSound)
	}
}

// next returns the widget after another in Tab order, or before it. The order wraps round.
func (s scope) next(from *node, backwards bool) *node {
	order := slices.Collect(s.focusables)
	i := slices.Index(order, from) + 1
	if backwards {
		i += len(order) - 2
	}
	return order[i%len(order)]
}
