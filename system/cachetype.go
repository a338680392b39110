package system

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
)

// cacheType is what the fields and tags of a cache's struct type ask of a query. The type in which an aimed
// handler receives one entity's components (see [OnEntity]) is read in the same way, but has pointers in place of slices.
type cacheType struct {
	holder  reflect.Kind         // the kind of the fields that hold components: Slice in a cache, and Pointer for an aimed handler
	fields  []ecs.Field          // the fields to fill; one with no component is for IDs
	without []*ecs.ComponentInfo // the components that entities must not have
}

// newQuery returns the query for a cache type, or fails the system and returns one that stays empty.
// Messages call the query by the type's name, or by name if the type has none.
func newQuery(c *Context, t reflect.Type, holder reflect.Kind, name string) *ecs.Query {
	parsed, err := parseCacheType(c, t, holder)
	if err != nil {
		c.Fail(fmt.Errorf("%w %v: %w", ErrCache, t, err))
		return ecs.EmptyQuery(c.runtime().World)
	}
	for i := 0; c.system().IsObserver() && i < len(parsed.fields); i++ {
		parsed.fields[i].Write = false
	}
	return c.system().NewQuery(cmp.Or(t.Name(), name), parsed.fields, parsed.without)
}

// newEntityQuery is newQuery for a type in which an aimed handler receives components.
func newEntityQuery(c *Context, t reflect.Type) *ecs.EntityQuery {
	return ecs.NewEntityQuery(newQuery(c, t, reflect.Pointer, "a handler"))
}

// parseCacheType checks that a system may make a cache of type t, and reads the fields of t.
func parseCacheType(c *Context, t reflect.Type, holder reflect.Kind) (parsed cacheType, err error) {
	parsed.holder = holder
	switch {
	case c.Scene() == "":
		return parsed, errNoScene
	case c.runtime().Dispatcher.Parallel():
		return parsed, ErrParallel
	case holder == reflect.Pointer && t.Kind() == reflect.Pointer: // a lone *T has the same layout as a struct with one *T field
		return parsed, parsed.addField(c.runtime().World, reflect.StructField{Type: t})
	case holder == reflect.Pointer && (t.Kind() != reflect.Struct || t.NumField() == 0):
		return parsed, errors.New("it must be a pointer to a component, or a struct of such pointers")
	case t.Kind() != reflect.Struct:
		return parsed, errors.New("it must be a struct of slices")
	}
	for f := range t.Fields() {
		if err := parsed.addField(c.runtime().World, f); err != nil {
			return parsed, fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	for _, f := range parsed.fields {
		if slices.Contains(parsed.without, f.Component) {
			return parsed, fmt.Errorf("it both has and is without %v", f.Component)
		}
	}
	return parsed, nil
}

// addField checks one field of the struct, and adds it to fields or to without.
func (ct *cacheType) addField(w *ecs.World, f reflect.StructField) error {
	field, without := ecs.Field{Offset: f.Offset, Write: true}, false
	words, tagged := f.Tag.Lookup("cache")
	if !tagged && strings.Contains(string(f.Tag), "cache:") {
		return errors.New(`its tag is malformed; write it as cache:"read"`)
	}
	for word := range strings.SplitSeq(words, ",") {
		switch strings.TrimSpace(word) {
		case "":
		case "read":
			field.Write = false
		case "optional":
			field.Optional = true
		case "without":
			without = true
		default:
			return fmt.Errorf("unknown tag %q; the tags are read, optional and without", word)
		}
	}
	// A "without" field may have the component's own type, or an unnamed slice of it or pointer to it.
	element := f.Type
	switch {
	case without && (f.Name != "_" || field.Optional):
		return errors.New(`"without" stands alone, on a field named _`)
	case !without && ct.holdsIDs(element):
		ct.fields = append(ct.fields, ecs.Field{Offset: f.Offset})
		return nil
	case element.Kind() == ct.holder && (!without || element.Name() == ""):
		element = element.Elem()
	case !without && ct.holder == reflect.Pointer:
		return fmt.Errorf("it is a %v, and must be a pointer to a component; to receive one component alone, take a pointer to it", element)
	case !without:
		return fmt.Errorf("it is a %v, and must be a slice", element)
	}
	field.Component = w.Registry().InfoOf(element)
	if without {
		ct.without = append(ct.without, field.Component)
	} else {
		field.Write = field.Write && f.Name != "_"
		ct.fields = append(ct.fields, field)
	}
	return field.Component.CheckQueryable()
}

// holdsIDs reports whether a field of type t receives entities' IDs: one for an aimed handler, and a slice of them in a cache.
func (ct *cacheType) holdsIDs(t reflect.Type) bool {
	if ct.holder == reflect.Pointer {
		return t == reflect.TypeFor[entity.ID]()
	}
	return t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[entity.ID]()
}
