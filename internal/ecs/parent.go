package ecs

import (
	"fmt"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// SetParent makes child the last child of parent, or a root if parent is zero.
//
// Entities that are or were in a hierarchy have archetypes of their own, called linked, so both entities may have
// to move. Inside an event handler those moves are deferred, but the child has its new parent at once.
func (w *World) SetParent(child, parent ID) error {
	if w.isSimulated(parent) && w.canEdit(child) {
		anchor, err := w.local.anchors.For(parent)
		if err != nil {
			return err
		}
		parent = anchor
	}
	if err := w.CheckSetParent(child, parent); err != nil {
		return err
	}
	index := entity.IndexOf(child)
	if w.hierarchy.ParentOf(index) == entity.IndexOf(parent) {
		return nil
	}
	w.moveToLinked(parent)
	w.moveToLinked(child)
	w.hierarchy.Detach(index)
	w.hierarchy.Attach(index, entity.IndexOf(parent))
	// A row that is not in a linked page yet is marked when its deferred move brings it there.
	if loc := w.locOf(child); w.storage.PageAt(loc).Linked() {
		w.changes.markRow(w.storage.PageAt(loc), loc&rowMask, DirtyStructure)
	}
	w.Flush()
	return nil
}

// CheckSetParent returns the error that SetParent would, and changes nothing.
func (w *World) CheckSetParent(child, parent ID) error {
	switch {
	case !w.canEdit(child):
		return w.Editable(child)
	case parent == 0:
		return nil
	case !w.entities.Alive(parent) || w.remover.isAnnouncing(parent):
		return w.names.Errorf(child, "%w", deadParentError(parent))
	case w.hierarchy.Contains(entity.IndexOf(child), entity.IndexOf(parent)):
		return w.names.Errorf(child, "%w: it cannot be a child of %s", entity.ErrCycle, w.names.Describe(parent))
	}
	return nil
}

func deadParentError(parent ID) error { return fmt.Errorf("parent %v: %w", parent, entity.ErrDead) }

// moveToLinked moves an entity that joins a hierarchy to a linked archetype. It does nothing for ID zero.
// The entity stays in linked archetypes for life, so later changes of parent move no row.
func (w *World) moveToLinked(id ID) {
	if id == 0 {
		return
	}
	if a := w.ArchetypeOf(id); !a.linked {
		w.commands.move(id, a, w.archetypes.linked(a))
	}
}
