// Package text lays text out and draws it.
//
//   - A [Layout] is a string broken into lines of letters. It is measured in ems, so one layout serves every size and zoom.
//   - A [Cache] keeps the layouts of the strings that recent frames used.
//   - A [Drawer] turns a layout into a quad for each letter, from glyphs that are rasterised at their size on the screen.
//
// Text runs from left to right, with kerning and no other shaping.
package text

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/diorama/diorama/internal/asset"
)

// tabSpaces is the distance between tab stops, in spaces.
const tabSpaces = 4

// Layout is a text broken into lines. Its lengths are in ems. White space has no Letters.
type Layout struct {
	Font    *asset.Font
	Letters []Letter
	Lines   []Line
	Width   float32 // of the longest line
}

// Letter is a letter with its position.
type Letter struct {
	asset.Letter
	X float32 // from the start of its line
}

// Line is a range of [Layout.Letters].
type Line struct {
	From, To int32
	Width    float32
}

// newLayout lays a text out in lines no wider than wrap, unless that is 0.
func newLayout(font *asset.Font, text string, wrap float32) (*Layout, error) {
	l := &Layout{Font: font, Letters: make([]Letter, 0, len(text))}
	for paragraph := range strings.SplitSeq(norm.NFC.String(text), "\n") {
		// Even an empty paragraph takes one line.
		for rest, first := []rune(paragraph), true; first || len(rest) > 0; first = false {
			line, used, err := l.fillLine(rest, wrap)
			if err != nil {
				return nil, err
			}
			l.Letters, rest = l.Letters[:line.To], rest[used:]
			l.Lines, l.Width = append(l.Lines, line), max(l.Width, line.Width)
		}
	}
	return l, nil
}

// fillLine lays out as much of a text as fits on one line, and at least one letter, and returns how many characters it used.
// Spaces at the end take no room. It may append letters past line.To, which the caller removes.
func (l *Layout) fillLine(text []rune, wrap float32) (line Line, used int, err error) {
	line.From, line.To = int32(len(l.Letters)), int32(len(l.Letters))
	var (
		x        float32
		previous asset.Letter
		last     rune // the character of previous; 0 at the start
		atBreak  Line // the line as it was at the latest break opportunity
	)
	limit := wrap * (1 + 1e-5) // a text fits its own measured width, whatever the rounding
	for i, r := range text {
		char := r
		if r == '\t' {
			char = ' '
		}
		letter, err := l.Font.Letter(char)
		if err != nil {
			return line, 0, err
		}
		if char >= 0x7f && unicode.In(r, unicode.Cc, unicode.Cf) || char < ' ' || letter.Index == 0 && unicode.Is(unicode.Mn, r) {
			continue // a control or format character, or a combining mark that the font lacks
		}
		if last != 0 {
			x += l.Font.Kern(previous, letter)
		}
		if stop := float32(tabSpaces * letter.Advance); r == '\t' && stop > 0 {
			// Go to the next tab stop. The 1e-3 counts an x that rounding left just short of a stop as on it.
			x = float32(float32(math.Floor(float64(x/stop)+1e-3)+1) * stop)
		} else if char == ' ' {
			x += letter.Advance
		} else {
			if line.To > line.From && wrap > 0 {
				if breaksBetween(last, r) {
					atBreak, used = line, i
				}
				if x+letter.Advance > limit && letter.Advance > 0 {
					// End the line at the latest break opportunity or, if there was none, in the middle of the word.
					return cmp.Or(atBreak, line), cmp.Or(used, i), nil
				}
			}
			l.Letters = append(l.Letters, Letter{letter, x})
			x += letter.Advance
			line.To, line.Width = line.To+1, x
		}
		previous, last = letter, char
	}
	return line, len(text), nil
}

// breaksBetween reports whether a line may break between two characters, of which the second is not a space:
// after a space, after a hyphen in a word, or before a Chinese or Japanese character.
func breaksBetween(last, next rune) bool {
	return last == ' ' || last == '-' && unicode.IsLetter(next) || next >= 0x2e80 && unicode.In(next, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
