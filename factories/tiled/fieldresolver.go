package tiled

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// fieldResolver works out which field of which component a custom property sets. A name such as Health.points
// gives both. A bare name such as points is looked for among the components of the entity's prefab.
// Any other property is a plain one, unless it looks like a misspelt component, which is an error.
type fieldResolver struct {
	library       *catalog.Catalog
	patcher       *patcher            // tests whether a value would fit a component
	similar       map[string][]string // caches similarNames for the library's components
	plainPrefixes map[string]bool     // capitalised prefixes that name no component, for the map's summary
}

// resolve returns the present value of the component that a property sets, and the path to the field within it.
// The component is nil for a plain property.
func (r *fieldResolver) resolve(p *entityPlan, property *tmx.Property) (component any, path []string, err error) {
	prefab := p.prefab.Root
	path = strings.SplitN(property.Name, ".", tmx.MaxDepth)
	t := r.componentNamed(path[0], prefab)
	// A property that has only a struct component's name, such as Text, sets that component only if its value is a mapping.
	if t != nil && (len(path) > 1 || t.Kind() != reflect.Struct || isMapping(property)) {
		path = path[1:]
	} else if t, err = r.componentWithField(path[0], prefab); err != nil {
		return nil, nil, err
	}
	if t == nil {
		return nil, nil, r.checkNotMisspelt(path, prefab, property)
	}
	for _, components := range [][]any{p.components, prefab} {
		if i := catalog.IndexOf(components, t); i >= 0 {
			return components[i], path, nil
		}
	}
	return reflect.Zero(t).Interface(), path, nil
}

// isMapping reports whether a property's value could fill a whole struct.
func isMapping(p *tmx.Property) bool { return p.Type == "class" || strings.HasPrefix(p.Text, "{") }

// componentNamed returns the type of component with a name, or nil. It looks in the library
// and then in the prefab, which may have been made in Go with types that the library lacks.
func (r *fieldResolver) componentNamed(name string, prefab []any) reflect.Type {
	if t := r.library.Components()[name]; t != nil {
		return t
	}
	if i := slices.IndexFunc(prefab, func(c any) bool { return reflect.TypeOf(c).Name() == name }); i >= 0 {
		return reflect.TypeOf(prefab[i])
	}
	return nil
}

// componentWithField returns the type of the prefab's one component that has a field, or nil. It is an error if two components have the field.
func (r *fieldResolver) componentWithField(field string, prefab []any) (found reflect.Type, err error) {
	for _, c := range prefab {
		t := reflect.TypeOf(c)
		if !yamlform.HasField(t, field) {
			continue
		}
		if found != nil {
			first, second := min(found.Name(), t.Name()), max(found.Name(), t.Name())
			return nil, fmt.Errorf("both %s and %s have that field; write %[1]s.%[3]s or %[2]s.%[3]s", first, second, field)
		}
		found = t
	}
	return found, nil
}

// checkNotMisspelt refuses a property that names no component but is clearly meant for one, such as Helth.max.
// Games have plain properties of every name, so a similar name is not enough: the field or the value must fit too.
func (r *fieldResolver) checkNotMisspelt(path []string, prefab []any, property *tmx.Property) error {
	name := path[0]
	for _, known := range r.similarNames(name, prefab) {
		if r.fits(r.componentNamed(known, prefab), known, path, property) {
			return fmt.Errorf("unknown component %.200q (did you mean %q?); a plain property needs a name less like that", name, known)
		}
	}
	if len(path) > 1 && token.IsExported(name) {
		r.plainPrefixes[name] = true
	}
	return nil
}

// similarNames lists the components whose names could have been mistyped as this one.
func (r *fieldResolver) similarNames(name string, prefab []any) []string {
	names, known := r.similar[name]
	if !known {
		for component := range r.library.Components() {
			if suggest.Slip(name, component) {
				names = append(names, component)
			}
		}
		slices.Sort(names)
		r.similar[name] = names
	}
	for _, c := range prefab {
		if own := reflect.TypeOf(c).Name(); r.library.Components()[own] == nil && suggest.Slip(name, own) {
			names = append(slices.Clip(names), own)
		}
	}
	return names
}

// fits reports whether the component of type t would accept a property, if path[0] were corrected to the name known.
func (r *fieldResolver) fits(t reflect.Type, known string, path []string, property *tmx.Property) bool {
	switch {
	case t.Kind() != reflect.Struct:
		// Only the name can be compared, and "seed" is more likely a word than a typo for Speed.
		if !token.IsExported(path[0]) && schema.Fold(path[0]) != schema.Fold(known) {
			return false
		}
	case len(path) > 1:
		return yamlform.HasField(t, path[1])
	case property.Type == "class":
		return slices.ContainsFunc(property.Members, func(m tmx.Property) bool { return yamlform.HasField(t, m.Name) })
	case !isMapping(property) || property.Text == "{}":
		return false
	}
	_, _, err := r.patcher.fromProperty(reflect.Zero(t).Interface(), path[1:], property)
	return err == nil
}
