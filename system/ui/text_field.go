package ui

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/flex"
)

// TextField describes a field for one line of text, with a caption that may be empty. A plain string is only its first
// [Entry.Content]. A pointer or a function is bound as for a [Number]. Each edit emits [Changed], with the content as its Text.
//
// A click, a tap or the confirming key starts the editing, during which no key reaches the game. So does gaining the
// focus by Tab from another field or, unless the player is on a gamepad, by [Element.Autofocus].
// Enter submits the text. Escape, Tab, the up and down arrows and a click elsewhere leave it as it stands.
//
// On a gamepad, up and down cycle the letter before the caret, left and right move, right adds a letter at
// the end, and PadWest deletes one. The confirming button submits, and the cancelling one leaves.
func TextField[S String](caption string, content S) Element {
	e, s := Of(Widget{Kind: KindTextField, Text: caption}), sourceOf[string](content)
	e.store = storeInto(s, func(change Changed) string { return change.Text })
	return bindSource(e, s, func(w *Widget, content string) { w.Content = content })
}

// Submitted is emitted when the player ends the editing of a text field with Enter, or with a gamepad's confirming button.
type Submitted struct {
	Widget entity.ID
	Text   string
}

// Placeholder sets [Entry.Placeholder].
func (e Element) Placeholder(text string) Element {
	return e.Set(func(w *Widget) { w.Placeholder = text })
}

// MaxChars sets [Entry.MaxChars].
func (e Element) MaxChars(count int) Element { return e.Set(func(w *Widget) { w.MaxChars = count }) }

// OnSubmit calls a function when the text field, or one among the widget's descendants, is [Submitted].
func (e Element) OnSubmit(h func(c *system.Context, text string) error) Element {
	e.onSubmit = h
	return e
}

type textField struct{ control }

func (textField) measure(n *node, width float32) flex.Size {
	return measureCaptioned(n, width, n.ems(entryEms))
}

// grab starts the editing at the press, since iOS shows its keyboard only if that has been asked for by the time the finger lifts.
// It leaves a press on the caption alone, so that a finger can scroll the menu.
func (textField) grab(n *node, at mgl32.Vec2) bool {
	if outer, _ := entryBoxes(n); at[0] < outer.left && n.widget.Text != "" {
		return false
	}
	before := viewOf(n)
	ed := editorOf(n, n.activate())
	ed.Commit(n.widget.MaxChars)
	ed.MoveTo(before.offsetAt(at), ed.Shift)
	ed.Origin, ed.Spelling = before.origin, false
	ed.finishEdit()
	return true
}

func (textField) drag(n *node, at mgl32.Vec2) {
	if a := n.active(); a != nil && a.Edit.Composition == "" {
		ed := editorOf(n, a)
		ed.MoveTo(viewOf(n).offsetAt(at), true)
		ed.finishEdit()
	}
}

func (textField) click(n *node, _ *mgl32.Vec2) {
	n.play(n.theme().ClickSound)
	startEditing(n)
}

func startEditing(n *node) {
	ed := editorOf(n, n.activate())
	ed.Spelling = n.tree.sources.input.LastDevice == input.DeviceGamepad
	ed.finishEdit()
}

func (textField) activeTick(n *node, a *activeWidget) {
	editorOf(n, a) // which follows a change that code has made to the content
	requestText(n)
}

func (textField) activeControl(n *node, a *activeWidget, e input.RawControl) bool {
	return editorOf(n, a).control(e)
}

func (textField) activePointer(n *node, _ *activeWidget, e input.RawPointer, over bool) bool {
	if e.Phase == input.PointerDown && !over {
		n.router().deactivate()
	}
	return false
}

func (textField) deactivated(n *node, a *activeWidget) {
	n.tree.sources.input.EndText()
	ed := editorOf(n, a)
	ed.Commit(n.widget.MaxChars)
	ed.store()
}

// autofocusedField is the resource that holds the text field whose editing Autofocus has started, for as long as its menu has the keyboard.
type autofocusedField struct{ ID entity.ID }

// editAutofocusedField starts the editing of a focused field with Autofocus, once each time that its menu opens.
func (r *router) editAutofocusedField(started *autofocusedField) {
	r.updateInTick()
	s := r.keyboardScope()
	if n := r.node(started.ID); n == nil || n.hidden || !s.has(n.root) {
		started.ID = 0
	}
	if n := s.focus(); n != nil && n.id != started.ID && n.widget.Kind == KindTextField && n.widget.Autofocus && n.usable() {
		if started.ID = n.id; r.active.ID == 0 && n.tree.sources.input.LastDevice != input.DeviceGamepad {
			startEditing(n)
		}
	}
}
