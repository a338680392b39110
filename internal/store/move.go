package store

// vacate gives up a row, and fills it with the table's last.
func (w *World) vacate(loc uint32) {
	p, row := w.PageAt(loc), loc&rowMask
	t := p.table
	t.n--
	last, lastRow := t.end()
	if last.loc(lastRow) != loc {
		id := last.ids[lastRow]
		w.records[id.Index()].loc = loc
		p.ids[row], p.arrived = id, w.hub.Epoch
		from := last.columns[:len(p.columns)]
		for i := range p.columns {
			c := &p.columns[i]
			if dst, src := c.at(row), c.row(from[i].base, lastRow); c.quick {
				moveWords(dst, src, c.size)
			} else {
				c.move(dst, src)
			}
		}
		if t.tracked {
			w.markRow(p, row, Touched)
		}
	}
	if t.traced || lastRow == 0 {
		w.shrink(t)
	}
}

// shrink tidies up after a table's last row.
func (w *World) shrink(t *Table) {
	last, row := t.end()
	for i := range last.columns {
		c := &last.columns[i]
		c.forget(c.at(row), 1)
	}
	if row == 0 && last.index > 0 {
		t.tail = t.pages[last.index-1]
		w.trim(t, last.index+1) // one spare, so that a table on the boundary does not churn
	}
}

// move takes an entity to another table now. Components that it gains are left for the caller to write.
func (w *World) move(id ID, to *Table) {
	if to.full() {
		w.advance(to)
	}
	dst, row := to.end()
	to.n++
	r := &w.records[id.Index()]
	loc := r.loc
	r.loc = dst.loc(row)
	dst.ids[row], dst.arrived = id, w.hub.Epoch
	if to.tracked {
		w.track(dst, row, 1)
	}
	for i := range dst.columns {
		c := &dst.columns[i]
		switch base := c.kind.Base(loc >> RowBits); {
		case base == nil:
		case c.quick:
			moveWords(c.at(row), c.row(base, loc&rowMask), c.size)
		default:
			c.move(c.at(row), c.row(base, loc&rowMask))
		}
	}
	if from := w.PageAt(loc).table; len(from.hooked)+len(to.hooked) > 0 {
		w.note(from, id)
		w.note(to, id)
	}
	w.vacate(loc)
}
