package text

import (
	"reflect"
	"slices"

	"github.com/go-text/typesetting/bidi"
)

// levelResolver runs the Unicode bidirectional algorithm (UAX #9), which gives each character an
// embedding level: 0 is left to right, 1 is right to left, 2 is left to right within that, and so on.
type levelResolver struct {
	algorithm bidi.Paragraph
	input     []rune
	levels    []bidi.Level
}

// resolve returns the level of each character, good until the next call, and the text's base direction.
// If the direction that is given is Neutral, the first strong character decides.
func (r *levelResolver) resolve(text []rune, direction bidi.Direction) ([]bidi.Level, bidi.Direction) {
	r.levels = append(r.levels[:0], make([]bidi.Level, len(text)+1)...)
	if direction != bidi.RightToLeft && !slices.ContainsFunc(text, mayReorder) {
		return r.levels[:len(text)], bidi.LeftToRight
	}
	// A final space takes the paragraph's own level, which package bidi has no other way to tell.
	r.input = append(append(r.input[:0], text...), ' ')
	runs := r.algorithm.Segment(r.input, direction)

	// Runs.Run merges neighbours that have the same direction and different levels, such as a number that ends an Arabic
	// phrase and the English after it. Those cannot then be put in order, so the levels are read from the unexported field.
	// A version of the package without that field still gets the merged runs.
	if exact := reflect.ValueOf(runs).FieldByName("levels"); exact.IsValid() && exact.Type() == reflect.TypeOf(r.levels) {
		for i := range exact.Len() {
			r.levels[i] = bidi.Level(exact.Index(i).Int())
		}
	} else {
		for i := range runs.NumRuns() {
			run := runs.Run(i)
			fill(r.levels[run.Start:run.End], run.Level)
		}
	}
	if r.levels[len(text)]%2 == 1 {
		return r.levels[:len(text)], bidi.RightToLeft
	}
	return r.levels[:len(text)], bidi.LeftToRight
}

// mayReorder reports whether a character is a bidi control, or lies in a block that Unicode reserves for right-to-left scripts.
func mayReorder(r rune) bool {
	return r >= 0x590 && (r <= 0x8ff || r == 0x200f || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069 ||
		0xfb1d <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefe || 0x10800 <= r && r <= 0x10fff || 0x1e800 <= r && r <= 0x1efff)
}

// reorder turns a line's runs from logical into visual order, by rule L2: from the highest
// level down to 1, it reverses each sequence of runs that are at that level or above.
func reorder(runs []shapedRun) {
	var highest bidi.Level
	for i := range runs {
		highest = max(highest, runs[i].level)
	}
	for level := highest; level > 0; level-- {
		for from := 0; from < len(runs); from++ {
			to := from
			for to < len(runs) && runs[to].level >= level {
				to++
			}
			slices.Reverse(runs[from:to])
			from = to
		}
	}
}
