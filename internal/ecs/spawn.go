package ecs

import (
	"cmp"
	"fmt"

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
//
// The arguments escape to the heap, so a caller allocates each one that is not a constant, although Spawn only copies
// them. That must stay so. An interface holds a component that is a single pointer, such as a struct with one func field,
// in place of the address of the value, and escape analysis cannot tell the two cases apart. If the arguments
// did not escape, what that pointer refers to could stay on the caller's stack. [Scene.SpawnValue] has no such cost.
func (s *Scene) Spawn(r *SpawnRequest) (ID, error) {
	w, plan := s.world, s.emptyPlan
	for i := range r.Components {
		plan = plan.cached(typeWord(&r.Components[i]))
	}
	for i := range r.Overrides {
		plan = plan.cached(typeWord(&r.Overrides[i]))
	}
	a := plan.archetype
	var options spawnOptions
	if !plan.plain || r.Parent != 0 || r.Linked || s.closed() {
		var err error
		if plan, err = s.prepare(plan, r, &options, nil); err != nil {
			return 0, err
		}
		if a = plan.archetype; r.Linked || options.parent != 0 {
			a = w.linkedArchetype(a, options.parent)
		}
	}
	id, p, row := w.newRow(a)
	copyFromArguments[layout.Piece16](p.strips16, row, plan.pieces16, r)
	copyFromArguments[layout.Piece4](p.strips4, row, plan.pieces4, r)
	for i := range plan.slowColumns {
		c := &plan.slowColumns[i]
		c.Clone(p.slowColumns[i].at(row), c.addressIn(r.argument(c.argument)))
	}
	if len(plan.options) > 0 || r.Parent != 0 {
		options.apply(w, id)
	}
	w.Flush()
	return id, nil
}

// Check returns the error that Spawn would, and the parent that it would use. It adds any UUID to reserved.
func (s *Scene) Check(r *SpawnRequest, reserved ReservedUUIDs) (parent ID, err error) {
	var options spawnOptions
	_, err = s.prepare(&noPlan, r, &options, reserved)
	return cmp.Or(options.parent, options.simulatedParent), err
}

// prepare reads the options of a request, and makes every check. It returns the plan, which it builds if that is &noPlan.
func (s *Scene) prepare(plan *spawnPlan, r *SpawnRequest, options *spawnOptions, reserved ReservedUUIDs) (*spawnPlan, error) {
	if s.closed() {
		return nil, s.closedError()
	}
	if planner := &s.world.planner; plan == &noPlan {
		plan = planner.extendAll(planner.extendAll(s.emptyPlan, r.Components), r.Overrides)
	}
	if plan.err != nil {
		return nil, s.spawnError(plan.err)
	}
	if options.readAll(plan, r); r.Parent != 0 {
		options.parent = r.Parent
	}
	if err := options.check(s.world, reserved); err != nil {
		return nil, s.spawnError(err)
	}
	return plan, nil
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
