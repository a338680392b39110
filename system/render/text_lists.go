package render

import renderdata "github.com/diorama/diorama/internal/renderdata"

// Span is a piece of a [Text] that has a colour of its own.
//
//	Value string  UTF-8, which is never read as markup
//	Color Color   unset, it is the text's
//
// For more, see its declaration: [renderdata.Span], or "go doc renderdata.Span".
type Span = renderdata.Span

// SpanList is an immutable list of spans, which can be compared with ==. Make one with [Spans]. The zero value is empty.
// Files write it as a list, such as [{value: Ada, color: "#ff8000"}, {value: " wins"}].
//
//	All() []Span  the spans, in a new slice
//
// For more, see its declaration: [renderdata.SpanList], or "go doc renderdata.SpanList".
type SpanList = renderdata.SpanList

// Spans returns a list of spans. Bytes that are not UTF-8 become U+FFFD.
func Spans(spans ...Span) SpanList { return renderdata.Spans(spans...) }

// FontList is an immutable list of the paths of fonts, which can be compared with ==.
// Make one with [Fonts]. The zero value is empty. Files write it as a list of paths.
//
//	Paths() []string  the paths, in a new slice
//
// For more, see its declaration: [renderdata.FontList], or "go doc renderdata.FontList".
type FontList = renderdata.FontList

// Fonts returns a list of fonts in the display's assets. The path "" is the built-in font. A path cannot contain a line break.
func Fonts(paths ...string) FontList { return renderdata.Fonts(paths...) }
