package yamlform

import "go.yaml.in/yaml/v4"

// The functions in this file make nodes for values that come from files of other formats. They have no file or line.

// Plain returns a scalar as it would be written without quotes.
func Plain(text string) Node { return Node{y: &yaml.Node{Kind: yaml.ScalarNode, Value: text}} }

// Text returns a scalar that is never null, and that a number or boolean field can still read.
func Text(text string) Node {
	return Node{y: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}}
}

// Null returns the scalar null.
func Null() Node { return Node{y: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}} }

// List returns a list.
func List(items ...Node) Node { return collection(yaml.SequenceNode, items) }

// Mapping returns a mapping of keys and values, given in turn.
func Mapping(pairs ...Node) Node { return collection(yaml.MappingNode, pairs) }

func collection(kind yaml.Kind, content []Node) Node {
	y := &yaml.Node{Kind: kind}
	for _, n := range content {
		y.Content = append(y.Content, n.y)
	}
	return Node{y: y}
}
