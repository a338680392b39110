package ui

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// The events of widgets are emitted in the widget's scene as a tick begins, before any phase.
// Each starts with its target, so system.OnEntity and system.OnBubbling can hear it.

// Clicked is emitted when the player activates a button, or a row of a virtual list, with any device.
type Clicked struct {
	Widget entity.ID
	Row    int // of a virtual list
}

// Changed is emitted when the player changes a widget's Value, which is already set. Code that writes the Value emits nothing.
type Changed struct {
	Widget entity.ID
	Value  float32
	Text   string // the option or row that is now selected, a text field's Content, or the control that was bound
}

// On reports whether a toggle is now on.
func (e Changed) On() bool { return e.Value != 0 }

// Index returns the option or row that is now selected.
func (e Changed) Index() int { return int(e.Value) }

// Cancelled is emitted when the player goes back from a root that is [Flags.Cancellable].
// Its target is the focused widget if that is inside the root, and otherwise the root.
type Cancelled struct{ Widget entity.ID }

// Answered is emitted when the player answers a question from [Ask], just before its dialog is removed. Cancelling answers no.
type Answered struct {
	Dialog entity.ID
	Yes    bool
}

// SetValue is the posted event with which tests and scripts set a widget as the player would: within its
// range, and with a [Changed]. It does nothing to a widget that has no value, is hidden or is disabled.
type SetValue struct {
	Widget entity.ID
	Value  float32
}

// ScrollTo is the posted event with which tests and scripts scroll a widget into view, as the player would.
type ScrollTo struct{ Widget entity.ID }

// Handler is what an [Element] calls when something happens. The context is that of the widget's scene, and an error fails the game.
type Handler = func(*system.Context) error

// PopScene is a [Handler] that pops the scene that was pushed last.
func PopScene(c *system.Context) error { return scene.StageOf(c).PopScene() }

// PushScene returns a [Handler] that pushes a scene.
func PushScene(id string) Handler {
	return func(c *system.Context) error { return scene.StageOf(c).PushScene(id) }
}

// SwitchScene returns a [Handler] that switches the widget's scene for another.
func SwitchScene(to string) Handler {
	return func(c *system.Context) error { return scene.StageOf(c).SwitchScene(c.Scene(), to) }
}
