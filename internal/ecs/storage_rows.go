package ecs

import (
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// This file moves and removes rows, which must not happen while an event handler runs. Only initDirtyRows is safe then.
// Each operation has a fast path that copies only the small, pointer-free components (the page's strips),
// and a separate function for the rest: the other columns (slowColumns), dirty rows, and OnEnter and OnLeave hooks.
// Keeping the rest out of line makes adding and removing a plain component 6 to 9% quicker.

// removeRow deletes a row by moving the archetype's last row into its place.
// The caller has already killed the row's entity, or given it a row elsewhere.
func (s *Storage) removeRow(p *Page, row uint32) {
	if len(s.auditor.outsideLoans) > 0 {
		s.auditor.endLoans(&s.auditor.outsideLoans)
	}
	a := p.archetype
	a.rows--
	last, lastRow := a.end()
	if last != p || lastRow != row {
		id := last.ids[lastRow]
		s.entities.SetLoc(entity.IndexOf(id), p.loc(row))
		p.ids[row], p.arrivedAt, a.arrivedAt = id, s.dispatcher.Epoch, s.dispatcher.Epoch
		copyWithinArchetype[layout.Piece16](p.strips16, last.strips16, row, lastRow)
		copyWithinArchetype[layout.Piece4](p.strips4, last.strips4, row, lastRow)
	}
	if a.slowMoves || lastRow == 0 {
		s.finishRemoval(p, row)
	}
}

// finishRemoval is the slow path of removeRow. It marks the refilled row as dirty,
// moves the slow columns, and steps the tail back if its page has become empty.
func (s *Storage) finishRemoval(p *Page, row uint32) {
	a := p.archetype
	last, lastRow := a.end()
	refilled := last != p || lastRow != row
	if refilled && a.tracksDirty {
		s.changes.markRow(p, row, DirtyStructure)
	}
	for i := range p.slowColumns {
		c := &last.slowColumns[i]
		if refilled {
			c.Copy(p.slowColumns[i].at(row), c.at(lastRow))
		}
		c.ClearPointers(c.at(lastRow), 1)
	}
	if lastRow == 0 && last.index > 0 {
		a.tail = a.pages[last.index-1]
		// One empty page stays, so that an archetype whose size wavers around a page boundary does not churn.
		s.releasePages(a, max(last.index+1, smallPages))
	}
}

// move gives an entity a row in another archetype, and copies the components that both archetypes have.
// The caller writes any that the entity gains. The entity must have no deferred move.
func (s *Storage) move(id ID, to *Archetype) {
	if to.tailIsFull() {
		s.nextPage(to)
	}
	dst, row := to.end()
	to.rows++
	from := s.entities.Loc(entity.IndexOf(id))
	s.entities.SetLoc(entity.IndexOf(id), dst.loc(row))
	src, srcRow := s.PageAt(from), from&rowMask
	dst.ids[row], dst.arrivedAt, to.arrivedAt = id, s.dispatcher.Epoch, s.dispatcher.Epoch
	copyAcrossArchetypes[layout.Piece16](dst.strips16, row, int(src.number), uintptr(srcRow))
	copyAcrossArchetypes[layout.Piece4](dst.strips4, row, int(src.number), uintptr(srcRow))
	if to.slowMoves || to.hookCount+src.archetype.hookCount > 0 {
		s.finishMove(dst, row, src, srcRow)
	}
	s.removeRow(src, srcRow)
}

// finishMove is the slow path of move. It copies the slow columns, marks the new row as dirty, and queues hooks.
func (s *Storage) finishMove(dst *Page, row uint32, src *Page, srcRow uint32) {
	from, to := src.archetype, dst.archetype
	for i := range dst.slowColumns {
		c := &dst.slowColumns[i]
		if value := c.info.At(src.loc(srcRow)); value != nil {
			c.Copy(c.at(row), value)
		}
	}
	if from.derived == nil && to.derived != nil {
		s.initDirtyRows(dst, row, 1)
	} else if to.tracksDirty {
		s.changes.markRow(dst, row, DirtyStructure)
	}
	if from.hookCount+to.hookCount > 0 {
		s.matcher.add(to) // the matcher forgets a wide archetype that empties, and nextPage is not called to refill it
		s.hooks.queueMove(dst.ids[row], from, to)
	}
}

// initDirtyRows prepares n new rows of an archetype that tracks dirty rows. It marks them as dirty.
// If the archetype has a derived component (GlobalTransform, which the engine computes), it zeroes that
// component and gives each entity the next number in the spawn order, which breaks ties in drawing.
func (s *Storage) initDirtyRows(p *Page, first uint32, n int) {
	for i := range uint32(n) {
		s.changes.markRow(p, first+i, DirtyStructure)
	}
	if derived := p.archetype.derived; derived != nil {
		clear(derived.Bytes(derived.At(p.loc(first)), n))
		for _, id := range p.ids[first:][:n] {
			s.spawnOrder.assign(id)
		}
	}
}
