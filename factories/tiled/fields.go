package tiled

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// amendment is a component, and the values that properties lay over it in turn.
type amendment struct {
	base   any
	values []yamlform.Node
}

func newCodec(entityOf func(yamlform.Node) (entity.ID, error)) *yamlform.Codec {
	return &yamlform.Codec{Entity: entityOf, Color: tmx.ParseColor, Partial: true}
}

// apply leaves base alone: decoding makes new slices, maps and pointers, and does not write through the old.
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

// lay lays one property over a component. A string is text if the field takes that,
// and otherwise a list or a mapping in YAML. It calls retry between those two tries.
func lay(codec *yamlform.Codec, base any, path []string, property *tmx.Property, retry func()) (a amendment, amended any, err error) {
	for _, parse := range []bool{false, true} {
		if parse {
			retry()
		}
		n := nodeOf(property, parse)
		for _, key := range slices.Backward(path) {
			n = yamlform.Mapping(yamlform.Text(key), n)
		}
		a = amendment{base, []yamlform.Node{n}}
		if amended, err = a.apply(codec); err == nil {
			break
		}
	}
	return a, amended, err
}

// set gives a part the component that a property amends, and notes the objects that it refers to.
func (b *builder) set(p *part, base any, path []string, property *tmx.Property) error {
	before := len(b.mentions)
	a, amended, err := lay(b.codec, base, path, property, func() { b.mentions = b.mentions[:before] })
	t := reflect.TypeOf(base)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name(), err)
	}
	if err := b.budget.Spend(b.codec.Kept); err != nil {
		return err
	}
	b.codec.Kept = 0
	if i := catalog.IndexOf(p.components, t); i >= 0 {
		p.components[i] = amended
	} else {
		p.components = append(p.components, amended)
	}
	for i := before; i < len(b.mentions); i++ {
		b.mentions[i].property = property.Name
	}
	if i := p.linkOf(t); i >= 0 {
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
		if p.Blank {
			return yamlform.Null()
		}
		return yamlform.Text(p.Text)
	}
	return yamlform.Plain(p.Text)
}
