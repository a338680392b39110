package ecs

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/google/uuid"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// SpawnRequest describes a new entity for [Scene.Spawn].
type SpawnRequest struct {
	// Components and Overrides hold components, bundles (structs of components), and a name, parent or UUID.
	// They count as one list of arguments, in which the later of two values of a type wins.
	Components, Overrides []any
	// Parent replaces any entity.ChildOf among the arguments, unless it is zero.
	Parent ID
	// Linked means that the entity is about to get children. Entities in a hierarchy have
	// archetypes of their own, called linked, and starting in one saves a move.
	Linked bool
}

func (r *SpawnRequest) argument(i int) *any {
	if i < len(r.Components) {
		return &r.Components[i]
	}
	return &r.Overrides[i-len(r.Components)]
}

// Spawn makes an entity that the scene owns. If it returns an error, it has made none.
func (s *Scene) Spawn(r *SpawnRequest) (ID, error) {
	var options spawnOptions
	plan, err := s.prepare(r, &options, nil)
	if err != nil {
		return 0, err
	}
	w, a := s.world, plan.archetype
	if r.Linked || options.parent != 0 {
		a = w.linkedArchetype(a, options.parent)
	}
	id, p, row := w.newRow(a)
	columns := p.columns[:len(plan.columns)]
	for i := range plan.columns {
		c := &plan.columns[i]
		if dst, src := c.Elem(columns[i].base, row), c.addressIn(r.argument(c.argument)); c.Small {
			layout.CopySmall(dst, src, c.Size)
		} else {
			c.Clone(dst, src)
		}
	}
	if a.linked || len(plan.options) > 0 {
		options.apply(&w.entityData, id)
	}
	w.Flush()
	return id, nil
}

// Check returns the error that Spawn would, and the parent that it would use. It adds any UUID to reserved.
func (s *Scene) Check(r *SpawnRequest, reserved ReservedUUIDs) (parent ID, err error) {
	var options spawnOptions
	_, err = s.prepare(r, &options, reserved)
	return options.parent, err
}

// prepare finds the plan for a request, reads its options, and makes every check.
func (s *Scene) prepare(r *SpawnRequest, options *spawnOptions, reserved ReservedUUIDs) (*spawnPlan, error) {
	if s.closed() {
		return nil, s.closedError()
	}
	plan := s.world.planner.extendAll(s.emptyPlan, r.Components)
	if len(r.Overrides) > 0 {
		plan = s.world.planner.extendAll(plan, r.Overrides)
	}
	if plan.err != nil {
		return nil, s.spawnError(plan.err)
	}
	if len(plan.options) == 0 && r.Parent == 0 {
		return plan, nil
	}
	options.readAll(plan, r)
	options.parent = cmp.Or(r.Parent, options.parent)
	return plan, s.spawnError(options.check(s.world, reserved))
}

// closed reports whether the scene cannot take new entities now.
func (s *Scene) closed() bool { return s.removed || s.world.readOnly() }

func (s *Scene) closedError() error {
	return s.spawnError(cmp.Or(s.world.Writable(), fmt.Errorf("%w: it was removed", ErrNoScene)))
}

// spawnError adds the scene's name to an error from spawning. It returns nil for nil.
func (s *Scene) spawnError(err error) error {
	switch {
	case err == nil:
		return nil
	case s == s.world.scenes.game:
		return fmt.Errorf("new entity: %w", err)
	}
	return fmt.Errorf("scene %q: new entity: %w", s.name, err)
}

// linkedArchetype returns the linked counterpart of a new entity's archetype. It first moves
// any parent to a linked archetype, so that parents tend to lie before their children in memory.
func (w *World) linkedArchetype(a *Archetype, parent ID) *Archetype {
	w.moveToLinked(parent)
	return w.archetypes.linked(a)
}

// newRow issues an ID and appends a row for it. The caller writes the components.
// Appending moves no other row, so it is safe in an event handler.
func (w *World) newRow(a *Archetype) (ID, *Page, uint32) {
	if a.tailIsFull() {
		w.storage.nextPage(a)
	}
	p, row := a.end()
	id := w.entities.Issue(p.loc(row))
	p.ids[row], p.arrivedAt, a.arrivedAt = id, w.dispatcher.Epoch, w.dispatcher.Epoch
	a.rows++
	if a.tracksDirty {
		w.storage.initDirtyRows(p, row, 1)
	}
	if w.dispatcher.Depth() > 0 || a.hookCount > 0 || w.auditor.enabled { // otherwise the flush has nothing to do for the row
		w.commands.hide(a, 1) // from queries, until the flush
	}
	return id, p, row
}

// SpawnAtomically calls spawn, and removes the entities that it made unless it reports success.
// An older entity that spawn gave to one of those as a child becomes a root. The caller must be inside a handler.
func (w *World) SpawnAtomically(spawn func() (ok bool)) {
	if checkpoint := w.commands.checkpoint(); !spawn() {
		w.remover.removeExactly(w.commands.spawnedSince(checkpoint))
	}
}

// spawnOptions holds what a spawn must check by value, since the types in its spawnPlan do not settle it:
// the name, parent and UUID among the arguments, and the depth of recursive components.
// A zero name, parent or UUID counts as absent, so that a bundle can leave such a field unset.
type spawnOptions struct {
	name   string
	parent ID
	uuid   uuid.UUID
	err    error // a recursive component is nested too deeply
}

// ReservedUUIDs holds the UUIDs of entities that have been checked but not yet spawned,
// so that a spawn of many entities can refuse a repeated UUID before it makes any.
type ReservedUUIDs map[uuid.UUID]struct{}

// read records a name, parent or UUID, or checks the depth of a recursive component. A later value replaces an earlier one.
func (o *spawnOptions) read(c *ComponentInfo, value unsafe.Pointer) {
	switch c.class {
	case className:
		o.name = cmp.Or(*(*string)(value), o.name)
	case classParent:
		o.parent = cmp.Or(*(*ID)(value), o.parent)
	case classUUID:
		o.uuid = cmp.Or(*(*uuid.UUID)(value), o.uuid)
	default:
		o.err = cmp.Or(o.err, c.checkDepth(value))
	}
}

// readAll reads the options among the arguments of a request, given the plan for them.
func (o *spawnOptions) readAll(plan *spawnPlan, r *SpawnRequest) {
	for i := range plan.options {
		s := &plan.options[i]
		o.read(s.info, s.addressIn(r.argument(s.argument)))
	}
}

// check returns an error if a world cannot spawn an entity with the options.
// It adds the UUID to reserved, unless that is nil.
func (o *spawnOptions) check(w *World, reserved ReservedUUIDs) error {
	switch {
	case o.err != nil:
		return o.err
	case o.parent != 0 && (!w.entities.Alive(o.parent) || w.remover.isAnnouncing(o.parent)):
		return deadParentError(o.parent)
	case o.uuid == uuid.Nil:
		return nil
	}
	if holder, taken := w.names.Find(o.uuid); taken {
		return fmt.Errorf("%w: %v belongs to %s", entity.ErrUUID, o.uuid, w.names.Describe(holder))
	}
	if _, taken := reserved[o.uuid]; taken {
		return fmt.Errorf("%w: %v is given twice", entity.ErrUUID, o.uuid)
	}
	if reserved != nil {
		reserved[o.uuid] = struct{}{}
	}
	return nil
}

// apply gives a new entity its parent, name and UUID.
func (o *spawnOptions) apply(d *entityData, id ID) {
	if o.parent != 0 {
		d.hierarchy.Attach(entity.IndexOf(id), entity.IndexOf(o.parent))
	}
	if o.name != "" {
		d.names.SetName(id, o.name)
	}
	if o.uuid != uuid.Nil {
		d.names.SetUUID(id, o.uuid)
	}
}

// NameAmong returns the name that some components would give a new entity. In a parallel loop it returns "".
func (s *Scene) NameAmong(components []any) string {
	var o spawnOptions
	if w := s.world; !w.dispatcher.Parallel() {
		o.readAll(w.planner.extendAll(w.scenes.game.emptyPlan, components), &SpawnRequest{Components: components})
	}
	return o.name
}
