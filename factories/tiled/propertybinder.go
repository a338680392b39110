package tiled

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// propertyBinder sets the fields of an entity plan's components from custom properties, such as
// Health.points. It converts each property to a YAML node, so that values follow the rules of prefab files.
type propertyBinder struct {
	resolver   fieldResolver
	patcher    patcher
	budget     *tmx.Budget
	references []objectReference // of all the properties bound so far
}

// objectReference is a property's reference to an object, which may come later in the map and so is checked at the end.
type objectReference struct {
	node     yamlform.Node // the object's ID or name
	property string
	wrap     errorWrapper
}

func newPropertyBinder(library *catalog.Catalog, budget *tmx.Budget) *propertyBinder {
	b := &propertyBinder{budget: budget}
	b.resolver = fieldResolver{library, &b.patcher, map[string][]string{}, map[string]bool{}}
	b.patcher.Codec = newCodec(func(n yamlform.Node) (entity.ID, error) {
		b.patcher.references = append(b.patcher.references, n)
		return 0, nil
	})
	return b
}

// bind applies each property that names a component or a field. The others are plain properties, and are skipped.
// bind does not apply wrap to its own error. It only stores wrap with each reference, for the errors of checkReferences.
func (b *propertyBinder) bind(p *entityPlan, properties []tmx.Property, wrap errorWrapper) error {
	for i := range properties {
		property := &properties[i]
		component, path, err := b.resolver.resolve(p, property)
		if err == nil && component != nil {
			err = b.setField(p, component, path, property, wrap)
		}
		if err != nil {
			return fmt.Errorf("property %.200q: %w", property.Name, err)
		}
	}
	return nil
}

// checkReferences returns an error for the first reference to an object that the map does not have.
func (b *propertyBinder) checkReferences(objects objectIndex) error {
	for _, r := range b.references {
		if _, err := objects.find(r.node); err != nil {
			return r.wrap(fmt.Errorf("property %.200q: %w", r.property, yamlform.WithoutPosition(err)))
		}
	}
	return nil
}

// setField gives the plan a copy of a component in which the field at path has the property's value.
// If the value refers to an object, that patch and all later ones for the component are also deferred to the spawn.
func (b *propertyBinder) setField(p *entityPlan, component any, path []string, property *tmx.Property, wrap errorWrapper) error {
	change, patched, err := b.patcher.fromProperty(component, path, property)
	t := reflect.TypeOf(component)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name(), err)
	}
	if err := b.budget.Spend(b.patcher.CopiedEntries); err != nil { // the map entries that patching had to copy
		return err
	}
	b.patcher.CopiedEntries = 0
	for _, n := range b.patcher.references {
		b.references = append(b.references, objectReference{n, property.Name, wrap})
	}
	if i := catalog.IndexOf(p.components, t); i >= 0 {
		p.components[i] = patched
	} else {
		p.components = append(p.components, patched)
	}
	if i := p.deferredIndex(t); i >= 0 {
		p.deferredPatches[i].values = append(p.deferredPatches[i].values, change.values...)
	} else if len(b.patcher.references) > 0 {
		p.deferredPatches = append(p.deferredPatches, change)
	}
	return nil
}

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

// patcher makes patches from properties while a map loads. No object has an entity yet,
// so its codec decodes each reference to an object as the zero ID, and notes the reference.
type patcher struct {
	*yamlform.Codec
	references []yamlform.Node // the IDs and names of objects in the latest patch
}

// fromProperty returns the patch that sets the field at path to a property's value, and the patched component.
// A string is first tried as plain text. If the field refuses that, the string is parsed as YAML, such as "[1, 2]".
func (p *patcher) fromProperty(component any, path []string, property *tmx.Property) (change patch, patched any, err error) {
	for _, parse := range []bool{false, true} {
		p.references = p.references[:0]
		n := nodeOf(property, parse)
		for _, key := range slices.Backward(path) {
			n = yamlform.Mapping(yamlform.Text(key), n)
		}
		change = patch{component, []yamlform.Node{n}}
		if patched, err = change.apply(p.Codec); err == nil {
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
