package tiled

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/yamlform"
)

// amendment is a component, and the values that properties lay over it in turn.
type amendment struct {
	base   any
	values []yamlform.Node
}

func newCodec(entityOf func(yamlform.Node) (entity.ID, error)) *yamlform.Codec {
	return &yamlform.Codec{Entity: entityOf, Color: tmx.ParseColor, Partial: true}
}

// apply leaves base alone: decoding replaces slices, maps and pointers, and does not write through them.
func (a *amendment) apply(codec *yamlform.Codec) (any, error) {
	v := reflect.New(reflect.TypeOf(a.base))
	v.Elem().Set(reflect.ValueOf(a.base))
	for _, n := range a.values {
		if err := codec.Decode(n, v.Interface()); err != nil {
			return nil, withoutPlace(err)
		}
	}
	return v.Elem().Interface(), nil
}

func withoutPlace(err error) error {
	if e, ok := errors.AsType[*yamlform.Error](err); ok {
		return e.Err
	}
	return err
}

// amend sets the fields that properties name. The prefab's components are those whose fields need no prefix.
func (b *builder) amend(p *part, prefab []any, properties []tmx.Property) error {
	for i := range properties {
		property := &properties[i]
		base, path, err := b.target(p, prefab, property)
		if err == nil && base != nil {
			err = b.set(p, base, path, property)
		}
		if err != nil {
			return fmt.Errorf("property %.200q: %w", property.Name, err)
		}
	}
	return nil
}

// target returns the component that a property is for, as it stands, or nil, and the path to the field.
func (b *builder) target(p *part, prefab []any, property *tmx.Property) (base any, path []string, err error) {
	path = strings.SplitN(property.Name, ".", tmx.MaxDepth)
	t := b.library.Components()[path[0]]
	if i := slices.IndexFunc(prefab, func(c any) bool { return reflect.TypeOf(c).Name() == path[0] }); i >= 0 && t == nil {
		t = reflect.TypeOf(prefab[i])
	}
	// A plain property that only shares a struct's name, such as Text, is not meant for it.
	if t != nil && (len(path) > 1 || t.Kind() != reflect.Struct || property.Type == "class" || strings.HasPrefix(property.Text, "{")) {
		path = path[1:]
	} else {
		t = nil
		for _, c := range prefab {
			if other := reflect.TypeOf(c); b.codec.HasField(other, path[0]) {
				if t != nil {
					names := []string{t.Name(), other.Name()}
					slices.Sort(names)
					return nil, nil, fmt.Errorf("both %s and %s have that field; write %[1]s.%[3]s or %[2]s.%[3]s", names[0], names[1], path[0])
				}
				t = other
			}
		}
	}
	if t == nil {
		return nil, nil, nil
	}
	for _, components := range [][]any{p.components, prefab} {
		if i := indexOfType(components, t); i >= 0 {
			return components[i], path, nil
		}
	}
	return reflect.Zero(t).Interface(), path, nil
}

func indexOfType(components []any, t reflect.Type) int {
	return slices.IndexFunc(components, func(c any) bool { return reflect.TypeOf(c) == t })
}

// set lays one property over a component. A string is text if the field takes that, and otherwise a list or a mapping in YAML.
func (b *builder) set(p *part, base any, path []string, property *tmx.Property) (err error) {
	var amended any
	var a amendment
	before := len(b.mentions)
	for _, parse := range []bool{false, true} {
		n := nodeOf(property, parse)
		for _, key := range slices.Backward(path) {
			n = yamlform.Mapping(yamlform.Text(key), n)
		}
		a, b.mentions = amendment{base, []yamlform.Node{n}}, b.mentions[:before]
		if amended, err = a.apply(b.codec); err == nil {
			break
		}
	}
	t := reflect.TypeOf(base)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name(), err)
	}
	if i := indexOfType(p.components, t); i >= 0 {
		p.components[i] = amended
	} else {
		p.components = append(p.components, amended)
	}
	for i := before; i < len(b.mentions); i++ {
		b.mentions[i].property = property.Name
	}
	if i := slices.IndexFunc(p.links, func(l amendment) bool { return reflect.TypeOf(l.base) == t }); i >= 0 {
		p.links[i].values = append(p.links[i].values, a.values...)
	} else if len(b.mentions) > before {
		p.links = append(p.links, a)
	}
	return nil
}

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
		return yamlform.Text(p.Text)
	}
	return yamlform.Plain(p.Text)
}
