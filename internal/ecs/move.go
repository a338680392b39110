package ecs

import "github.com/diorama/diorama/internal/ecs/entity"

// vacate gives up a row, and fills it with the table's last.
func (w *World) vacate(p *Page, row uint32) {
	if len(w.audit.outside) > 0 {
		w.audit.endLoans(w, &w.audit.outside)
	}
	t := p.table
	t.n--
	last, lastRow := t.end()
	if last != p || lastRow != row {
		id := last.ids[lastRow]
		w.records[entity.IndexOf(id)].loc = p.loc(row)
		p.ids[row], p.arrived, t.arrived = id, w.hub.Epoch, w.hub.Epoch
		copyLanes[wide](p.wide, last.wide, row, lastRow)
		copyLanes[narrow](p.narrow, last.narrow, row, lastRow)
	}
	if t.fussy || lastRow == 0 {
		w.finishVacating(p, row)
	}
}

// finishVacating does what only some tables need, and steps back a page if the last is empty.
func (w *World) finishVacating(p *Page, row uint32) {
	t := p.table
	last, lastRow := t.end()
	moved := last != p || lastRow != row
	if moved && t.tracked {
		w.markRow(p, row, DirtyStructure)
	}
	for i := range p.others {
		c := &last.others[i]
		if moved {
			c.move(p.others[i].at(row), c.at(lastRow))
		}
		c.forget(c.at(lastRow), 1)
	}
	if lastRow == 0 && last.index > 0 {
		t.tail = t.pages[last.index-1]
		w.trim(t, max(last.index+1, smallPages)) // one spare, so that a table on the boundary does not churn
	}
}

// move takes an entity to another table now. Components that it gains are left for the caller to write.
func (w *World) move(id ID, to *Archetype) {
	if to.full() {
		w.advance(to)
	}
	dst, row := to.end()
	to.n++
	r := &w.records[entity.IndexOf(id)]
	src, srcRow := w.PageAt(r.loc), r.loc&rowMask
	r.loc = dst.loc(row)
	dst.ids[row], dst.arrived, to.arrived = id, w.hub.Epoch, w.hub.Epoch
	pullLanes[wide](dst.wide, row, int(src.number), uintptr(srcRow))
	pullLanes[narrow](dst.narrow, row, int(src.number), uintptr(srcRow))
	if to.fussy || to.hooks+src.table.hooks > 0 {
		w.finishMoving(dst, row, src, srcRow)
	}
	w.vacate(src, srcRow)
}

func (w *World) finishMoving(dst *Page, row uint32, src *Page, srcRow uint32) {
	from, to := src.table, dst.table
	for i := range dst.others {
		c := &dst.others[i]
		if value := c.kind.At(src.loc(srcRow)); value != nil {
			c.move(c.at(row), value)
		}
	}
	if from.derived == nil && to.derived != nil {
		w.track(dst, row, 1)
	} else if to.tracked {
		w.markRow(dst, row, DirtyStructure)
	}
	if from.hooks+to.hooks > 0 {
		w.expose(to) // a wide table stops waiting when it is empty, and keeps its page
		w.noteMove(from, to, dst.ids[row])
	}
}
