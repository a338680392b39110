package ecs

import (
	"bytes"
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/hierarchy"
)

// Restore replaces the world's state with a copy of one of its snapshots. The caller first puts back any of the
// snapshot's scenes that were removed (see [Scene.Reinstate]). No OnEnter or OnLeave hook runs,
// and queries see every row as new.
//
// Only what differs is marked as dirty, so after a short rewind transform propagation keeps most of its work.
func (w *World) Restore(s *Snapshot) {
	w.hooks.queued = nil
	clear(w.auditor.checksums)
	w.entities.CopyFrom(&s.entities)
	w.names.CopyFrom(&s.names)
	w.spawnOrder.copyFrom(&s.spawnOrder)
	w.resources.CopyFrom(&s.resources)

	w.storage.restores++
	r := rowRestorer{&w.storage, &w.hierarchy, &s.hierarchy}
	for i := range s.archetypes {
		a := s.archetypes[i].archetype
		if a.collected { // the graph has dropped the archetype since the snapshot was taken
			a = w.archetypes.find(a.signature)
		}
		r.restore(a, &s.archetypes[i])
		a.restoredIn = w.storage.restores
	}
	for _, a := range w.archetypes.sorted() {
		if a.restoredIn < w.storage.restores { // the snapshot has no rows for it
			r.restore(a, &savedArchetype{})
		}
	}
	w.hierarchy.CopyFrom(&s.hierarchy) // only now, since the restorer compares the two
	for _, scene := range w.scenes.byName {
		for _, q := range scene.entered.queries {
			q.assumeEntered()
		}
	}
}

// rowRestorer overwrites the rows in a world's storage with those of a snapshot.
type rowRestorer struct {
	*Storage
	oldLinks, newLinks *hierarchy.Links
}

// restore gives an archetype exactly the saved rows. It writes over the pages that the archetype already has.
func (r rowRestorer) restore(a *Archetype, saved *savedArchetype) {
	oldRows := a.rows
	r.dropRows(a, len(saved.ids))
	a.rows, a.tail = 0, &noPage
	for _, savedNumber := range saved.pageNumbers {
		r.nextPage(a)
		p := a.tail
		ids := saved.ids[p.firstRow:min(len(saved.ids), p.firstRow+len(p.ids))]
		a.rows += len(ids)
		if a.tracksDirty {
			r.markChangedRows(p, p.ids[:max(0, min(oldRows-p.firstRow, len(ids)))], ids)
		}
		copy(p.ids, ids)
		p.arrivedAt, p.restoredAt, a.arrivedAt = r.dispatcher.Epoch, r.dispatcher.Epoch, r.dispatcher.Epoch
		for i, c := range a.components {
			if c.derived { // not in snapshots, since propagation computes it
				continue
			}
			dst, src := c.Column(p.number), c.Elem(saved.columns[i], uint32(p.firstRow))
			if a.tracksDirty && c.dirtyLevel != 0 && !bytes.Equal(c.Bytes(dst, len(ids)), c.Bytes(src, len(ids))) {
				r.changes.markPage(p, c.dirtyLevel)
			}
			c.CloneAll(dst, src, len(ids))
		}
		// The restored entity index refers to the page by its saved number.
		// If the number has changed, correct each entity's location (its page number and row).
		for row := 0; p.number != savedNumber && row < len(ids); row++ {
			r.entities.SetLoc(entity.IndexOf(ids[row]), p.loc(uint32(row)))
		}
	}
	r.releasePages(a, max(a.tail.index+2, smallPages)) // one empty page stays, as after a removal
}

// dropRows prepares to abandon all but the first keep rows of an archetype.
// It tells propagation that their entities are gone, and clears their pointers.
func (r rowRestorer) dropRows(a *Archetype, keep int) {
	if a.linked { // its entities are or were in a hierarchy
		a.eachID(keep, r.changes.nodeRemoved)
	}
	for _, p := range a.pages {
		if from := max(0, keep-p.firstRow); from < p.Len() {
			for i := range p.slowColumns {
				p.slowColumns[i].ClearPointers(p.slowColumns[i].at(uint32(from)), p.Len()-from)
			}
		}
	}
}

// markChangedRows marks the rows of a page that are about to get another entity, or whose entity gets another parent.
// The page holds oldIDs now, and will hold newIDs, which are at least as many.
func (r rowRestorer) markChangedRows(p *Page, oldIDs, newIDs []ID) {
	if !p.Linked() && slices.Equal(oldIDs, newIDs) {
		return
	}
	for row, id := range newIDs {
		switch i := entity.IndexOf(id); {
		case row >= len(oldIDs): // the row is new
		case oldIDs[row] != id:
			if p.Linked() {
				r.changes.nodeRemoved(oldIDs[row])
			}
		case !p.Linked() || r.oldLinks.ParentOf(i) == r.newLinks.ParentOf(i):
			continue // the same entity, with the same parent
		}
		r.changes.markRow(p, uint32(row), DirtyStructure)
	}
}
