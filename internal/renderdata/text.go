package render

import (
	"encoding/json"
	"slices"
	"strings"
)

// The lists in a Text are packed into strings, so that a Text can be compared with == and a copy shares nothing that can change.
// Saves hold those strings, so their encodings must stay.

// FontList is a list of the paths of font files, one to a line. Make one with [Fonts]. The zero value is empty.
type FontList string

// Fonts returns a list of fonts. The path "" is the built-in font.
func Fonts(paths ...string) FontList {
	if len(paths) == 0 {
		return ""
	}
	return FontList(strings.Join(paths, "\n") + "\n")
}

// Paths returns the paths in a new slice.
func (l FontList) Paths() (paths []string) {
	for line := range strings.Lines(string(l)) {
		paths = append(paths, strings.TrimSuffix(line, "\n"))
	}
	return paths
}

// Span is a piece of a text that has a colour of its own.
type Span struct {
	// Value is UTF-8. It is never read as markup.
	Value string
	// Color is that of the letters. Unset, it is the text's.
	Color Color
}

// SpanList is an immutable list of spans. Make one with [Spans]. The zero value is empty.
type SpanList struct {
	values string // each span's Value, followed by spanEnd
	colors string // each span's Color, in four bytes
}

// spanEnd is a byte that valid UTF-8 never has.
const spanEnd = "\xff"

// Spans returns a list of spans. Bytes that are not UTF-8 become U+FFFD.
func Spans(spans ...Span) SpanList {
	var values, colors strings.Builder
	for _, s := range spans {
		values.WriteString(strings.ToValidUTF8(s.Value, "\ufffd"))
		values.WriteString(spanEnd)
		colors.Write([]byte{s.Color.r, s.Color.g, s.Color.b, s.Color.a})
	}
	return SpanList{values.String(), colors.String()}
}

// All returns the spans in a new slice.
func (l SpanList) All() []Span {
	spans := slices.Grow([]Span(nil), strings.Count(l.values, spanEnd))
	for rest := l.values; rest != ""; {
		span := Span{Color: SpanColor(l, len(spans))}
		span.Value, rest, _ = strings.Cut(rest, spanEnd)
		spans = append(spans, span)
	}
	return spans
}

// SpanColor returns the colour of a list's ith span, which is unset if there is no such span.
func SpanColor(l SpanList, i int) Color {
	if i < 0 || i >= len(l.colors)/4 {
		return Color{}
	}
	c := l.colors[4*i:]
	return Color{c[0], c[1], c[2], c[3]}
}

// WithoutColors returns a list with every colour unset, for use as a key. It does not allocate.
func WithoutColors(l SpanList) SpanList { return SpanList{values: l.values} }

// MarshalJSON writes an array of objects with the keys Value and Color, or null if there are none.
func (l SpanList) MarshalJSON() ([]byte, error) { return json.Marshal(l.All()) }

// UnmarshalJSON reads what MarshalJSON wrote.
func (l *SpanList) UnmarshalJSON(data []byte) error {
	var spans []Span
	if err := json.Unmarshal(data, &spans); err != nil {
		return err
	}
	*l = Spans(spans...)
	return nil
}

// MarshalBinary returns what MarshalJSON does, for gob and CBOR.
func (l SpanList) MarshalBinary() ([]byte, error) { return l.MarshalJSON() }

// UnmarshalBinary reads what MarshalBinary wrote.
func (l *SpanList) UnmarshalBinary(data []byte) error { return l.UnmarshalJSON(data) }
