package text

import (
	"slices"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/text/unicode/norm"

	"github.com/diorama/diorama/internal/asset"
)

// maxChunk is the most characters that are itemized together, and so the most in a run. The bidirectional
// algorithm and the shaper take quadratic time on some texts, such as a long row of digits, and this keeps the total linear.
const maxChunk = 4096

// run is a range of a paragraph that is shaped in one call.
type run struct {
	from, to int
	font     *asset.Font
	script   language.Script
	level    bidi.Level // odd for right to left
}

func (r *run) rightToLeft() bool { return r.level%2 == 1 }

// itemizer splits paragraphs into runs. The caller sets the first two fields.
type itemizer struct {
	fonts     []*asset.Font // in order of preference
	direction bidi.Direction

	levels    levelResolver
	graphemes segmenter.Segmenter
	charFonts []*asset.Font // for each character of a chunk
}

// itemize sets a paragraph's runs and its base direction.
func (it *itemizer) itemize(p *paragraph) error {
	direction := it.direction
	p.runs = p.runs[:0]
	for from := 0; from < len(p.text); {
		chunk := firstChunk(p.text[from:])
		var levels []bidi.Level
		levels, direction = it.levels.resolve(chunk, direction) // the first chunk decides the direction of the rest
		if err := it.chooseFonts(chunk); err != nil {
			return err
		}
		p.runs = appendRuns(p.runs, chunk, from, levels, it.charFonts)
		from += len(chunk)
	}
	p.rightToLeft = direction == bidi.RightToLeft
	return nil
}

// firstChunk returns up to maxChunk characters from the start of a text. It cuts after a space if it can.
func firstChunk(text []rune) []rune {
	if len(text) <= maxChunk {
		return text
	}
	for end := maxChunk; end > maxChunk/2; end-- {
		if text[end-1] == ' ' {
			return text[:end]
		}
	}
	return text[:maxChunk]
}

// appendRuns splits a chunk, which starts at an offset in its paragraph, wherever the level, the font or the script changes.
// Characters that many scripts share, such as digits and punctuation, join the run that they are in. A tab is a run by itself.
func appendRuns(runs []run, chunk []rune, offset int, levels []bidi.Level, fonts []*asset.Font) []run {
	var last *run
	for i, r := range chunk {
		script := scriptOf(r)
		if i == 0 || levels[i] != last.level || fonts[i] != last.font || r == '\t' || chunk[i-1] == '\t' ||
			script != last.script && script != language.Common && last.script != language.Common {
			runs = append(runs, run{from: offset + i, font: fonts[i], script: script, level: levels[i]})
			last = &runs[len(runs)-1]
		}
		if last.to = offset + i + 1; last.script == language.Common {
			last.script = script
		}
	}
	return runs
}

// scriptOf returns a character's script, or Common if it has none of its own.
func scriptOf(r rune) language.Script {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		return language.Latin
	case r >= 0x80:
		if script := language.LookupScript(r); script.Strong() && script != language.Unknown {
			return script
		}
	}
	return language.Common
}

// chooseFonts sets charFonts. A grapheme cluster, such as a letter with its accents, is never split between fonts.
func (it *itemizer) chooseFonts(chunk []rune) (err error) {
	font := it.fonts[0]
	it.charFonts = slices.Grow(it.charFonts[:0], len(chunk))[:len(chunk)]
	if len(it.fonts) == 1 {
		fill(it.charFonts, font)
		return nil
	}
	it.graphemes.Init(chunk)
	for graphemes := it.graphemes.GraphemeIterator(); graphemes.Next(); {
		g := graphemes.Grapheme()
		switch first := g.Text[0]; {
		case first == softHyphen:
			font, err = it.fontFor([]rune{hyphen})
		case len(g.Text) > 1 || !harfbuzz.IsDefaultIgnorable(first): // an invisible character stays in the run before it
			font, err = it.fontFor(g.Text)
		}
		if err != nil {
			return err
		}
		fill(it.charFonts[g.Offset:][:len(g.Text)], font)
	}
	return nil
}

// fontFor returns the first font that has all of a grapheme cluster, as it is or composed.
// Failing that, it returns the first that has the cluster's base character, or else the text's own font.
func (it *itemizer) fontFor(grapheme []rune) (*asset.Font, error) {
	spellings := [][]rune{grapheme, grapheme}[:1]
	if len(grapheme) > 1 {
		spellings = append(spellings, []rune(norm.NFC.String(string(grapheme))))
	}
	for _, font := range it.fonts {
		for _, spelling := range spellings {
			if has, err := hasAll(font, spelling); has || err != nil {
				return font, err
			}
		}
	}
	if len(grapheme) > 1 {
		return it.fontFor(grapheme[:1])
	}
	return it.fonts[0], nil
}

// hasAll reports whether a font has a glyph for each visible character.
func hasAll(font *asset.Font, chars []rune) (bool, error) {
	for _, r := range chars {
		id, err := font.Glyph(r)
		if err != nil {
			return false, fontDamage{err, font}
		}
		if id == 0 && !harfbuzz.IsDefaultIgnorable(r) {
			return false, nil
		}
	}
	return true, nil
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
