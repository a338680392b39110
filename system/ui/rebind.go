package ui

import (
	"cmp"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// Rebind describes a row that shows an action's controls on the device in use, and lets the player choose another.
//
// Once it is clicked, it waits for a key, a button, a stick or the wheel. That replaces the action's controls of the
// same kind, as input.Bindings.Rebind does, and the row emits [Changed] with the control's name as its Text.
// If another action has the control, the row says so, emits [Taken] and waits on.
//
// Escape, PadStart, a touch, a click elsewhere or five seconds cancel the wait. A row for "pause" binds the first two instead.
//
// The action must be bound, or in an axis, by the row's first tick. Otherwise the game fails with [ErrInvalid].
func Rebind(caption, action string) Element {
	return Of(Widget{Kind: KindRebind, Text: caption, Entry: Entry{Action: action}})
}

// Taken is emitted when a rebinding row refuses a control, because another action has it.
type Taken struct {
	Widget  entity.ID
	Control input.Control
	Action  string // that has it
}

// rebindSeconds is how long a row waits for a control.
const rebindSeconds = 5

type rebind struct{ control }

func (rebind) measure(n *node, width float32) flex.Size {
	return measureCaptioned(n, width, n.ems(entryEms))
}

func (rebind) click(n *node, _ *mgl32.Vec2) {
	n.play(n.theme().ClickSound)
	n.activate()
}

// waitLeft returns the share of the wait that remains.
func waitLeft(n *node, a *activeWidget) float32 {
	return 1 - float32(a.Ticks)/float32(rebindSeconds*n.tree.c.TickRate())
}

func (rebind) activeTick(n *node, a *activeWidget) {
	if waitLeft(n, a) <= 0 {
		n.router().deactivate()
	}
}

// activePointer leaves a click on the row and a turn of the wheel unclaimed, so that they go on to arrive as controls.
func (rebind) activePointer(n *node, _ *activeWidget, e input.RawPointer, over bool) bool {
	if e.Phase == input.PointerDown && (e.Pointer.Touch || !over) {
		e.Claim()
		n.router().deactivate()
	}
	return e.Phase != input.PointerUp && e.Phase != input.PointerCancel
}

func (rebind) activeControl(n *node, a *activeWidget, e input.RawControl) bool {
	if e.Phase == input.ControlDown {
		e.Claim()
		tryBinding(n, a, input.Control(e.Name))
	}
	return true
}

// tryBinding gives a waiting row the control that the player has pressed.
func tryBinding(n *node, a *activeWidget, control input.Control) {
	w := &n.widget
	if !control.Valid() || (control == "Escape" || control == "PadStart") && w.Action != "pause" { // an injected action is not a valid control
		n.router().deactivate()
		return
	}
	in := n.tree.sources.input
	bindings := in.Bindings()
	if taken := cmp.Or(bindings.TakenBy(w.Action, w.Player, control), reservedFor(control, w.Action)); taken != "" {
		a.Taken, a.Ticks = taken, 0
		system.Emit(n.tree.c, Taken{n.id, control, taken})
		return
	}
	bindings.Rebind(w.Action, w.Player, control)
	n.fail(in.SetBindings(bindings))
	n.router().deactivate()
	n.play(n.theme().ClickSound)
	system.Emit(n.tree.c, Changed{Widget: n.id, Text: string(control)})
}

// reservedFor returns the direction for which menus keep a control, if the action is one that menus need too, and otherwise "".
// Such a control navigates whatever it is bound to, so it could not also confirm or cancel.
func reservedFor(control input.Control, action string) string {
	if action != "confirm" && action != "cancel" {
		return ""
	}
	_, reserved := fixedDirection(string(control))
	return reserved
}

func (rebind) deactivated(*node, *activeWidget) {}

func (rebind) drawShapes(p *painter, n *node) {
	p.control(n)
	t := n.theme()
	outer, inner := entryBoxes(n)
	p.rounded(outer, half(t.Radius), t.Track)
	if a := n.active(); a != nil {
		p.rounded(boxAt(inner.left, inner.bottom-outlineWidth, float32(waitLeft(n, a)*inner.width()), outlineWidth), 0, t.Accent)
	}
}

func (rebind) drawText(p *painter, n *node) {
	p.captionBeside(n, n.ems(entryEms))
	_, inner := entryBoxes(n)
	t, text := n.theme(), n.text("")
	switch a := n.active(); {
	case a == nil:
		text.Value = listControls(n, inner.width())
	case a.Taken == "":
		text.Value, text.Color = t.PressControl, t.Accent
	default:
		text.Value, text.Color = t.UsedBy+" "+captionOfAction(n.tree, a.Taken), t.Accent
	}
	p.fittedText(n, inner, text)
}

// listControls returns the labels of as many of a row's controls as fit in a width, and at least one.
// They are the gamepad's if the player is on one, and otherwise those of the keyboard and the mouse.
func listControls(n *node, width float32) string {
	in := n.tree.sources.input
	var labels []string
	for _, b := range in.Bindings().Actions {
		device := b.Control.Device()
		if b.Action != n.widget.Action || b.Player != n.widget.Player || device == input.DeviceTouch ||
			device == input.DeviceGamepad != (in.LastDevice == input.DeviceGamepad) {
			continue
		}
		if more := append(labels, b.Control.Label()); len(more) == 1 || n.measureText(n.text(strings.Join(more, ", "))).Width <= width { //nolint:gocritic // it is assigned if it fits
			labels = more
		}
	}
	return cmp.Or(strings.Join(labels, ", "), "-")
}

// captionOfAction returns the caption of the row that rebinds an action, which is the name that the player knows, or else the action's own name.
func captionOfAction(t *tree, action string) string {
	for _, n := range t.all {
		if n.widget.Kind == KindRebind && n.widget.Action == action {
			return cmp.Or(n.widget.Text, action)
		}
	}
	return action
}
