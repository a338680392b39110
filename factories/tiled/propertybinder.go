package tiled

import (
	"fmt"
	"reflect"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// propertyBinder sets the fields of an entity plan's components from custom properties, such as
// Health.points. It converts each property to a YAML node, so that values follow the rules of prefab files.
type propertyBinder struct {
	resolver   fieldResolver
	codec      *yamlform.Codec // decodes each reference to an object as no entity, and appends it to references
	budget     *tmx.Budget
	references []objectReference
}

// objectReference is a property's reference to an object, which may come later in the map and so is checked at the end.
type objectReference struct {
	node     yamlform.Node // the object's ID or name
	property string
	wrap     errorWrapper
}

func newPropertyBinder(library *catalog.Catalog, budget *tmx.Budget) *propertyBinder {
	anyReference := newCodec(func(yamlform.Node) (entity.ID, error) { return 0, nil })
	b := &propertyBinder{resolver: fieldResolver{library, anyReference, map[string][]string{}, map[string]bool{}}, budget: budget}
	b.codec = newCodec(func(n yamlform.Node) (entity.ID, error) {
		b.references = append(b.references, objectReference{node: n})
		return 0, nil
	})
	return b
}

// bind applies each property that names a component or a field. The others are plain properties, and are skipped.
// The caller wraps the error that bind returns; wrap is kept for checkReferences.
func (b *propertyBinder) bind(p *entityPlan, properties []tmx.Property, wrap errorWrapper) error {
	for i := range properties {
		property, before := &properties[i], len(b.references)
		component, path, err := b.resolver.resolve(p, property)
		if err == nil && component != nil {
			err = b.setField(p, component, path, property)
		}
		if err != nil {
			return fmt.Errorf("property %.200q: %w", property.Name, err)
		}
		for j := before; j < len(b.references); j++ {
			b.references[j].property, b.references[j].wrap = property.Name, wrap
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
func (b *propertyBinder) setField(p *entityPlan, component any, path []string, property *tmx.Property) error {
	before := len(b.references)
	change, patched, err := patchFromProperty(b.codec, component, path, property, func() { b.references = b.references[:before] })
	t := reflect.TypeOf(component)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name(), err)
	}
	if err := b.budget.Spend(b.codec.CopiedEntries); err != nil { // the map entries that patching had to copy
		return err
	}
	b.codec.CopiedEntries = 0
	if i := catalog.IndexOf(p.components, t); i >= 0 {
		p.components[i] = patched
	} else {
		p.components = append(p.components, patched)
	}
	if i := p.deferredIndex(t); i >= 0 {
		p.deferredPatches[i].values = append(p.deferredPatches[i].values, change.values...)
	} else if len(b.references) > before {
		p.deferredPatches = append(p.deferredPatches, change)
	}
	return nil
}
