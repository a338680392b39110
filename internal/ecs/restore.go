package ecs

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// Restore replaces the world's state with a copy of one of its snapshots. The caller first puts back any of the
// snapshot's scenes that were removed (see [Scene.Reinstate]). No OnEnter or OnLeave hook runs.
//
// It writes only what differs, and reports that to change tracking as any other write, so transform propagation
// keeps most of its work. Queries see every row as new, unless they ask for the difference; see [Query.NarrowToRestored].
func (w *World) Restore(s *Snapshot) {
	// A failure stops hooks and loops part of the way through, and a load may run code with hooks muted.
	// What a system has built from its queries may then be out of step with the world.
	inStep := w.dispatcher.Err() == nil && len(w.hooks.queued) == 0 && !s.imported
	w.hooks.queued = nil
	clear(w.auditor.checksums)
	w.entities.CopyFrom(&s.entities)
	w.names.CopyFrom(&s.names)
	w.resources.CopyFrom(&s.resources)

	w.storage.restores++
	w.storage.restoredAt = w.dispatcher.Epoch
	r := rowRestorer{Storage: &w.storage, old: &w.entityData, saved: &s.entityData, reportsSwaps: inStep}
	r.sameSerials = w.spawnOrder.agreesWith(&s.spawnOrder)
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
	// These come only now, since the restorer compares the old with the new.
	w.hierarchy.CopyFrom(&s.hierarchy)
	w.spawnOrder.copyFrom(&s.spawnOrder)
	for _, scene := range w.scenes.byName {
		for _, q := range scene.entered.queries {
			q.afterRestore(inStep)
		}
	}
}

// rowRestorer overwrites the rows in a world's storage with those of a snapshot.
type rowRestorer struct {
	*Storage
	old, saved   *entityData // the hierarchy and the spawn order, as they are now and in the snapshot
	sameSerials  bool        // no entity index has another place in the spawn order
	reportsSwaps bool        // queries are told of each archetype's rowSwaps
}

// restore gives an archetype exactly the saved rows. It writes over the pages that the archetype already has.
func (r *rowRestorer) restore(a *Archetype, saved *savedArchetype) {
	oldRows := a.rows
	a.swaps.reset()
	r.dropRows(a, len(saved.ids))
	a.rows, a.tail = 0, &noPage
	for _, savedNumber := range saved.pageNumbers {
		r.nextPage(a)
		p := a.tail
		ids := saved.ids[p.firstRow:min(len(saved.ids), p.firstRow+len(p.ids))]
		a.rows += len(ids)
		occupied := max(0, min(oldRows-p.firstRow, len(ids)))
		r.restoreIDs(p, occupied, ids)
		for i, c := range a.components {
			if !c.derived && c.Size > 0 { // a derived component is not in snapshots, since propagation computes it
				r.restoreColumn(p, c, c.Elem(saved.columns[i], uint32(p.firstRow)), occupied)
			}
		}
		// The restored entity index refers to the page by its saved number.
		// If the number has changed, correct each entity's location (its page number and row).
		for row := 0; p.number != savedNumber && row < len(ids); row++ {
			r.entities.SetLoc(entity.IndexOf(ids[row]), p.loc(uint32(row)))
		}
	}
	r.releasePages(a, max(a.tail.index+2, smallPages)) // one empty page stays, as after a removal
	a.reportSwaps(r.restores)
}

// dropRows prepares to abandon all but the first keep rows of an archetype. It vacates the others, and clears their pointers.
func (r *rowRestorer) dropRows(a *Archetype, keep int) {
	if a.rows <= keep {
		return
	}
	a.eachID(keep, func(id ID) { r.vacate(a, id) })
	for _, p := range a.pages {
		if from := max(0, keep-p.firstRow); from < p.Len() {
			for i := range p.slowColumns {
				p.slowColumns[i].ClearPointers(p.slowColumns[i].at(uint32(from)), p.Len()-from)
			}
		}
	}
}

// vacate records that an entity loses its row, though it may get another.
func (r *rowRestorer) vacate(a *Archetype, id ID) {
	if a.linked { // its entities are or were in a hierarchy
		r.changes.nodeRemoved(id)
	}
	if r.reportsSwaps {
		a.swaps.out = append(a.swaps.out, id)
	}
}

// restoreIDs gives a page, whose first rows are occupied, the saved entities. A row counts as an arrival
// if it gets another entity, or if its entity gets another parent or another place in the spawn order.
func (r *rowRestorer) restoreIDs(p *Page, occupied int, ids []ID) {
	a := p.archetype
	sameSerials, first := r.sameSerials || a.derived == nil, 0
	if sameSerials && !a.linked && slices.Equal(p.ids[:occupied], ids[:occupied]) {
		first = occupied
	}
	for row := first; row < len(ids); row++ {
		id := ids[row]
		if i := entity.IndexOf(id); row >= occupied || p.ids[row] != id {
			if row < occupied {
				r.vacate(a, p.ids[row])
			}
			if p.ids[row] = id; r.reportsSwaps {
				a.swaps.in = append(a.swaps.in, id)
			}
		} else if (!a.linked || r.old.hierarchy.ParentOf(i) == r.saved.hierarchy.ParentOf(i)) &&
			(sameSerials || r.old.spawnOrder.of(id) == r.saved.spawnOrder.of(id)) {
			continue
		}
		if p.arrivedAt, a.arrivedAt = r.dispatcher.Epoch, r.dispatcher.Epoch; a.tracksDirty {
			r.changes.markRow(p, uint32(row), DirtyStructure)
		}
	}
}

// compareBlock is how many rows restoreColumn compares at a time, before it looks at single rows.
const compareBlock = 32

// restoreColumn gives one column of a page the saved values, and records a write to each of the occupied rows that differs.
// Once a quarter of the rows have differed, it copies the rest unseen and records a write to the whole column.
// That saves nothing if the values must be cloned, so those are always compared.
func (r *rowRestorer) restoreColumn(p *Page, c *ComponentInfo, saved unsafe.Pointer, occupied int) {
	live, row, differing := c.Column(p.number), uint32(0), 0
	for int(row) < occupied {
		if differing > occupied/4 && !c.Schema.Deep {
			r.changes.recordColumnWrite(c, p)
			break
		}
		end := uint32(min(int(row)+compareBlock, occupied))
		if n := int(end - row); bytes.Equal(c.Bytes(c.Elem(live, row), n), c.Bytes(c.Elem(saved, row), n)) {
			row = end
		}
		for ; row < end; row++ {
			if dst, src := c.Elem(live, row), c.Elem(saved, row); !c.Schema.IsDeepCopy(src, dst) {
				c.Clone(dst, src)
				r.changes.recordWrite(c, p.loc(row))
				differing++
			}
		}
	}
	if n := p.Len() - int(row); n > 0 {
		c.CloneAll(c.Elem(live, row), c.Elem(saved, row), n)
	}
}
