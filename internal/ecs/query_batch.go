package ecs

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/bitset"
)

// Batch is a run of consecutive rows in one page: the unit in which a [Query] hands out entities.
type Batch struct {
	page    *Page
	from, n uint32
}

// Empty reports whether the batch has no rows.
func (b Batch) Empty() bool { return b.n == 0 }

// IDs returns the batch's entities. The slice is the page's own, and must not be written.
func (b Batch) IDs() []ID { return b.page.ids[b.from : b.from+b.n] }

// Split appends the batch to pieces, cut into batches of at most maxRows rows.
func (b Batch) Split(pieces []Batch, maxRows uint32) []Batch {
	for from := b.from; from < b.from+b.n; from += maxRows {
		pieces = append(pieces, Batch{b.page, from, min(maxRows, b.from+b.n-from)})
	}
	return pieces
}

// TakeRun removes the first run of consecutive rows from a set, and returns that part of b, which
// must start at row 0. The result is empty once the set has no more rows within b.
func (b Batch) TakeRun(rows *bitset.Rows) Batch {
	from, n := rows.TakeRun()
	// The set may hold rows past the end of b, so the run is clipped.
	return Batch{b.page, from, min(n, b.n-min(from, b.n))}
}

// Cursor walks a query's pages, as one batch each. No row may move meanwhile,
// so it must be used inside an event handler, or between the dispatcher's Enter and Leave.
type Cursor struct {
	query           *Query
	archetype, page int // the positions of the next page
}

// Cursor returns a cursor before the first batch.
func (q *Query) Cursor() Cursor {
	q.refresh()
	return Cursor{query: q}
}

// Next returns the next batch, or an empty one at the end. It is only just small enough to be inlined.
func (c *Cursor) Next() Batch {
	for archetypes := c.query.archetypes; c.archetype < len(archetypes); c.archetype, c.page = c.archetype+1, 0 {
		if a := archetypes[c.archetype]; c.page < len(a.pages) {
			p := a.pages[c.page]
			if n := min(a.rows-a.hiddenRows-p.firstRow, len(p.ids)); n > 0 {
				c.page++
				return Batch{page: p, n: uint32(n)}
			}
		}
	}
	return Batch{}
}

// AcquireNext is [Cursor.Next] and [Query.Acquire] in one call. It returns false at the end.
func (c *Cursor) AcquireNext(view unsafe.Pointer) bool {
	b := c.Next()
	if b.n == 0 {
		return false
	}
	q := c.query
	q.fillView(b.page, 0, int(b.n), view, q.world.dispatcher.Epoch)
	q.reportAcquired(b)
	return true
}

// Acquire points the slices of a view at a batch, and counts the query's Write fields as written there.
// A view is the user's struct of slices; see [Field].
func (q *Query) Acquire(b Batch, view unsafe.Pointer) {
	q.fillView(b.page, b.from, int(b.n), view, q.world.dispatcher.Epoch)
	q.reportAcquired(b)
}

// Bind points the slices of a view at part of a batch that has been acquired.
// It writes nothing but the view, so the goroutines of a parallel loop may call it.
func (q *Query) Bind(b Batch, view unsafe.Pointer) { q.fillView(b.page, b.from, int(b.n), view, 0) }

// sliceHeader is the runtime's layout of any slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// fillView points the slices of a view at n rows of a page. Unless stamp is zero, it also records stamp as the time
// of the latest write to the columns of the Write fields. EpochStep explains stamps and epochs.
// It makes no calls, since it is much of a short loop's cost.
func (q *Query) fillView(p *Page, from uint32, n int, view unsafe.Pointer, stamp uint64) {
	for i := range q.fields {
		f := &q.fields[i]
		slice, c := (*sliceHeader)(unsafe.Add(view, f.Offset)), f.Component
		slice.len, slice.cap = n, n
		switch {
		case c == nil:
			slice.data = unsafe.Pointer(&p.ids[from])
		case int(p.number) >= len(c.columns) || c.columns[p.number].base == nil: // an optional component that the page lacks
			slice.data, slice.len, slice.cap = nil, 0, 0
		default:
			column := &c.columns[p.number]
			if f.Write && stamp != 0 && column.stamp != stamp {
				c.writes.lastStamp = stamp
				if epochStart := stamp &^ sharedStamp; column.stamp >= epochStart {
					column.stamp = stamp | sharedStamp // the column has another writer in this epoch, so no loop may skip it as its own
				} else {
					column.stamp = stamp
				}
			}
			slice.data = c.Elem(column.base, from)
		}
	}
}

// reportAcquired marks an acquired batch's page as dirty and tells the auditor, where those apply. It is inlined.
func (q *Query) reportAcquired(b Batch) {
	if b.page.dirty != nil || q.world.auditor.enabled {
		q.markAndLend(b)
	}
}

// markAndLend marks the page as dirty for transform propagation, if the query writes a component that
// propagation watches. It also tells the [Auditor], if that is on, which components were handed out.
func (q *Query) markAndLend(b Batch) {
	for _, f := range q.fields {
		if f.Write && f.Component.dirtyLevel != 0 && b.page.dirty != nil && f.Component.Column(b.page.number) != nil {
			q.world.changes.markPage(b.page, f.Component.dirtyLevel)
		}
	}
	if q.world.auditor.enabled {
		q.world.auditor.lendBatch(q, b)
	}
}
