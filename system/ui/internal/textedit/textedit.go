// Package textedit is the editing model of a one-line text field: a text with a caret, a selection and
// an input method's composition. It knows nothing of keys or of fonts.
//
// Offsets count bytes. The caret and the selection's other end always lie between grapheme clusters,
// which are what a reader takes for characters: a letter with its accents, an emoji sequence or a flag.
package textedit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"

	"github.com/diorama/diorama/internal/base/grapheme"
)

// MaxBytes limits a text, whatever its length in characters: one character can have any number of accents.
const MaxBytes = 1 << 14

// Editor is a text that is being edited. It is a plain value, so it can be game state. The zero value is empty.
type Editor struct {
	Text string
	// Caret is where text is inserted. Anchor is the other end of the selection, and equals Caret if there is none.
	Caret, Anchor int
	// Composition is the text that an input method is composing. It is shown in place of the selection, and is not part of Text.
	Composition      string
	CompositionCaret int // an offset in Composition
}

// Unit is how far one step of the caret goes.
type Unit uint8

// The units. A step by Word goes forward to the end of a word, and back to the start of one.
const (
	Character Unit = iota
	Word
	Line
)

// Direction is the way that a step goes, in the order of reading.
type Direction bool

// The directions.
const (
	Backward Direction = false
	Forward  Direction = true
)

// SetText replaces the text, cleaned as by [Editor.Insert] but not cut to a length in characters, and puts the caret at its end.
func (e *Editor) SetText(text string) {
	*e = Editor{}
	e.Insert(text, 0)
}

// Selection returns the selected range, which is empty if there is only a caret.
func (e *Editor) Selection() (from, to int) { return min(e.Caret, e.Anchor), max(e.Caret, e.Anchor) }

// SelectAll selects the whole text.
func (e *Editor) SelectAll() { e.Anchor, e.Caret = 0, len(e.Text) }

// MoveTo puts the caret at an offset, or at the boundary before it. With extend the anchor stays, as for Shift or a drag.
func (e *Editor) MoveTo(offset int, extend bool) {
	if e.Caret = next(grapheme.Boundaries(e.Text), min(offset, len(e.Text))+1, Backward); !extend {
		e.Anchor = e.Caret
	}
}

// Move takes the caret one step. A step by a character that does not extend the selection goes to the selection's end, if there is one.
func (e *Editor) Move(unit Unit, d Direction, extend bool) {
	from, to := e.Selection()
	switch {
	case extend || from == to || unit != Character:
		e.MoveTo(e.step(unit, d), extend)
	case d == Forward:
		e.MoveTo(to, false)
	default:
		e.MoveTo(from, false)
	}
}

// Delete removes the selection or, if there is none, the text that one step from the caret would pass.
func (e *Editor) Delete(unit Unit, d Direction) {
	if e.Caret == e.Anchor {
		e.MoveTo(e.step(unit, d), true)
	}
	e.Insert("", 0)
}

// Insert puts text in place of the selection and of any composition, and leaves the caret after it. It drops control characters,
// line breaks and bytes that are not UTF-8. It inserts only as many characters as keep the whole within
// maxLength characters and [MaxBytes]. A maxLength of 0 is no limit.
func (e *Editor) Insert(text string, maxLength int) {
	from, to := e.Selection()
	before, after := e.Text[:from], e.Text[to:]
	text = clean(text)
	ends := grapheme.Boundaries(text)
	// The length is that of the joined text, since an accent that is typed by itself adds no character.
	tooMany, _ := slices.BinarySearchFunc(ends[1:], 0, func(end, _ int) int {
		if joined := before + text[:end] + after; len(joined) > MaxBytes || maxLength > 0 && Length(joined) > maxLength {
			return 1
		}
		return -1
	})
	text = text[:ends[tooMany]]
	*e = Editor{Text: before + text + after}
	e.MoveTo(next(grapheme.Boundaries(e.Text), from+len(text)-1, Forward), false) // the text may have joined the character after it
}

// Compose sets the composition, with its caret at an offset in it. Empty text ends it.
func (e *Editor) Compose(text string, caret int) {
	e.Composition = clean(text)
	e.CompositionCaret = min(len(clean(text[:max(0, min(caret, len(text)))])), len(e.Composition))
}

// Commit inserts the composition, if there is one, as it stands.
func (e *Editor) Commit(maxLength int) {
	if e.Composition != "" {
		e.Insert(e.Composition, maxLength)
	}
}

// Shown returns the text to draw and the caret's offset in it. The range is the composition if there is one, and otherwise the selection.
func (e *Editor) Shown() (text string, caret, from, to int) {
	if from, to = e.Selection(); e.Composition == "" {
		return e.Text, e.Caret, from, to
	}
	return e.Text[:from] + e.Composition + e.Text[to:], from + e.CompositionCaret, from, from + len(e.Composition)
}

// Length returns the number of characters in a text.
func Length(text string) int { return len(grapheme.Boundaries(text)) - 1 }

// step returns the offset that is one step from the caret.
func (e *Editor) step(unit Unit, d Direction) int {
	if unit == Character {
		return next(grapheme.Boundaries(e.Text), e.Caret, d)
	}
	stops := []int{0}
	if unit == Word {
		var s segmenter.Segmenter
		s.Init([]rune(e.Text))
		for words := s.WordIterator(); words.Next(); {
			if w := words.Word(); d == Forward {
				stops = append(stops, w.OffsetInBytes+w.LengthInBytes)
			} else {
				stops = append(stops, w.OffsetInBytes)
			}
		}
	}
	return next(append(stops, len(e.Text)), e.Caret, d)
}

// next returns the first of some ascending offsets that lies beyond from in a direction, or else the furthest in that direction.
func next(offsets []int, from int, d Direction) int {
	if d == Forward {
		i, _ := slices.BinarySearch(offsets, from+1)
		return offsets[min(i, len(offsets)-1)]
	}
	i, _ := slices.BinarySearch(offsets, from)
	return offsets[max(i-1, 0)]
}

// clean returns as much of a text as could fit, without what a line cannot hold.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text[:min(len(text), MaxBytes)], ""))
}
