package valuetree

import "strings"

// Printable is a [Value] that [Format] can write.
type Printable[V any] interface {
	Value[V]
	// Text returns the whole text of a value that is not written member by member: any Leaf,
	// and any other value that has a short form, like a nil slice or a colour.
	Text() (text string, ok bool)
}

// Style is what varies between the callers of [Format].
type Style struct {
	// Brackets holds the opening and closing bracket of each kind of value that has members.
	Brackets [Pointer + 1][2]string
	// Limit is the length in bytes past which "…" stands for the remaining members. It also ends a cycle.
	Limit int
}

// Format writes a value on one line, as in {name: "jar", size: [1, 2]}, for an error message or an inspector.
func Format[V Printable[V]](v V, style *Style) string {
	var b strings.Builder
	write(&b, v, style)
	return b.String()
}

func write[V Printable[V]](b *strings.Builder, v V, style *Style) {
	if text, ok := v.Text(); ok {
		b.WriteString(text)
		return
	}
	kind := v.Kind()
	b.WriteString(style.Brackets[kind][0])
	for i := range v.Len() {
		if i > 0 {
			b.WriteString(", ")
		}
		if b.Len() > style.Limit {
			b.WriteString("…")
			break
		}
		if kind.labelled() {
			b.WriteString(v.Label(i) + ": ")
		}
		write(b, v.Member(i), style)
	}
	b.WriteString(style.Brackets[kind][1])
}
