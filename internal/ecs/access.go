package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/ptrmap"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// This file reads, writes, adds and removes the components of one entity, by its ID.
//
// The entity index maps an ID to a location (loc): a page number and a row, packed into 32 bits. While an event handler
// runs, no row may move, so a change of archetype is deferred to the [CommandBuffer]. The location then has deferredBit
// set and indexes the buffer's moves, and an added component is staged: kept in the buffer until the entity has its new row.

// ArchetypeOf returns the archetype where a living entity belongs, counting a deferred move.
func (w *World) ArchetypeOf(id ID) *Archetype {
	loc := w.entities.Loc(entity.IndexOf(id))
	if loc&deferredBit != 0 {
		return w.commands.moves[loc&^deferredBit].to
	}
	return w.storage.PageAt(loc).archetype
}

// locOf returns the location of the row that a living entity occupies now, even if it has a deferred move.
func (w *World) locOf(id ID) uint32 {
	loc := w.entities.Loc(entity.IndexOf(id))
	if loc&deferredBit != 0 {
		return w.commands.moves[loc&^deferredBit].loc
	}
	return loc
}

// Read returns the address of an entity's component, or nil if the entity is dead or lacks it.
// It is the hottest lookup, and is written so that everything it calls is inlined.
func (w *World) Read(c *ComponentInfo, id ID) unsafe.Pointer {
	if !w.entities.Alive(id) {
		return nil
	}
	loc := w.entities.Loc(entity.IndexOf(id))
	if value := c.At(loc); value != nil || loc&deferredBit == 0 { // At gives nil for a deferred location
		return value
	}
	m := &w.commands.moves[loc&^deferredBit]
	if !m.to.Has(c) {
		return nil
	}
	if value := w.commands.findStaged(m, c); value != nil {
		return value
	}
	return c.At(m.loc)
}

// ReadType is Read for a Go type. It never registers the type, so any number of goroutines may call it at once.
func (w *World) ReadType(t reflect.Type, id ID) unsafe.Pointer {
	if c := w.registry.byType.Get(ptrmap.TypeKey(t)); c != nil {
		return w.Read(c, id)
	}
	return nil
}

// Write is Read for a caller that may change the value, so the component counts as written.
// In a parallel loop it fails the tick.
func (w *World) Write(c *ComponentInfo, id ID) unsafe.Pointer {
	value := w.Read(c, id)
	if !w.dispatcher.RefuseParallel() && value != nil {
		w.changes.recordWrite(c, w.locOf(id))
		if w.auditor.enabled {
			w.auditor.lendPointer(c, id)
		}
	}
	return value
}

// WriteType is Write for a Go type, which it registers if need be.
func (w *World) WriteType(t reflect.Type, id ID) unsafe.Pointer {
	return w.Write(w.registry.InfoOf(t), id)
}

// Set adds or replaces a component with a deep copy of the value at src. During Render it can only replace.
func (w *World) Set(c *ComponentInfo, id ID, src unsafe.Pointer) error {
	if c.err != nil {
		return w.names.Errorf(id, "%w", c.err)
	}
	if !w.entities.Alive(id) || w.dispatcher.Parallel() {
		return fmt.Errorf("setting %s: %w", c, w.Editable(id))
	}
	if c.HasPointers && c.Schema.Recursive {
		if err := c.checkDepth(src); err != nil {
			return w.names.Errorf(id, "%w", err)
		}
	}
	if w.auditor.enabled {
		w.auditor.lendToSet(c, id)
	}
	from := w.ArchetypeOf(id)
	to := from.edge(&c.addEdge) // inlined, which saves a call in the usual case
	if to == nil {
		to = w.archetypes.with(from, c)
	}
	switch {
	case to == from:
		c.Clone(w.Write(c, id), src)
	case to == nil:
		return w.names.Errorf(id, "%w", c.conflictError())
	case w.frozen != nil:
		return fmt.Errorf("setting %s: %w", c, w.Editable(id))
	case w.dispatcher.Depth() > 0:
		c.Clone(w.commands.deferAdd(id, to, c, &w.changes), src)
	default:
		w.storage.move(id, to)
		c.Clone(c.At(w.entities.Loc(entity.IndexOf(id))), src)
		w.Flush()
	}
	return nil
}

// RemoveComponent takes a component from an entity. It is an error if the entity lacks it.
func (w *World) RemoveComponent(c *ComponentInfo, id ID) error {
	switch {
	case c.err != nil:
		return w.names.Errorf(id, "%w", c.err)
	case !w.canEdit(id):
		return fmt.Errorf("removing %s: %w", c, w.Editable(id))
	}
	from := w.ArchetypeOf(id)
	to := from.edge(&c.removeEdge)
	if to == nil {
		if !from.Has(c) {
			return w.names.Errorf(id, "%w %s", entity.ErrMissing, c)
		}
		to = from.setEdge(&c.removeEdge, w.archetypes.without(from, c))
	}
	w.commands.move(id, from, to)
	w.Flush()
	return nil
}

// Insert sets several components or bundles (structs of components). If one is refused, it sets none.
func (w *World) Insert(id ID, components []any) error {
	if !w.entities.Alive(id) || w.dispatcher.Parallel() {
		return w.Editable(id)
	}
	// The plan for spawning these values says which components they hold, and where.
	plan := w.planner.extendAll(w.scenes.game.emptyPlan, components)
	if plan.err != nil {
		return w.names.Errorf(id, "%w", plan.err)
	}
	var options spawnOptions
	if options.readAll(plan, &SpawnRequest{Components: components}); options.err != nil {
		return w.names.Errorf(id, "%w", options.err)
	}
	if options != (spawnOptions{}) {
		return w.names.Errorf(id, "%w: a name, parent or UUID can be given only to a new entity", entity.ErrComponent)
	}
	to := w.ArchetypeOf(id)
	for _, c := range plan.archetype.components {
		if c.derived { // computed by the engine, and added together with its source
			continue
		}
		if to = w.archetypes.with(to, c); to == nil {
			return w.names.Errorf(id, "%w", c.conflictError())
		}
	}
	if w.frozen != nil && to != w.ArchetypeOf(id) {
		return w.Editable(id)
	}
	defer w.dispatcher.Leave(w.dispatcher.Enter()) // defers the moves, so that the entity moves once
	for _, c := range plan.archetype.components {
		value := unsafe.Pointer(w) // any address serves for a component with no size
		if i := slices.IndexFunc(plan.columns, func(s valueSource) bool { return s.info == c }); i >= 0 {
			value = plan.columns[i].addressIn(&components[plan.columns[i].argument])
		}
		if !c.derived {
			_ = w.Set(c, id, value) // all that could fail is checked above
		}
	}
	return nil
}

// CopyComponents returns deep copies of an entity's components, in no useful order.
// It leaves out the types that have an entity.Private field.
func (w *World) CopyComponents(id ID) (values []any) {
	if !w.entities.Alive(id) {
		return nil
	}
	for _, c := range w.ArchetypeOf(id).components {
		if c.skipOnCopy {
			continue
		}
		v := reflect.New(c.Schema.Go)
		w.copyComponent(c, id, v.UnsafePointer())
		values = append(values, v.Elem().Interface())
	}
	return values
}
