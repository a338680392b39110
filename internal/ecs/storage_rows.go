package ecs

import (
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// This file moves and removes rows, which must not happen while a handler runs. Only initDirtyRows is safe then.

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
		dst, src := p.smallColumns, last.smallColumns[:len(p.smallColumns)] // the pages of one archetype have the same columns
		for i := range dst {
			c := &dst[i]
			layout.CopySmall(c.at(row), c.Elem(src[i].base, lastRow), c.Size)
		}
		for i := range p.slowColumns {
			c := &p.slowColumns[i]
			c.Copy(c.at(row), last.slowColumns[i].at(lastRow))
		}
		if a.tracksDirty {
			s.changes.markRow(p, row, DirtyStructure)
		}
	}
	for i := range last.slowColumns {
		last.slowColumns[i].ClearPointers(last.slowColumns[i].at(lastRow), 1)
	}
	if lastRow == 0 && last.index > 0 { // the tail page has become empty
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
	oldLoc := s.entities.Loc(entity.IndexOf(id))
	s.entities.SetLoc(entity.IndexOf(id), dst.loc(row))
	dst.ids[row], dst.arrivedAt, to.arrivedAt = id, s.dispatcher.Epoch, s.dispatcher.Epoch
	for i, columns := 0, dst.smallColumns; i < len(columns); i++ {
		c := &columns[i]
		if base := c.info.Column(oldLoc >> RowBits); base != nil {
			layout.CopySmall(c.at(row), c.Elem(base, oldLoc&rowMask), c.Size)
		}
	}
	for i := range dst.slowColumns {
		c := &dst.slowColumns[i]
		if value := c.info.At(oldLoc); value != nil {
			c.Copy(c.at(row), value)
		}
	}
	src := s.PageAt(oldLoc)
	from := src.archetype
	if to.derived != nil && from.derived == nil {
		s.initDirtyRows(dst, row, 1)
	} else if to.tracksDirty {
		s.changes.markRow(dst, row, DirtyStructure)
	}
	if from.hookCount+to.hookCount > 0 {
		s.matcher.add(to) // the matcher forgets a wide archetype that empties, and nextPage is not called to refill it
		s.hooks.queueMove(id, from, to)
	}
	s.removeRow(src, oldLoc&rowMask)
}

// initDirtyRows prepares n new rows of an archetype that tracks dirty rows. It marks them as dirty.
// If the archetype has a derived component, it zeroes that, and gives each entity its place in the spawn order.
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
