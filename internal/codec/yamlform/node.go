package yamlform

import (
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/diorama/diorama/internal/codec/valuetree"
)

// Node is a scalar, list or mapping in a file, which knows its place there. The zero Node stands for a value
// that was left out. Decoding into a struct field of this type stores the node itself, to be read later.
type Node struct {
	file string
	y    *yaml.Node
}

// Entry is a key of a mapping, with its value.
type Entry struct{ Key, Value Node }

// Given reports whether the node is in the file, even if its value is null.
func (n Node) Given() bool { return n.y != nil }

// IsNull reports whether the node is null, empty or left out.
func (n Node) IsNull() bool { return n.y == nil || n.y.ShortTag() == "!!null" }

func (n Node) isScalar() bool { return n.y.Kind == yaml.ScalarNode }

// isPlain reports whether n is a scalar without quotes. Only a plain scalar can be a number or a boolean.
func (n Node) isPlain() bool { return n.isScalar() && n.y.Style == 0 }

// Null returns a null node that has the file and line of n.
func (n Node) Null() Node {
	return Node{n.file, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: n.y.Line}}
}

// Line is the line on which the node starts, from 1.
func (n Node) Line() int { return n.y.Line }

// Text is a scalar's text, whatever type YAML would give it.
func (n Node) Text() string { return n.y.Value }

// Name returns the text of a scalar that is neither null nor empty.
func (n Node) Name() (string, error) {
	if n.IsNull() || !n.isScalar() || n.Text() == "" {
		return "", n.want("a name")
	}
	return n.Text(), nil
}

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
func (n Node) String() string { return Clip(valuetree.Format(nodeView{n}, &flowStyle)) }

// nodeView presents a Node to [valuetree.Format], with its scalars as the file spells them.
type nodeView struct{ Node }

func (v nodeView) Kind() valuetree.Kind {
	if v.y.Kind == yaml.MappingNode {
		return valuetree.Map
	}
	return valuetree.List // Text handles scalars, so the formatter does not ask for their kind
}

func (v nodeView) Len() int {
	if v.Kind() == valuetree.Map {
		return len(v.y.Content) / 2 // keys and values alternate
	}
	return len(v.y.Content)
}

func (v nodeView) Label(i int) string { return v.y.Content[2*i].Value }

func (v nodeView) Member(i int) nodeView {
	if v.Kind() == valuetree.Map {
		i = 2*i + 1
	}
	return nodeView{Node{y: v.y.Content[i]}}
}

func (v nodeView) Text() (string, bool) {
	switch {
	case v.IsNull():
		return nullText, true
	case v.isScalar() && !v.isPlain():
		return strconv.Quote(Clip(v.y.Value)), true
	}
	return Clip(v.y.Value), v.isScalar()
}

// The functions below build nodes in code, so that values from other formats, such as the properties
// in a Tiled map, can be decoded by the same rules. Such nodes have no file or line.

// Plain returns a scalar as it would be written without quotes.
func Plain(text string) Node { return Node{y: &yaml.Node{Kind: yaml.ScalarNode, Value: text}} }

// Text returns a scalar that is not null even if it is empty or "null". A number or boolean field can still read it.
func Text(text string) Node {
	return Node{y: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}}
}

// Null returns the scalar null.
func Null() Node { return Node{y: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}} }

// List returns a list of the items.
func List(items ...Node) Node { return collection(yaml.SequenceNode, items) }

// Mapping returns a mapping of keys and values, which alternate.
func Mapping(pairs ...Node) Node { return collection(yaml.MappingNode, pairs) }

func collection(kind yaml.Kind, content []Node) Node {
	y := &yaml.Node{Kind: kind}
	for _, n := range content {
		y.Content = append(y.Content, n.y)
	}
	return Node{y: y}
}
