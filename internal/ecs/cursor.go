package ecs

import "unsafe"

// Batch is a run of rows in one page.
type Batch struct {
	page    *Page
	from, n uint32
}

// IDs returns the batch's entities.
func (b Batch) IDs() []ID { return b.page.ids[b.from : b.from+b.n] }

// Split appends the batch in pieces of at most so many rows.
func (b Batch) Split(pieces []Batch, rows uint32) []Batch {
	for from := b.from; from < b.from+b.n; from += rows {
		pieces = append(pieces, Batch{b.page, from, min(rows, b.from+b.n-from)})
	}
	return pieces
}

// Cursor walks a query's batches, inside a handler or between the hub's Enter and Leave.
type Cursor struct {
	query *Query
	table int
	page  int
}

// Cursor returns a cursor before the first batch.
func (q *Query) Cursor() Cursor {
	q.refresh()
	return Cursor{query: q}
}

// Next returns the next batch, or one with no rows.
func (c *Cursor) Next() Batch {
	for tables := c.query.tables; c.table < len(tables); c.table, c.page = c.table+1, 0 {
		if t := tables[c.table]; c.page < len(t.pages) {
			p := t.pages[c.page]
			if n := min(t.n-t.hidden-p.start, len(p.ids)); n > 0 {
				c.page++
				return Batch{page: p, n: uint32(n)}
			}
		}
	}
	return Batch{}
}

// Empty reports whether the batch has no rows.
func (b Batch) Empty() bool { return b.n == 0 }

// header is the layout of any slice.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

// Bind points the slices of the view at a batch that has been handed out. It writes nothing else.
func (q *Query) Bind(b Batch, view unsafe.Pointer) { q.fill(b.page, b.from, int(b.n), view, 0) }

// Acquire is Fill that hands the batch out: its fields without "read" count as written.
func (q *Query) Acquire(b Batch, view unsafe.Pointer) { q.hand(b, view, q.world.hub.Epoch) }

// AcquireNext moves to the next batch, if there is one, and hands it out.
func (c *Cursor) AcquireNext(view unsafe.Pointer) bool {
	b := c.Next()
	if b.n == 0 {
		return false
	}
	q := c.query
	q.fill(b.page, 0, int(b.n), view, q.world.hub.Epoch)
	q.report(b)
	return true
}

func (q *Query) hand(b Batch, view unsafe.Pointer, stamp uint64) {
	q.fill(b.page, b.from, int(b.n), view, stamp)
	q.report(b)
}

// fill stamps the written columns too, unless stamp is zero. It calls nothing, being much of a short loop's cost.
func (q *Query) fill(p *Page, from uint32, n int, view unsafe.Pointer, stamp uint64) {
	for i := range q.fields {
		f := &q.fields[i]
		h, k := (*header)(unsafe.Add(view, f.Offset)), f.Component
		h.len, h.cap = n, n
		switch {
		case k == nil:
			h.data = unsafe.Pointer(&p.ids[from])
		case int(p.number) >= len(k.slots) || k.slots[p.number].base == nil:
			h.data, h.len, h.cap = nil, 0, 0
		default:
			s := &k.slots[p.number]
			if f.Write && stamp != 0 && s.stamp != stamp {
				if k.wroteAt = stamp; s.stamp >= stamp&^askers { // another has written in this epoch too
					s.stamp = stamp | askers
				} else {
					s.stamp = stamp
				}
			}
			h.data = k.row(s.base, from)
		}
	}
}

// report tells propagation and the audit of a batch that was handed out.
func (q *Query) report(b Batch) {
	if b.page.marks != nil || q.world.audit.on {
		q.reportNow(b)
	}
}

func (q *Query) reportNow(b Batch) {
	for _, f := range q.fields {
		if f.Write && f.Component.watch != 0 && b.page.marks != nil && f.Component.Column(b.page.number) != nil {
			q.world.markPage(b.page, f.Component.watch)
		}
	}
	if q.world.audit.on {
		q.world.audit.lendBatch(q, b)
	}
}
