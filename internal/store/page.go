package store

import (
	"unsafe"

	"github.com/diorama/diorama/internal/kernel"
)

// A location is a page's number and a row in it.
const (
	RowBits  = kernel.RowBits
	PageRows = 1 << RowBits
	rowMask  = PageRows - 1
	maxPages = pendingBit >> RowBits
)

// pageRows is the size of the i-th page of a table. The first ones are small,
// since most tables hold a handful of entities.
func pageRows(i int) int { return 16 << (2 * min(i, 3)) }

// Page is a run of a table's rows. Its columns never move.
type Page struct {
	table *Table
	ids   []ID // as long as the page
	lanes
	columns []column // the components that have a size; a derived one is last
	others  []column // those that are not quick, and so have no lanes
	start   int      // the table's row that is this page's first
	index   int      // its place in the table
	number  uint32
	arrived uint64 // the epoch in which a row last came in
	marks   *Marks
}

type column struct {
	base unsafe.Pointer
	shape
	kind *Kind
}

func (c *column) at(row uint32) unsafe.Pointer { return c.row(c.base, row) }

// noPage is the tail of a table that has no pages. It is full, and never written.
var noPage = Page{index: -1}

// Number is the page's part of a location.
func (p *Page) Number() uint32 { return p.number }

// Len is the number of rows in use.
func (p *Page) Len() int {
	if p.table == nil {
		return 0
	}
	return max(0, min(p.table.n-p.start, len(p.ids)))
}

// Cap is the number of rows that the page has room for.
func (p *Page) Cap() int { return len(p.ids) }

// ID returns the entity in a row.
func (p *Page) ID(row uint32) ID { return p.ids[row] }

// Linked reports whether the page's entities are or were in a hierarchy.
func (p *Page) Linked() bool { return p.table != nil && p.table.linked }

// PageAt returns the page of a location.
func (w *World) PageAt(loc uint32) *Page { return w.pages[loc>>RowBits] }

// Loc returns a living entity's location. The world must be settled.
func (w *World) Loc(index uint32) uint32 { return w.records[index].loc }

func (p *Page) loc(row uint32) uint32 { return p.number<<RowBits | row }

// full reports whether the table must advance before it takes another row.
func (t *Table) full() bool { return t.n-t.tail.start == len(t.tail.ids) }

// end returns the page and row that the table's next entity will take.
func (t *Table) end() (*Page, uint32) { return t.tail, uint32(t.n - t.tail.start) }

func (w *World) advance(t *Table) {
	next := t.tail.index + 1
	if next == len(t.pages) {
		t.pages = append(t.pages, w.newPage(t))
	}
	t.tail = t.pages[next]
	if w.hub.Depth() == 0 { // otherwise a loop may be walking the lists
		w.list(t)
	}
}

func (w *World) newPage(t *Table) *Page {
	rows := pageRows(len(t.pages))
	p := &Page{table: t, start: t.n, index: len(t.pages), ids: make([]ID, rows)}
	if n := len(w.freePages) - 1; n >= 0 {
		p.number, w.freePages = w.freePages[n], w.freePages[:n]
	} else if p.number = uint32(len(w.pages)); p.number < maxPages {
		w.pages = append(w.pages, nil)
	} else {
		panic("diorama: too many entities or sets of components for one world")
	}
	w.pages[p.number] = p
	p.columns = make([]column, 0, len(t.components))
	for _, k := range t.components {
		if short := int(p.number) + 1 - len(k.slots); short > 0 {
			k.slots = append(k.slots, make([]slot, short)...)
		}
		base := k.newArray(rows)
		k.slots[p.number] = slot{base: base}
		if k.size > 0 && !k.derived {
			p.columns = append(p.columns, column{base, k.shape, k})
		}
	}
	if d := t.derived; d != nil {
		p.columns = append(p.columns, column{d.Base(p.number), d.shape, d})
	}
	for _, c := range p.columns {
		if c.quick {
			p.add(c.kind, c.base)
		} else {
			p.others = append(p.others, c)
		}
	}
	if t.tracked {
		p.marks = new(Marks)
	}
	return p
}

// trim frees all but the first keep pages of a table. They must be empty.
func (w *World) trim(t *Table, keep int) {
	for len(t.pages) > keep {
		last := len(t.pages) - 1
		p := t.pages[last]
		t.pages[last], t.pages = nil, t.pages[:last]
		for _, k := range t.components {
			k.freeArray(k.slots[p.number].base, len(p.ids))
			k.slots[p.number] = slot{}
		}
		if p.marks != nil {
			w.enlist(p)
		}
		w.pages[p.number] = nil
		w.freePages = append(w.freePages, p.number)
		*p = Page{number: p.number, marks: p.marks}
	}
}
