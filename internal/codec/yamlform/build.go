package yamlform

import "go.yaml.in/yaml/v4"

// This file builds nodes in code, so that values from other formats, such as the properties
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
