package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-text/typesetting/bidi"

	"github.com/diorama/diorama/system/render/internal/text"
)

// Align is the side of a text's box to which its lines keep. Files write it as left, center, right, start or end.
type Align uint8

// The alignments. AlignStart is the left in a left-to-right paragraph and the right in a right-to-left one, and AlignEnd is the opposite.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
	AlignStart
	AlignEnd
)

var (
	alignNames = []string{"left", "center", "right", "start", "end"}
	alignments = [...]text.Align{
		AlignLeft:   {},
		AlignCenter: {LeftToRight: 0.5, RightToLeft: 0.5},
		AlignRight:  {LeftToRight: 1, RightToLeft: 1},
		AlignStart:  {RightToLeft: 1},
		AlignEnd:    {LeftToRight: 1},
	}
)

// UnmarshalText reads an alignment's name.
func (a *Align) UnmarshalText(name []byte) error { return unmarshalName(a, name, alignNames) }

// MarshalText returns an alignment's name.
func (a Align) MarshalText() ([]byte, error) { return marshalName(a, alignNames, "an alignment") }

// TextDirection is the base direction of a text's paragraphs. Files write it as auto, ltr or rtl.
type TextDirection uint8

// The directions. With DirectionAuto, each paragraph takes that of its first letter, or left to right if it has none.
const (
	DirectionAuto TextDirection = iota
	DirectionLeftToRight
	DirectionRightToLeft
)

var (
	directionNames = []string{"auto", "ltr", "rtl"}
	directions     = [...]bidi.Direction{bidi.Neutral, bidi.LeftToRight, bidi.RightToLeft}
)

// UnmarshalText reads a direction's name.
func (d *TextDirection) UnmarshalText(name []byte) error {
	return unmarshalName(d, name, directionNames)
}

// MarshalText returns a direction's name.
func (d TextDirection) MarshalText() ([]byte, error) {
	return marshalName(d, directionNames, "a direction")
}

// unmarshalName sets an enumeration's value to the index of its name.
func unmarshalName[T ~uint8](value *T, name []byte, names []string) error {
	i, last := slices.Index(names, string(name)), len(names)-1
	if i < 0 {
		return fmt.Errorf("want %s or %s", strings.Join(names[:last], ", "), names[last])
	}
	*value = T(i)
	return nil
}

// marshalName returns the name of an enumeration's value. The error calls the enumeration what.
func marshalName[T ~uint8](value T, names []string, what string) ([]byte, error) {
	if int(value) >= len(names) {
		return nil, fmt.Errorf("%d is not %s", value, what)
	}
	return []byte(names[value]), nil
}
