package ecs

import (
	"cmp"
	"fmt"

	"github.com/diorama/diorama/internal/ecs/layout"
)

// SpawnRequest describes a new entity for [Scene.Spawn].
type SpawnRequest struct {
	// Components and Overrides hold components, bundles, and a name, parent or UUID.
	// They count as one list of arguments, in which the later of two values of a type wins.
	Components, Overrides []any
	// Parent replaces any entity.ChildOf among the arguments, unless it is zero.
	Parent ID
	// Linked means that the entity is about to get children. It then starts in a linked archetype, which saves a move.
	Linked bool
}

func (r *SpawnRequest) argument(i int) *any {
	if i < len(r.Components) {
		return &r.Components[i]
	}
	return &r.Overrides[i-len(r.Components)]
}

// Spawn makes an entity that the home owns. If it returns an error, it has made none.
func (h *Scene) Spawn(r *SpawnRequest) (ID, error) {
	var options spawnOptions
	plan, err := h.prepare(r, &options, nil)
	if err != nil {
		return 0, err
	}
	a := plan.archetype
	if r.Linked || options.parent != 0 {
		a = h.linkedArchetype(a, options.parent)
	}
	id, p, row := h.newRow(a)
	columns := p.columns[:len(plan.columns)]
	for i := range plan.columns {
		s := &plan.columns[i]
		if dst, src := s.Elem(columns[i].base, row), s.addressIn(r.argument(s.argument)); s.Small {
			layout.CopySmall(dst, src, s.Size)
		} else {
			s.Clone(dst, src)
		}
	}
	if a.linked || len(plan.options) > 0 {
		options.apply(&h.world.entityData, id)
	}
	h.world.Flush()
	return id, nil
}

// Check returns the error that Spawn would, and the parent that it would use. It adds any UUID to reserved.
func (h *Scene) Check(r *SpawnRequest, reserved ReservedUUIDs) (parent ID, err error) {
	var options spawnOptions
	_, err = h.prepare(r, &options, reserved)
	return options.parent, err
}

// prepare finds the plan for a request, reads its options, and makes every check.
func (h *Scene) prepare(r *SpawnRequest, options *spawnOptions, reserved ReservedUUIDs) (*spawnPlan, error) {
	if h.closed() {
		return nil, h.closedError()
	}
	plan := h.world.planner.extendAll(h.emptyPlan, r.Components)
	if len(r.Overrides) > 0 {
		plan = h.world.planner.extendAll(plan, r.Overrides)
	}
	if plan.err != nil {
		return nil, h.spawnError(plan.err)
	}
	if len(plan.options) == 0 && r.Parent == 0 {
		return plan, nil
	}
	options.readAll(plan, r)
	if r.Parent != 0 {
		options.parent = r.Parent
	}
	return plan, h.spawnError(options.check(h.world, reserved))
}

// closed reports whether the home cannot take new entities now.
func (h *Scene) closed() bool { return h.removed || h.world.readOnly() }

func (h *Scene) closedError() error {
	return h.spawnError(cmp.Or(h.world.Writable(), fmt.Errorf("%w: it was removed", ErrNoScene)))
}

// spawnError adds the home's name to an error from spawning. It returns nil for nil.
func (h *Scene) spawnError(err error) error {
	switch {
	case err == nil:
		return nil
	case h == h.world.scenes.game:
		return fmt.Errorf("new entity: %w", err)
	}
	return fmt.Errorf("scene %q: new entity: %w", h.name, err)
}

// linkedArchetype returns the linked counterpart of a new entity's archetype. It first moves
// any parent to a linked archetype, so that parents tend to lie before their children in memory.
func (h *Scene) linkedArchetype(a *Archetype, parent ID) *Archetype {
	if parent != 0 {
		h.world.moveToLinked(parent)
	}
	return h.world.archetypes.linked(a)
}

// newRow issues an ID and appends a row for it. The caller writes the components.
// Appending moves no other row, so it is safe in a handler.
func (h *Scene) newRow(a *Archetype) (ID, *Page, uint32) {
	w := h.world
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
		w.commands.hide(a, 1)
	}
	return id, p, row
}

// SpawnAtomically calls spawn, and removes the entities that it made unless it reports success.
// Older entities that it made their children become roots. The caller must be inside a handler.
func (w *World) SpawnAtomically(spawn func() (ok bool)) {
	if checkpoint := w.commands.checkpoint(); !spawn() {
		w.remover.removeExactly(w.commands.spawnedSince(checkpoint))
	}
}
