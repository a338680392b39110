package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/textedit"
)

// edit is the state of the text field that is being edited. Its fields are exported so that saved games include them.
type edit struct {
	textedit.Editor
	Content  string  // the widget's Content when the editor last agreed with it
	Origin   float32 // where the text starts, from the left of its box; it moves to keep the caret in view
	Shift    bool    // a Shift key is down, so a click extends the selection
	Spelling bool    // the player picks characters from the alphabet with a gamepad
}

// fieldEditor applies the player's input to the text field that is being edited.
type fieldEditor struct {
	*edit
	n      *node
	active *activeWidget
}

// editorOf returns the editor of a text field. If code has changed the widget's Content, the editor takes that over first.
func editorOf(n *node, a *activeWidget) fieldEditor {
	ed := fieldEditor{&a.Edit, n, a}
	if content := n.widget.Content; content != ed.Content {
		fromEnd := len(ed.Text) - ed.Caret // kept, so that a game can filter or capitalise what is typed
		ed.SetText(content)
		ed.MoveTo(len(ed.Text)-fromEnd, false)
		ed.Content = content
	}
	return ed
}

// finishEdit follows every change to the editor. It scrolls to the caret, restarts its blinking, and stores the text.
func (ed fieldEditor) finishEdit() {
	ed.Origin, ed.active.Ticks = viewOf(ed.n).origin, 0
	requestText(ed.n)
	ed.store()
}

// store writes the editor's text to the widget and emits Changed, if that differs.
func (ed fieldEditor) store() {
	if n := ed.n; ed.Text != ed.Content {
		ed.Content, n.edit().Content = ed.Text, ed.Text
		n.widget.Content = ed.Text // a click may go on to a drag before the tree's next update
		n.redraw()
		system.Emit(n.tree.c, Changed{Widget: n.id, Text: ed.Text})
	}
}

func (ed fieldEditor) submit() {
	n := ed.n
	if !n.router().mayAct() {
		return
	}
	n.router().deactivate()
	n.play(n.theme().ClickSound)
	system.Emit(n.tree.c, Submitted{n.id, n.widget.Content})
	if n.widget.Closes {
		n.root.close()
	}
}

func (ed fieldEditor) typed(e input.Typed) {
	ed.Spelling = false
	switch e.Kind {
	case input.TypedText:
		ed.Insert(e.Text, ed.n.widget.MaxChars)
	case input.TypedComposition:
		ed.Compose(e.Text, e.Caret)
	case input.TypedShortcut:
		if e.Text == "a" {
			ed.SelectAll()
		}
	case input.TypedDismissed:
		ed.n.router().deactivate()
		return
	}
	ed.finishEdit()
}

// control reports whether the field has taken a control. It takes every key.
func (ed fieldEditor) control(e input.RawControl) bool {
	ed.Shift = shiftDown(e)
	switch input.Control(e.Name).Device() {
	case input.DeviceKeyboard:
		if e.Phase != input.ControlUp && !ed.editingKey(e) && e.Phase == input.ControlDown {
			ed.leavingKey(e.Name)
		}
		return true
	case input.DeviceGamepad, input.DeviceNone: // an injected action has no device
		return e.Phase != input.ControlUp && ed.padControl(e)
	default:
		return false
	}
}

// editingKey reports whether a key moves the caret or deletes, and does that.
func (ed fieldEditor) editingKey(e input.RawControl) bool {
	unit, way := textedit.Character, textedit.Direction(e.Name == "Delete" || e.Name == "End")
	if e.Down("ControlLeft") || e.Down("ControlRight") || e.Down("AltLeft") || e.Down("AltRight") { // Alt is the Mac's key for this
		unit = textedit.Word
	} else if e.Down("MetaLeft") || e.Down("MetaRight") {
		unit = textedit.Line
	}
	switch e.Name {
	case "ArrowLeft", "ArrowRight":
		ed.Commit(ed.n.widget.MaxChars)
		ed.Move(unit, ed.towards(e.Name == "ArrowRight"), ed.Shift)
	case "Home", "End":
		ed.Commit(ed.n.widget.MaxChars)
		ed.Move(textedit.Line, way, ed.Shift)
	case "Backspace", "Delete":
		ed.Commit(ed.n.widget.MaxChars)
		ed.Delete(unit, way)
	default:
		return false
	}
	ed.Spelling = false
	ed.finishEdit()
	return true
}

// towards returns the direction of reading that goes to the right, or to the left.
func (ed fieldEditor) towards(right bool) textedit.Direction {
	return textedit.Direction(right != viewOf(ed.n).carets.RightToLeft(0))
}

// leavingKey ends the editing if a key is one that does.
func (ed fieldEditor) leavingKey(key string) {
	n, r, backwards := ed.n, ed.n.router(), ed.Shift
	switch key {
	case "Enter", "NumpadEnter":
		ed.submit()
	case "Escape":
		r.deactivate()
	case "Tab", "ArrowUp", "ArrowDown":
		r.deactivate()
		s := r.keyboardScope()
		switch {
		case s.focus() != n: // it is on a HUD, or a handler has moved the focus
		case key == "ArrowUp":
			s.moveFocus(s.neighbour(n, direction{y: -1}))
		case key == "ArrowDown":
			s.moveFocus(s.neighbour(n, direction{y: 1}))
		default:
			next := s.next(n, backwards)
			if s.moveFocus(next); next != n && next.widget.Kind == KindTextField {
				startEditing(next)
			}
		}
	}
}

// padControl reports whether a gamepad's control is one of those that spell a name, and applies it.
func (ed fieldEditor) padControl(e input.RawControl) bool {
	command, d := commandOf(e)
	if command == noCommand && e.Name != "PadWest" {
		return false
	}
	e.Claim()
	switch pressed := e.Phase == input.ControlDown; {
	case command == confirmCommand && pressed:
		ed.submit()
	case command == cancelCommand && pressed:
		ed.n.router().deactivate()
	case command == moveCommand || command == noCommand:
		ed.Commit(ed.n.widget.MaxChars)
		ed.spell(d)
		ed.Spelling = true
		ed.n.play(ed.n.theme().FocusSound)
		ed.finishEdit()
	}
	return true
}

// alphabet is the characters through which a gamepad's up and down cycle.
const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-_ "

// spell edits the text with a gamepad. Up and down cycle the character before the caret through the alphabet, left and
// right move the caret, right at the end appends a letter, and the zero direction deletes the character before the caret.
func (ed fieldEditor) spell(d direction) {
	limit := ed.n.widget.MaxChars
	ed.MoveTo(ed.Caret, false)
	ed.keepCaretAfterFirst()
	last, _ := utf8.DecodeLastRuneInString(ed.Text[:ed.Caret])
	switch way := ed.towards(d.x > 0); {
	case d == direction{}:
		ed.Delete(textedit.Character, textedit.Backward)
	case d.y != 0:
		next := 0
		if i := strings.IndexRune(alphabet, last); i >= 0 {
			next = (i - int(d.y) + len(alphabet)) % len(alphabet)
		}
		ed.Move(textedit.Character, textedit.Backward, true)
		ed.Insert(alphabet[next:next+1], limit)
	case way == textedit.Backward || ed.Caret < len(ed.Text):
		ed.Move(textedit.Character, way, false)
	case unicode.IsLower(last):
		ed.Insert("a", limit)
	default:
		ed.Insert("A", limit)
	}
	ed.keepCaretAfterFirst()
}

// keepCaretAfterFirst moves a caret that has no character before it, since a gamepad edits the character before the caret.
func (ed fieldEditor) keepCaretAfterFirst() {
	if ed.Caret == 0 {
		ed.Move(textedit.Character, textedit.Forward, false)
	}
}
