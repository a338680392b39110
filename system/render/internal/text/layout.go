package text

import (
	"slices"
	"unicode"

	"github.com/go-text/typesetting/language"

	"github.com/diorama/diorama/internal/asset"
)

// Layout is a text shaped and broken into lines. Its lengths are in ems. Spaces and tabs have no Glyphs.
type Layout struct {
	asset.Metrics // the greatest of the text's own font and the fallbacks that it uses

	Glyphs     []Glyph
	Lines      []Line
	Width      float32 // of the longest line
	MaxAdvance float32 // of the widest glyph, and at least 1
}

// Glyph is a glyph with its position.
type Glyph struct {
	Font *asset.Font
	X, Y float32 // from the left end of its line's baseline, with Y up
	Span int32   // the index of the span that has its first character, or noSpan
	ID   asset.GlyphID
}

// noSpan marks the part of a text that comes before its spans.
const noSpan = -1

// Line is a range of [Layout.Glyphs], which run from left to right.
type Line struct {
	From, To    int32
	Width       float32
	RightToLeft bool // the base direction of its paragraph
}

// paragraph is the text between two mandatory line breaks.
type paragraph struct {
	text    []rune
	spans   []int32 // for each character, its Glyph.Span
	offsets []int32 // for each character, its offset in the bytes of the whole text

	// The itemizer sets these.
	runs        []run
	rightToLeft bool
}

func (p *paragraph) clear() { p.text, p.spans, p.offsets = p.text[:0], p.spans[:0], p.offsets[:0] }

// builder makes layouts. It reuses its memory from one to the next.
type builder struct {
	fonts     []*asset.Font // the text's own, and then its fallbacks
	paragraph paragraph
	itemizer  itemizer
	line      lineShaper
	wrapper   wrapper

	offset int     // the bytes of the text that addText has been given
	layout Layout  // in progress
	wrap   float32 // see Key.Wrap
}

func (b *builder) build(fonts Fonts, key *Key, r *request) (*Layout, error) {
	b.fonts = b.fonts[:0]
	for _, path := range append([]string{key.Font}, r.Fallbacks.Paths()...) {
		font, err := fonts.load(path, r.variations)
		if err != nil {
			return nil, err
		}
		b.fonts = append(b.fonts, font)
	}
	b.layout, b.wrap = Layout{Metrics: b.fonts[0].Metrics, MaxAdvance: 1, Glyphs: b.layout.Glyphs[:0], Lines: b.layout.Lines[:0]}, key.Wrap
	b.itemizer.fonts, b.itemizer.direction = b.fonts, r.Direction
	b.line.language, b.line.mainFont = language.NewLanguage(r.Language), b.fonts[0]
	b.offset = 0
	b.paragraph.clear()

	if err := b.addText(key.Text, noSpan); err != nil {
		return nil, err
	}
	for i, s := range r.spans {
		if err := b.addText(s.Value, int32(i)); err != nil {
			return nil, err
		}
	}
	if err := b.endParagraph(); err != nil {
		return nil, err
	}
	l := b.layout
	l.Glyphs, l.Lines = slices.Clone(l.Glyphs), slices.Clone(l.Lines)
	return &l, nil
}

// addText appends to the paragraph, and lays it out at each mandatory break. It drops control characters other than tabs.
func (b *builder) addText(text string, span int32) error {
	p := &b.paragraph
	for i, r := range text {
		switch {
		case breaksLine(r):
			if err := b.endParagraph(); err != nil {
				return err
			}
		case r == '\t', !unicode.IsControl(r):
			p.text, p.spans, p.offsets = append(p.text, r), append(p.spans, span), append(p.offsets, int32(b.offset+i))
		}
	}
	b.offset += len(text)
	return nil
}

func breaksLine(r rune) bool { return r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' }

// endParagraph adds the paragraph's lines to the layout, and empties the paragraph. Even an empty paragraph takes one line.
func (b *builder) endParagraph() error {
	p := &b.paragraph
	p.text = trimHanging(p.text)
	if err := b.itemizer.itemize(p); err != nil {
		return err
	}
	if err := b.line.shape(p, 0, len(p.text)); err != nil {
		return err
	}
	limit := float32(b.wrap * (1 + 1e-5)) // a text fits its own measured width, whatever the rounding
	if b.wrap == 0 || b.line.width <= limit {
		b.line.appendTo(&b.layout, p)
	} else if err := b.wrapper.wrap(&b.layout, p, &b.line, limit); err != nil {
		return err
	}
	p.clear()
	return nil
}
