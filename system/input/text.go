package input

import (
	"fmt"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"
)

// MaxTyped limits the bytes of text in one [Typed] event. A window splits longer text over several.
const MaxTyped = 4096

// Typed is the posted event for text that the player types, in any keyboard layout or through an input method.
// A window posts it only during a [State.RequestText]. Tests may post it at any time. A bad one fails the game.
//
// Backspace, the arrows and Enter are not text: they arrive as [RawControl] events, in order with these.
type Typed struct {
	// Text is valid UTF-8. It may hold control characters.
	Text string
	Kind TypedKind
	// Caret is, for TypedComposition, the input method's caret as an offset in the bytes of Text.
	Caret int
}

// TypedKind says what a [Typed] event's text is.
type TypedKind uint8

const (
	// TypedText is text to insert. It takes the place of any composition.
	TypedText TypedKind = iota
	// TypedComposition is the whole of the text that an input method is still composing. Empty text ends the composition.
	TypedComposition
	// TypedShortcut is a key that was pressed with Ctrl, or Command on a Mac. The text is the key's character in the player's layout, in lower case.
	TypedShortcut
	// TypedDismissed has no text. It says that the player has put away the on-screen keyboard, so the request should end.
	TypedDismissed
)

// Validate returns the [ErrInvalid] with which the event would fail a game, or nil.
func (e Typed) Validate() error {
	switch {
	case len(e.Text) > MaxTyped:
		return fmt.Errorf("%w: %d bytes of text were typed at once, and the limit is %d", ErrInvalid, len(e.Text), MaxTyped)
	case !utf8.ValidString(e.Text):
		return fmt.Errorf("%w: the typed text %q is not UTF-8", ErrInvalid, e.Text)
	case e.Kind > TypedDismissed || e.Caret < 0 || e.Caret > len(e.Text):
		return fmt.Errorf("%w: a number is out of range in the typed text %+v", ErrInvalid, e)
	}
	return nil
}

// TextRequest tells a back end where text is being typed.
type TextRequest struct {
	// Caret is the top of the caret, like a cursor's position, and Height is its height. An input method opens its candidate window there.
	Caret  mgl32.Vec2
	Height float32
}

// textState is the part of [State] that says whether text is requested.
type textState struct {
	Active  bool
	Request TextRequest
}

// RequestText asks for [Typed] events, and claims the whole keyboard: the keys that are held, which the game sees released,
// and every key that goes down. Each stays claimed until it is released, so the Enter that ends the typing never reaches the game.
// A window turns on the input method meanwhile, and a phone shows its keyboard.
//
// The request lasts until [State.EndText], or until the next tick begins. To keep it, call again from a handler of
// [system.Began]. So a scene that is paused or stopped, or that a load replaces, gives the keyboard back.
func (s *State) RequestText(r TextRequest) {
	s.Text = textState{true, r}
	for i := range s.Raw.Controls {
		if c := &s.Raw.Controls[i]; !c.Claimed && Control(c.Name).Device() == DeviceKeyboard {
			c.Claimed, s.Stale = true, true
		}
	}
}

// EndText ends a request for text at once.
func (s *State) EndText() { s.Text = textState{} }

// TextRequested returns the request for text, if there is one. A back end asks before every frame.
func (s *State) TextRequested() (r TextRequest, ok bool) { return s.Text.Request, s.Text.Active }
