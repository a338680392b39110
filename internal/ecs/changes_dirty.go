package ecs

import (
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// This file is the half of the ChangeTracker that serves transform propagation. Writes and structural
// changes mark rows as dirty and list their pages, so a pass visits only the pages in which something happened.
//
// An archetype, and each of its pages, is linked if its entities are or were in a parent-child hierarchy.

// DirtyLevel says how much propagation must recompute after a write.
type DirtyLevel uint8

const (
	// DirtyPose means that only the row's own position, rotation or scale may differ.
	DirtyPose DirtyLevel = 1 + iota
	// DirtyStructure means that anything may differ: the entity is new in its row, or has another parent or layer.
	DirtyStructure
	// DirtyLayer is DirtyStructure, except that when a query hands out a whole
	// linked page, propagation compares the column with a copy to find the rows that differ.
	DirtyLayer
)

// SetDirtyLevel makes writes to the component mark rows as dirty.
func (c *ComponentInfo) SetDirtyLevel(level DirtyLevel) { c.dirtyLevel, c.tracksRows = level, true }

// DirtyRows says what happened in a page since propagation last saw it.
type DirtyRows struct {
	listed bool // the page is in the ChangeTracker's list of dirty pages
	// AllPoses and AllLayers mean that a query handed out a whole column with DirtyPose or DirtyLayer, respectively.
	AllPoses, AllLayers bool
	// PoseCopy and LayerCopy belong to propagation, which may keep copies of those columns here to compare with.
	PoseCopy, LayerCopy []byte
	// Pose holds the rows marked with DirtyPose, and Structure those marked with either other level.
	Pose, Structure bitset.Rows
}

// HierarchyObserver is told of the changes to linked archetypes that leave no row to mark. Propagation implements it.
type HierarchyObserver interface {
	// NodeRemoved is called when an entity of a linked archetype is removed, or loses its row in a restore.
	NodeRemoved(index uint32)
	// PageChanged is called when a linked archetype gains or releases the page with that number.
	PageChanged(number uint32)
}

// SetObserver sets the world's only observer.
func (t *ChangeTracker) SetObserver(o HierarchyObserver) { t.observer = o }

// Observer returns what SetObserver set.
func (t *ChangeTracker) Observer() HierarchyObserver { return t.observer }

func (t *ChangeTracker) nodeRemoved(id ID) {
	if t.observer != nil {
		t.observer.NodeRemoved(entity.IndexOf(id))
	}
}

func (t *ChangeTracker) pageChanged(p *Page) {
	if p.Linked() && t.observer != nil {
		t.observer.PageChanged(p.number)
	}
}

// dirtyList returns the list of the linked or the unlinked dirty pages. Separate passes compute the two.
func (t *ChangeTracker) dirtyList(linked bool) *[]*Page {
	if linked {
		return &t.dirtyLinked
	}
	return &t.dirtyUnlinked
}

// DirtyPages lists the linked or the unlinked pages that have dirty rows. Some may have become empty.
func (t *ChangeTracker) DirtyPages(linked bool) []*Page { return *t.dirtyList(linked) }

// ClearDirty clears the dirty rows of the pages that DirtyPages lists, and empties that list.
func (t *ChangeTracker) ClearDirty(linked bool) {
	list := t.dirtyList(linked)
	for _, p := range *list {
		d := p.dirty
		d.listed, d.AllPoses, d.AllLayers = false, false, false
		d.Pose.Clear()
		d.Structure.Clear()
	}
	clear(*list)
	*list = (*list)[:0]
}

// CanClearDirty reports whether propagation may run now. It may not in a parallel loop, or if a row waits to move.
// Nor may it if a row was marked in this epoch (see EpochStep): the pointer that was handed out
// for that row is still valid, and a later write through it would be missed.
func (t *ChangeTracker) CanClearDirty() bool {
	return t.markedAt != t.dispatcher.Epoch && !t.dispatcher.Parallel() && !t.commands.willMoveRows()
}

// NothingDirty reports whether propagation's results are current: no row is dirty, and no change of archetype is deferred.
func (t *ChangeTracker) NothingDirty() bool {
	return len(t.dirtyLinked)+len(t.dirtyUnlinked)+t.commands.PendingMoves() == 0
}

// listPage adds a page to the list of dirty pages, unless it is there already.
func (t *ChangeTracker) listPage(p *Page) {
	t.markedAt = t.dispatcher.Epoch
	if !p.dirty.listed {
		p.dirty.listed = true
		list := t.dirtyList(p.archetype.linked)
		*list = append(*list, p)
	}
}

// markRow marks one row as dirty. The page must track dirty rows. recordWrite repeats its usual case.
func (t *ChangeTracker) markRow(p *Page, row uint32, level DirtyLevel) {
	t.listPage(p)
	if level == DirtyPose {
		p.dirty.Pose.Add(row)
	} else {
		p.dirty.Structure.Add(row)
	}
}

// markPage marks every row as dirty. The page must track dirty rows.
func (t *ChangeTracker) markPage(p *Page, level DirtyLevel) {
	t.listPage(p)
	switch {
	case level == DirtyPose:
		p.dirty.AllPoses = true
	case level == DirtyLayer && p.archetype.linked:
		p.dirty.AllLayers = true
	default:
		p.dirty.Structure.Fill()
	}
}
