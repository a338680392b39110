package tiled

import (
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// patch is a change to a component: partial values, made from properties, that are decoded over it in turn.
type patch struct {
	component any
	values    []yamlform.Node
}

// newCodec returns a codec for patches. It calls entityOf for each value of an entity.ID field.
func newCodec(entityOf func(yamlform.Node) (entity.ID, error)) *yamlform.Codec {
	return &yamlform.Codec{ResolveEntity: entityOf, ParseColor: tmx.ParseColor, Partial: true}
}

// apply returns a patched copy of the component. The original is unchanged: decoding
// makes new slices, maps and pointers, and does not write through the old ones.
func (p *patch) apply(codec *yamlform.Codec) (any, error) {
	v := reflect.New(reflect.TypeOf(p.component))
	v.Elem().Set(reflect.ValueOf(p.component))
	for _, n := range p.values {
		if err := codec.Decode(n, v.Interface()); err != nil {
			return nil, yamlform.WithoutPosition(err)
		}
	}
	return v.Elem().Interface(), nil
}

// patchFromProperty returns the patch that sets the field at path to a property's value, and the patched component.
// A string is first tried as plain text. If the field refuses that, the string is parsed as YAML, such as "[1, 2]".
// beforeTry is called before each of the two tries, so that the caller can undo what the codec's callbacks did in a failed one.
func patchFromProperty(codec *yamlform.Codec, component any, path []string, property *tmx.Property, beforeTry func()) (change patch, patched any, err error) {
	for _, parse := range []bool{false, true} {
		beforeTry()
		n := nodeOf(property, parse)
		for _, key := range slices.Backward(path) {
			n = yamlform.Mapping(yamlform.Text(key), n)
		}
		change = patch{component, []yamlform.Node{n}}
		if patched, err = change.apply(codec); err == nil {
			break
		}
	}
	return change, patched, err
}

// nodeOf converts a property's value to a YAML node. With parse set, strings that are valid YAML are parsed.
func nodeOf(p *tmx.Property, parse bool) yamlform.Node {
	var members []yamlform.Node
	for i := range p.Members {
		if p.Type == "class" {
			members = append(members, yamlform.Text(p.Members[i].Name))
		}
		members = append(members, nodeOf(&p.Members[i], parse))
	}
	switch p.Type {
	case "class":
		return yamlform.Mapping(members...)
	case "list":
		return yamlform.List(members...)
	case "string":
		if parse {
			if n, err := yamlform.Parse("", strings.NewReader(p.Text)); err == nil {
				return n
			}
		}
		return yamlform.Text(p.Text)
	case "file", "color":
		if p.Blank {
			return yamlform.Null()
		}
		return yamlform.Text(p.Text)
	}
	return yamlform.Plain(p.Text)
}
