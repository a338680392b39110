package yamlform

import "go.yaml.in/yaml/v4"

// expansion replaces aliases by their targets and merge keys by their entries.
// It visits each written node once, and measures what a reader of the result will visit.
type expansion struct {
	file     string
	anchors  map[*yaml.Node]extent // those whose end has been reached
	repeated int                   // bytes that aliases stand for
}

// extent is the size of a node with its aliases written out.
type extent struct{ bytes, depth int }

func (x *expansion) expand(slot **yaml.Node) (extent, error) {
	y := *slot
	at := Node{x.file, y}
	if y.Kind == yaml.AliasNode {
		size, closed := x.anchors[y.Alias]
		if !closed {
			return size, at.Errorf("the alias *%s is inside its own anchor", Clip(y.Value))
		}
		if x.repeated += size.bytes; x.repeated > MaxBytes {
			return size, at.Errorf("aliases repeat more than the limit of %d MiB", MaxBytes>>20)
		}
		*slot = y.Alias
		return size, nil
	}
	if y.Style&yaml.TaggedStyle != 0 {
		return extent{}, at.Errorf("tags such as %s are not supported", Clip(y.Tag))
	}
	size := extent{bytes: len(y.Value) + len(", ")}
	for i := range y.Content {
		child, err := x.expand(&y.Content[i])
		if err != nil {
			return size, err
		}
		size = extent{size.bytes + child.bytes, max(size.depth, child.depth+1)}
	}
	if size.depth > MaxDepth {
		return size, at.Errorf("values are nested deeper than the limit of %d", MaxDepth)
	}
	if y.Anchor != "" {
		x.anchors[y] = size
	}
	if y.Kind == yaml.MappingNode {
		return size, x.settleKeys(y)
	}
	return size, nil
}

// settleKeys refuses a repeated key, and adds the merged entries that the mapping lacks.
func (x *expansion) settleKeys(y *yaml.Node) error {
	lines := map[string]int{}
	own := y.Content[:0]
	var sources []*yaml.Node
	for i := 0; i < len(y.Content); i += 2 {
		key, value := y.Content[i], y.Content[i+1]
		at := Node{x.file, key}
		if key.Kind != yaml.ScalarNode {
			return at.want("a name as the key")
		}
		if first, repeated := lines[key.Value]; repeated {
			return at.Errorf("duplicate key %q (first at line %d)", Clip(key.Value), first)
		}
		lines[key.Value] = key.Line
		switch {
		case key.ShortTag() != "!!merge":
			own = append(own, key, value)
		case value.Kind == yaml.SequenceNode:
			sources = value.Content
		default:
			sources = []*yaml.Node{value}
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return Node{x.file, source}.want("a mapping to merge")
		}
		for i := 0; i < len(source.Content); i += 2 {
			key := source.Content[i]
			if _, present := lines[key.Value]; !present {
				lines[key.Value] = key.Line
				own = append(own, key, source.Content[i+1])
			}
		}
	}
	y.Content = own
	return nil
}
