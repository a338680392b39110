package ui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

// ErrInvalid means that a widget, an element or the theme has a value that cannot be used.
var ErrInvalid = errors.New("invalid widget")

const (
	// MaxDepth is how deeply widgets may nest.
	MaxDepth = 64
	// MaxRows is the most rows of a [VirtualList]. A Value holds every whole number up to it.
	MaxRows = 1 << 24
	// MaxLength limits every size, gap, padding and offset.
	MaxLength = 1e6
)

// Widget is the component that makes an entity part of an interface. The entity needs no transform.
// A widget whose parent is not a widget of the same scene is a root, and is placed on the screen by its At.
//
// Text and Value are saved, but do not count in the game's hash. They often show the
// player's settings or high scores, which differ between a recording and its replay.
type Widget struct {
	Kind Kind
	// Text is a label's text, or the caption of any other widget.
	Text string `entity:"unhashed"`
	// Value is the position of a slider or a bar, 0 or 1 for a toggle, and the index of the selected option or row.
	Value float32 `entity:"unhashed"`
	// Min and Max are the ends of a slider or a bar. Unset, Max is 1.
	Min float32
	Max optional.Float
	// Step is the distance between a slider's values. With 0 a pointer can set any value, and a key moves it by a twentieth.
	Step float32
	// Options are those of a choice, or the rows of a virtual list that is not bound to a function, or the actions of a stick.
	Options []string
	// Rows is the length of a virtual list that is bound to a function.
	Rows int `entity:"unhashed"`
	// Image is an image widget's path in the assets.
	Image string
	// Scroll is how far a panel, a dialog or a list is scrolled down. It counts only as far as there is content.
	Scroll float64
	// Confirm, unless it is empty, is a question that a click on a button asks. The button is [Clicked] only if the answer is yes.
	Confirm string

	Entry
	Flags
	Layout
	Style
}

// Flags holds the yes-or-no fields of a [Widget].
type Flags struct {
	// Hidden takes the widget and its descendants out of the layout.
	Hidden bool
	// Disabled dims the widget and its descendants, and keeps input from them.
	Disabled bool
	// Autofocus gives the widget the focus when its menu opens, and when the widget that had the focus can no longer have it.
	Autofocus bool
	// HUD, on a root other than a dialog, leaves the keyboard and gamepads to the game. Pointers still work on its widgets.
	HUD bool
	// Cancellable, on a root, has the action "cancel" and the Escape key publish [Cancelled]. Otherwise they reach the game.
	Cancellable bool
	// Closes removes the widget's root once the widget has been clicked. On a root, it also does so on cancelling.
	Closes bool
}

// Style holds the fields of a [Widget] that override the [Theme]. Children do not inherit them.
type Style struct {
	// TextSize is the height of the font's em.
	TextSize optional.Float
	// TextAlign places the lines of a label. Titles and buttons are always centred.
	// With the default, a right-to-left label that wraps is aligned to the right.
	TextAlign render.Align
	// Color is that of a label's or a button's text, of an image's tint, or of the filled part of a bar, slider or toggle.
	Color render.Color
	// Background is the colour behind the widget. It gives a row, a column or a label a background, which stops pointers.
	Background render.Color
}

// On reports whether a toggle is on.
func (w Widget) On() bool { return w.Value != 0 }

// Index returns the selected option of a choice, or the selected row of a virtual list.
func (w Widget) Index() int { return toIndex(w.Value, MaxRows) }

// toIndex rounds a Value down to an index from 0 to last.
func toIndex(value float32, last int) int { return int(min(max(value, 0), float32(last))) }

// Validate returns the [ErrInvalid] with which the widget would fail a game, or nil. It does not look for files.
func (w Widget) Validate() error {
	switch low, high := w.Min, w.Max.Or(1); {
	case int(w.Kind) >= len(kinds):
		return fmt.Errorf("%w: its Kind cannot be %d", ErrInvalid, w.Kind)
	case !renderdata.IsFinite(w.Value):
		return fmt.Errorf("%w: its Value is %v", ErrInvalid, w.Value)
	case !renderdata.IsLength(high - low):
		return fmt.Errorf("%w: its Min is %v and its Max is %v", ErrInvalid, low, high)
	case !renderdata.IsLength(w.Step):
		return fmt.Errorf("%w: its Step is %v", ErrInvalid, w.Step)
	case w.Rows < 0 || max(w.Rows, len(w.Options)) > MaxRows:
		return fmt.Errorf("%w: it has %d Rows and %d Options, and each must be from 0 to %d", ErrInvalid, w.Rows, len(w.Options), MaxRows)
	case w.Confirm != "" && w.Kind != KindButton:
		return fmt.Errorf("%w: Confirm works only on a button; elsewhere, call Ask from a handler", ErrInvalid)
	case math.IsNaN(w.Scroll):
		return fmt.Errorf("%w: its Scroll is NaN", ErrInvalid)
	case w.TextAlign > render.AlignEnd:
		return fmt.Errorf("%w: its TextAlign cannot be %d", ErrInvalid, w.TextAlign)
	}
	return cmp.Or(checkLength("TextSize", w.TextSize.Or(0)), w.validateLayout(), w.validateEntry())
}

func checkLength(field string, length float32) error {
	if length >= 0 && length <= MaxLength {
		return nil
	}
	return fmt.Errorf("%w: its %s is %v, and must be from 0 to %v", ErrInvalid, field, length, MaxLength)
}

// sameSize reports whether two widgets agree in every field on which layout depends.
func (w *Widget) sameSize(o *Widget) bool {
	return w.Kind == o.Kind && w.Text == o.Text && w.Image == o.Image && w.Rows == o.Rows && w.Hidden == o.Hidden &&
		w.HUD == o.HUD && w.Layout == o.Layout && w.TextSize == o.TextSize && slices.Equal(w.Options, o.Options)
}

// sameApartFromSize compares the fields that sameSize does not.
func (w *Widget) sameApartFromSize(o *Widget) bool {
	return w.Value == o.Value && w.Min == o.Min && w.Max == o.Max && w.Step == o.Step && w.Scroll == o.Scroll &&
		w.Confirm == o.Confirm && w.Flags == o.Flags && w.Style == o.Style && w.Entry == o.Entry
}

// boolValue returns 1 for true and 0 for false, as in a toggle's Value.
func boolValue(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// label returns the text by which [Find] knows a widget. That of a text field with no caption is its placeholder.
func (w *Widget) label() string { return cmp.Or(w.Text, w.Placeholder) }

// fraction returns how far a widget's Value is from its Min to its Max, from 0 to 1.
func (w *Widget) fraction() float32 {
	if span := w.Max.Or(1) - w.Min; span > 0 {
		return min(max((w.Value-w.Min)/span, 0), 1)
	}
	return 0
}

// option returns one of a widget's Options, or "" if there is no such one.
func (w *Widget) option(i int) string {
	if i < len(w.Options) {
		return w.Options[i]
	}
	return ""
}
