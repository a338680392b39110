package yamlform

import "go.yaml.in/yaml/v4"

// aliasExpander is the last step of [Parse]. It replaces each alias by its target, and each merge key ("<<") by
// the entries that it merges. Targets are shared, not copied, so it visits each node of the file once. But a
// decoder will visit a target once for each alias, so the expander adds up that work and refuses too much of it.
type aliasExpander struct {
	file       string
	anchors    map[*yaml.Node]expandedSize // the anchored nodes that have been expanded to their end
	aliasBytes int                         // the total size of what all aliases stand for
}

// expandedSize is the size that a node would have with its aliases written out.
type expandedSize struct{ bytes, depth int }

// expand expands the tree at *slot in place, and returns its size.
func (x *aliasExpander) expand(slot **yaml.Node) (expandedSize, error) {
	y := *slot
	at := Node{x.file, y}
	if y.Kind == yaml.AliasNode {
		size, complete := x.anchors[y.Alias]
		if !complete {
			return size, at.Errorf("the alias *%s is inside its own anchor", Clip(y.Value))
		}
		if x.aliasBytes += size.bytes; x.aliasBytes > MaxBytes {
			return size, at.Errorf("aliases repeat more than the limit of %d MiB", MaxBytes>>20)
		}
		*slot = y.Alias
		return size, nil
	}
	if y.Style&yaml.TaggedStyle != 0 {
		return expandedSize{}, at.Errorf("tags such as %s are not supported", Clip(y.Tag))
	}
	size := expandedSize{bytes: len(y.Value) + len(", ")}
	for i := range y.Content {
		child, err := x.expand(&y.Content[i])
		if err != nil {
			return size, err
		}
		size = expandedSize{size.bytes + child.bytes, max(size.depth, child.depth+1)}
	}
	if size.depth > MaxDepth {
		return size, at.Errorf("values are nested deeper than the limit of %d", MaxDepth)
	}
	if y.Anchor != "" {
		x.anchors[y] = size
	}
	if y.Kind == yaml.MappingNode {
		return size, x.resolveKeys(y)
	}
	return size, nil
}

// resolveKeys refuses a mapping that repeats a key, and replaces its merge key by the merged entries.
// The mapping's own entries win over merged ones, and an earlier source wins over a later one.
func (x *aliasExpander) resolveKeys(y *yaml.Node) error {
	keyLines := map[string]int{}
	content := y.Content[:0]
	var sources []*yaml.Node
	for i := 0; i < len(y.Content); i += 2 {
		key, value := y.Content[i], y.Content[i+1]
		at := Node{x.file, key}
		if key.Kind != yaml.ScalarNode {
			return at.want("a name as the key")
		}
		if first, repeated := keyLines[key.Value]; repeated {
			return at.Errorf("duplicate key %q (first at line %d)", Clip(key.Value), first)
		}
		keyLines[key.Value] = key.Line
		switch {
		case key.ShortTag() != "!!merge":
			content = append(content, key, value)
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
			if _, present := keyLines[key.Value]; !present {
				keyLines[key.Value] = key.Line
				content = append(content, key, source.Content[i+1])
			}
		}
	}
	y.Content = content
	return nil
}
