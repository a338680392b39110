package tiled

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// target returns the component that a property is for, as it stands, and the path to the field.
// The component is nil if the property is a plain one.
func (b *builder) target(p *part, prefab []any, property *tmx.Property) (base any, path []string, err error) {
	path = strings.SplitN(property.Name, ".", tmx.MaxDepth)
	t := b.componentNamed(path[0], prefab)
	// A plain property that only shares a struct's name, such as Text, is not meant for it.
	if t != nil && (len(path) > 1 || t.Kind() != reflect.Struct || isMapping(property)) {
		path = path[1:]
	} else if t, err = b.componentWithField(path[0], prefab); err != nil {
		return nil, nil, err
	}
	if t == nil {
		return nil, nil, b.checkPlain(path, prefab, property)
	}
	for _, components := range [][]any{p.components, prefab} {
		if i := catalog.IndexOf(components, t); i >= 0 {
			return components[i], path, nil
		}
	}
	return reflect.Zero(t).Interface(), path, nil
}

func isMapping(p *tmx.Property) bool { return p.Type == "class" || strings.HasPrefix(p.Text, "{") }

// componentNamed looks in the library, and then in the prefab, which may have been made in Go with other types.
func (b *builder) componentNamed(name string, prefab []any) reflect.Type {
	if t := b.library.Components()[name]; t != nil {
		return t
	}
	if i := slices.IndexFunc(prefab, func(c any) bool { return reflect.TypeOf(c).Name() == name }); i >= 0 {
		return reflect.TypeOf(prefab[i])
	}
	return nil
}

func (b *builder) componentWithField(field string, prefab []any) (found reflect.Type, err error) {
	for _, c := range prefab {
		t := reflect.TypeOf(c)
		if !b.codec.HasField(t, field) {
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

// checkPlain refuses a property that names no component, but is plainly meant for one.
// Games have plain properties of every name, so a like name is not enough: the rest must fit too.
func (b *builder) checkPlain(path []string, prefab []any, property *tmx.Property) error {
	name := path[0]
	for _, known := range b.namesLike(name, prefab) {
		if b.fits(b.componentNamed(known, prefab), known, path, property) {
			return fmt.Errorf("unknown component %.200q (did you mean %q?); a plain property needs a name less like that", name, known)
		}
	}
	if len(path) > 1 && token.IsExported(name) {
		b.prefixes[name] = true
	}
	return nil
}

// namesLike lists the components whose names could have been mistyped as this one.
func (b *builder) namesLike(name string, prefab []any) []string {
	like, known := b.likeNames[name]
	if !known {
		for component := range b.library.Components() {
			if suggest.Slip(name, component) {
				like = append(like, component)
			}
		}
		slices.Sort(like)
		b.likeNames[name] = like
	}
	for _, c := range prefab {
		if own := reflect.TypeOf(c).Name(); b.library.Components()[own] == nil && suggest.Slip(name, own) {
			like = append(slices.Clip(like), own)
		}
	}
	return like
}

// fits reports whether a property would do for the component t, if it had that one's name.
func (b *builder) fits(t reflect.Type, known string, path []string, property *tmx.Property) bool {
	switch {
	case t.Kind() != reflect.Struct:
		// It has no field to go by, and "seed" is more likely a word than a slip for Speed.
		if !token.IsExported(path[0]) && yamlform.Fold(path[0]) != yamlform.Fold(known) {
			return false
		}
	case len(path) > 1:
		return b.codec.HasField(t, path[1])
	case property.Type == "class":
		return slices.ContainsFunc(property.Members, func(m tmx.Property) bool { return b.codec.HasField(t, m.Name) })
	case !isMapping(property) || property.Text == "{}":
		return false
	}
	anyEntity := newCodec(func(yamlform.Node) (entity.ID, error) { return 0, nil })
	_, _, err := lay(anyEntity, reflect.Zero(t).Interface(), path[1:], property, func() {})
	return err == nil
}
