package yamlform

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/diorama/diorama/internal/base/suggest"
)

// Node is a value in a file. The zero Node stands for one that was left out.
// A struct field of this type is decoded as the node itself.
type Node struct {
	file string
	y    *yaml.Node
}

// Entry is a key of a mapping, with its value.
type Entry struct{ Key, Value Node }

// Error is a fault at a place in a file.
type Error struct {
	File string
	Line int // zero if the fault is the whole file's
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Given reports whether the node is in the file, if only as null.
func (n Node) Given() bool { return n.y != nil }

// IsNull reports whether the node is null, empty or left out.
func (n Node) IsNull() bool { return n.y == nil || n.y.ShortTag() == "!!null" }

func (n Node) isScalar() bool { return n.y.Kind == yaml.ScalarNode }

// Null returns a null node at the place of n.
func (n Node) Null() Node {
	return Node{n.file, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: n.y.Line}}
}

// Line is the line on which the node starts, from 1.
func (n Node) Line() int { return n.y.Line }

// Text is a scalar's text, whatever type YAML would give it.
func (n Node) Text() string { return n.y.Value }

// Errorf returns an [Error] at the node.
func (n Node) Errorf(format string, args ...any) error {
	return &Error{n.file, n.y.Line, fmt.Errorf(format, args...)}
}

// Unknown returns the error for a name that is not in the fixed vocabulary of its kind.
// It offers the nearest known one, unless finding that would take long.
func (n Node) Unknown(kind string, known []string) error {
	return n.unknown(kind, known, suggest.Nearest)
}

// Undeclared is Unknown for names that the file makes up. It offers only a likely one.
func (n Node) Undeclared(kind string, declared []string) error {
	return n.unknown(kind, declared, suggest.Hint)
}

func (n Node) unknown(kind string, known []string, hint func(string, []string) string) error {
	const maxPairs = 1 << 26 // of letters to compare
	name, letters := Clip(n.Text()), 0
	for _, k := range known {
		letters += len(k)
	}
	if letters > maxPairs/max(len(name), 1) {
		known = nil
	}
	return n.Errorf("unknown %s %q%s", kind, name, hint(name, known))
}

func (n Node) want(what string) error { return n.Errorf("want %s, got %v", what, n) }

// Items returns the items of a list. Null is an empty list.
func (n Node) Items() ([]Node, error) {
	if n.IsNull() {
		return nil, nil
	}
	if n.y.Kind != yaml.SequenceNode {
		return nil, n.want("a list")
	}
	items := make([]Node, len(n.y.Content))
	for i, y := range n.y.Content {
		items[i] = Node{n.file, y}
	}
	return items, nil
}

// Entries returns the entries of a mapping, in order. Null is an empty mapping.
func (n Node) Entries() ([]Entry, error) {
	if n.IsNull() {
		return nil, nil
	}
	if n.y.Kind != yaml.MappingNode {
		return nil, n.want("a mapping such as {key: value}")
	}
	entries := make([]Entry, len(n.y.Content)/2)
	for i := range entries {
		entries[i] = Entry{Node{n.file, n.y.Content[2*i]}, Node{n.file, n.y.Content[2*i+1]}}
	}
	return entries, nil
}

// String writes the node on one line, clipped.
func (n Node) String() string {
	var b strings.Builder
	n.write(&b)
	return Clip(b.String())
}

func (n Node) write(b *strings.Builder) {
	switch {
	case n.IsNull():
		b.WriteString("nothing")
	case n.isScalar() && n.y.Style != 0:
		b.WriteString(strconv.Quote(Clip(n.Text())))
	case n.isScalar():
		b.WriteString(Clip(n.Text()))
	case n.y.Kind == yaml.SequenceNode:
		writeEach(b, "[]", len(n.y.Content), func(i int) { Node{y: n.y.Content[i]}.write(b) })
	default:
		writeEach(b, "{}", len(n.y.Content)/2, func(i int) {
			b.WriteString(n.y.Content[2*i].Value + ": ")
			Node{y: n.y.Content[2*i+1]}.write(b)
		})
	}
}

// shown is how many bytes of a value a message quotes.
const shown = 240

// Clip shortens text from a file to a length that suits a message.
func Clip(text string) string {
	if len(text) <= shown {
		return text
	}
	return strings.ToValidUTF8(text[:shown], "") + "…"
}

// writeEach writes items between a pair of brackets, and stops where Clip would cut.
func writeEach(b *strings.Builder, brackets string, count int, item func(int)) {
	b.WriteByte(brackets[0])
	for i := 0; i < count && b.Len() <= shown; i++ {
		if i > 0 {
			b.WriteString(", ")
		}
		item(i)
	}
	b.WriteByte(brackets[1])
}
