package system

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
)

// view is a cache's type, taken apart.
type view struct {
	fields  []ecs.Field
	without []*ecs.ComponentInfo
}

// newQuery returns the query for V, or fails the system and returns one that stays empty.
func newQuery[V any](c *Context) *ecs.Query {
	w, t := c.member().Host().World, reflect.TypeFor[V]()
	v, err := parseView(w, t)
	if c.Scene() == "" {
		err = errNoScene
	}
	if err != nil {
		c.Fail(fmt.Errorf("%w %v: %w", ErrCache, t, err))
		return w.EmptyQuery()
	}
	name := t.Name()
	if name == "" {
		name = "a cache"
	}
	return c.member().NewQuery(name, v.fields, v.without)
}

func parseView(w *ecs.World, t reflect.Type) (v view, err error) {
	if w.Hub().Parallel() {
		return v, ErrParallel
	}
	if t.Kind() != reflect.Struct {
		return v, errors.New("it must be a struct of slices")
	}
	for f := range t.Fields() {
		if err := v.add(w, f); err != nil {
			return v, fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	for _, f := range v.fields {
		if slices.Contains(v.without, f.Component) {
			return v, fmt.Errorf("it both has and is without %v", f.Component)
		}
	}
	return v, nil
}

func (v *view) add(w *ecs.World, f reflect.StructField) error {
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
	element := f.Type
	switch {
	case without && (f.Name != "_" || field.Optional):
		return errors.New(`"without" stands alone, on a field named _`)
	case element.Kind() == reflect.Slice && (!without || element.Name() == ""):
		element = element.Elem()
	case !without:
		return fmt.Errorf("it is a %v, and must be a slice", element)
	}
	if element == reflect.TypeFor[entity.ID]() && !without {
		v.fields = append(v.fields, ecs.Field{Offset: f.Offset})
		return nil
	}
	field.Component = w.Registry().InfoOf(element)
	if without {
		v.without = append(v.without, field.Component)
	} else {
		field.Write = field.Write && f.Name != "_"
		v.fields = append(v.fields, field)
	}
	return field.Component.Readable()
}
