package ui

import (
	"fmt"

	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui/internal/textedit"
)

// MaxContent limits the bytes of a text field's Content.
const MaxContent = textedit.MaxBytes

// Entry holds the fields of a [Widget] that only text fields, rebinding rows and touch controls use.
type Entry struct {
	// Content is the text in a text field. Like a Value, it is saved but does not count in the game's hash.
	Content string `entity:"unhashed"`
	// Placeholder is what an empty text field shows.
	Placeholder string
	// MaxChars is the most characters that the player can type there, or 0 for as many as fit in [MaxContent].
	// A letter with its accents is one character, and so is an emoji.
	MaxChars int
	// Action is what a rebinding row binds, or a touch button holds.
	Action string
	// Player is whose actions those are, and a stick's, as in an input.Binding.
	Player int
}

func (w *Widget) validateEntry() error {
	switch {
	case len(w.Content) > MaxContent:
		return fmt.Errorf("%w: its Content has %d bytes, and the limit is %d", ErrInvalid, len(w.Content), MaxContent)
	case w.MaxChars < 0:
		return fmt.Errorf("%w: its MaxChars is %d", ErrInvalid, w.MaxChars)
	case w.Player < 0 || w.Player > input.MaxPlayers:
		return fmt.Errorf("%w: its Player is %d, and must be from 0 to %d", ErrInvalid, w.Player, input.MaxPlayers)
	case w.Action == "" && (w.Kind == KindRebind || w.Kind == KindTouchButton):
		return fmt.Errorf("%w: a %v needs an Action", ErrInvalid, w.Kind)
	case w.Kind == KindStick && len(w.Options) != len(stickDirections):
		return fmt.Errorf("%w: a stick's Options must be four actions, for left, right, up and down", ErrInvalid)
	}
	return nil
}
