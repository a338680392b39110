package ecs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Registry maps Go types to their [ComponentInfo] in one world. A type is registered by its first use.
// One that cannot be a component is registered too, with the error that any use of it returns.
type Registry struct {
	dispatcher *dispatch.Dispatcher
	byType     ptrmap.Map[ComponentInfo]
	all        []*ComponentInfo // in order of first use
	audited    bool             // the auditor is on

	// cache is a direct-mapped cache of byType, indexed by cacheSlot. A slot keeps the first type that claims it, and
	// until then holds &noComponent. Among 50 types about two find their slot taken, and cost a call at each look-up.
	cache [512]*ComponentInfo
}

// noComponent describes no type, and is never written. It spares the readers of Registry.cache a test for nil.
var noComponent ComponentInfo

func (r *Registry) init(dispatcher *dispatch.Dispatcher) {
	r.dispatcher = dispatcher
	for i := range r.cache {
		r.cache[i] = &noComponent
	}
}

func (r *Registry) cacheSlot(key ptrmap.Key) **ComponentInfo {
	return &r.cache[ptrmap.TypeHash(key)%uint32(len(r.cache))]
}

// CachedInfo guesses the description of T, in one load. The result may be that of another type or of none, but is not nil.
func CachedInfo[T any](w *World) *ComponentInfo { return *w.registry.cacheSlot(ptrmap.KeyFor[T]()) }

// audit makes every write by ID, to any present or future type, take the path that tells the auditor.
func (r *Registry) audit() {
	r.audited = true
	for _, c := range r.all {
		c.tracksRows = true
	}
}

// bundleField is one value inside a bundle: a struct that embeds entity.Bundle, and whose fields go to a new entity.
type bundleField struct {
	info   *ComponentInfo
	offset uintptr // from the start of the outermost bundle
	name   string
}

// InfoOf returns the description of a type, which it registers if need be.
// Registering is not safe in a parallel loop, so there a new type fails the tick.
func (r *Registry) InfoOf(t reflect.Type) *ComponentInfo {
	if c := r.byType.Get(ptrmap.TypeKey(t)); c != nil {
		return c
	}
	return r.register(t)
}

func (r *Registry) register(t reflect.Type) *ComponentInfo {
	if r.dispatcher.RefuseParallel() {
		return &ComponentInfo{name: t.String(), err: dispatch.ErrParallel}
	}
	c := &ComponentInfo{key: ptrmap.TypeKey(t), Type: layout.Of(t), name: t.String(), class: optionClasses[t]} // any other type gets classComponent
	c.skipOnCopy = hasField(t, func(f reflect.StructField) bool { return f.Type == reflect.TypeFor[entity.Private]() })
	if isBundle(t) {
		c.class, c.bundleFields = classBundle, r.flatten(t)
	}
	c.sortKey, c.err = sortKey{xxhash.Sum64String(c.Schema.Name), c.Ordinal()}, whyNotComponent(t, c)
	if t.Kind() != reflect.Interface {
		zero := reflect.Zero(t).Interface()
		c.directIface = *dataWord(&zero) == nil // otherwise the word points to a zero value
	}
	c.assignable, c.tracksRows = c.err == nil && !c.Schema.Deep, r.audited
	r.byType.Put(c.key, c)
	if slot := r.cacheSlot(c.key); *slot == &noComponent {
		*slot = c
	}
	r.all = append(r.all, c)
	return c
}

// optionClasses holds the types that give a new entity its name, parent or UUID instead of a component.
var optionClasses = map[reflect.Type]valueClass{
	reflect.TypeFor[entity.Name]():    className,
	reflect.TypeFor[entity.ChildOf](): classParent,
	reflect.TypeFor[uuid.UUID]():      classUUID,
}

// whyNotComponent returns the error for using a type as a component, or nil if it is a valid one.
func whyNotComponent(t reflect.Type, c *ComponentInfo) error {
	switch bad := entity.ErrComponent; {
	case c.class == classBundle:
		return fmt.Errorf("%w: %s is a bundle; give it to a new entity, or to World.Insert", bad, t)
	case c.class != classComponent:
		return fmt.Errorf("%w: %s is not a component; it can be given only to a new entity", bad, t)
	case t == reflect.TypeFor[ID]():
		return fmt.Errorf("%w: an entity.ID is not a component; to give a parent, use entity.ChildOf", bad)
	case t == reflect.TypeFor[string]():
		return fmt.Errorf("%w: a string is not a component; to give a name, use entity.Name", bad)
	case t.Kind() == reflect.Pointer:
		return fmt.Errorf("%w: %s is a pointer; pass the value", bad, t)
	case c.Schema.Err != nil && schema.IsArgumentList(t):
		return fmt.Errorf("%w: %w", bad, schema.ErrMissingDots)
	case c.Schema.Err != nil:
		return fmt.Errorf("%w: %w", bad, c.Schema.Err)
	}
	return nil
}

// isBundle reports whether t is entity.Bundle, or embeds it at any depth.
func isBundle(t reflect.Type) bool {
	return t == reflect.TypeFor[entity.Bundle]() || hasField(t, func(f reflect.StructField) bool { return f.Anonymous && isBundle(f.Type) })
}

func hasField(t reflect.Type, match func(reflect.StructField) bool) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(t.Fields()), match)
}

// flatten lists the values in a bundle, with those of nested bundles in their place.
func (r *Registry) flatten(bundle reflect.Type) (fields []bundleField) {
	for f := range bundle.Fields() {
		if f.Name == "_" {
			continue
		}
		for _, inner := range r.InfoOf(f.Type).contents() {
			fields = append(fields, bundleField{inner.info, f.Offset + inner.offset, cmp.Or(inner.name, f.Name)})
		}
	}
	return fields
}

// contents lists what a value of this type gives a new entity: the fields of a bundle, or else the value itself.
func (c *ComponentInfo) contents() []bundleField {
	if c.class == classBundle {
		return c.bundleFields
	}
	return []bundleField{{info: c}}
}
