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
	for _, d := range &directions {
		if e.Name == d.key || e.Name == d.pad || e.Name == d.stick {
			return moveCommand, d.direction
		}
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
	if r := s.cancellable(); command == cancelCommand && r != nil && pressed {
		e.Claim()
		r.cancel(focus)
	}
	if command == noCommand || command == cancelCommand || focus == nil || !focus.usable() {
		return
	}
	switch e.Claim(); {
	case command == tabCommand:
		s.moveFocus(s.next(focus, e.Down("ShiftLeft") || e.Down("ShiftRight")))
	case command == moveCommand && !focus.kind.step(focus, d):
		s.moveFocus(s.neighbour(focus, d))
	case command == confirmCommand && pressed:
		focus.reveal(focus.box)
		focus.kind.click(focus, nil)
	}
}

func (r *root) cancel(focus *node) {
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

// neighbour returns the nearest widget in a direction, or from the last one the furthest in the opposite direction.
// It stays within a scrolling ancestor for as long as it can: it scrolls that to its end, and returns nil meanwhile.
func (s scope) neighbour(from *node, d direction) *node {
	start := from.box
	for area := from.scroller(); area != nil; area = area.parent.scroller() {
		if to := s.nearest(from, start, d, area); to != nil || area.scrollBy(float64(d.y*area.ems(scrollStepEms))) {
			return to
		}
		start = start.nearest(area.box)
	}
	if to := s.nearest(from, start, d, nil); to != nil {
		return to
	}
	return s.furthest(from, direction{-d.x, -d.y})
}

// furthest returns the widget that is furthest from another in a direction, or nil if none lies that way.
// Those that are scrolled out of sight count as being at the edge of what shows, and how far out they are only breaks ties.
func (s scope) furthest(from *node, d direction) (best *node) {
	var bestCost float32
	for n := range s.focusables {
		along, across := distance(from.box.nearest(from.clip), n.box.nearest(n.clip), d)
		unclipped, _ := distance(from.box, n.box, d)
		if cost := across - along - float32(unclipped/1024); n != from && along >= 0 && (best == nil || cost < bestCost) {
			best, bestCost = n, cost
		}
	}
	return best
}

// nearest returns the widget that is closest to a box in a direction, among those inside an area, or among all if that is nil.
// One that is scrolled out of sight further in counts as being at the edge of what shows, so that those in view are preferred.
func (s scope) nearest(from *node, start box, d direction, area *node) (best *node) {
	var bestCost float32
	for n := range s.focusables {
		if n == from || area != nil && !n.within(area) {
			continue
		}
		target, penalty := n.box, float32(0)
		if inner := n.parent.scroller(); inner != area && inner != nil {
			if from.within(inner) { // it has been searched already
				continue
			}
			target = target.nearest(inner.box)
			penalty = abs(target.top - n.box.top)
		}
		along, across := distance(start, target, d)
		if cost := along + across + penalty; along >= 0 && (best == nil || cost < bestCost) {
			best, bestCost = n, cost
		}
	}
	return best
}

// distance returns the space between two boxes in a direction, which is negative unless the second lies beyond the first,
// and a cost for being out of line. That is high if the boxes do not overlap across the direction, and otherwise only breaks ties.
func distance(from, to box, d direction) (along, across float32) {
	if d.y == 0 { // transpose
		from, to, d = box{from.top, from.left, from.bottom, from.right}, box{to.top, to.left, to.bottom, to.right}, direction{y: d.x}
	}
	if along = to.top - from.bottom; d.y < 0 {
		along = from.top - to.bottom
	}
	const touching = 0.5 // neighbours with no gap may overlap by rounding
	apart := max(to.left-from.right, from.left-to.right, 0)
	return along + touching, float32(4*apart) + float32(abs(to.centre()[0]-from.centre()[0])/1024)
}

func abs(x float32) float32 { return max(x, -x) }
