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

// cacheType is what the fields and tags of a cache's struct type ask of a query.
type cacheType struct {
	fields  []ecs.Field          // the slices to fill; one with no component is the slice of IDs
	without []*ecs.ComponentInfo // the components that entities must not have
}

// newQuery returns the query for a cache type, or fails the system and returns one that stays empty.
func newQuery(c *Context, t reflect.Type) *ecs.Query {
	parsed, err := parseCacheType(c, t)
	if err != nil {
		c.Fail(fmt.Errorf("%w %v: %w", ErrCache, t, err))
		return ecs.EmptyQuery(c.runtime().World)
	}
	return c.system().NewQuery(cmp.Or(t.Name(), "a cache"), parsed.fields, parsed.without)
}

// parseCacheType checks that a system may make a cache of type t, and reads the fields of t.
func parseCacheType(c *Context, t reflect.Type) (parsed cacheType, err error) {
	switch {
	case c.Scene() == "":
		return parsed, errNoScene
	case c.runtime().Dispatcher.Parallel():
		return parsed, ErrParallel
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
	element := f.Type // a "without" field may have the component's own type, or an unnamed slice of it
	switch {
	case without && (f.Name != "_" || field.Optional):
		return errors.New(`"without" stands alone, on a field named _`)
	case element.Kind() == reflect.Slice && (!without || element.Name() == ""):
		element = element.Elem()
	case !without:
		return fmt.Errorf("it is a %v, and must be a slice", element)
	}
	if element == reflect.TypeFor[entity.ID]() && !without {
		ct.fields = append(ct.fields, ecs.Field{Offset: f.Offset})
		return nil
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
