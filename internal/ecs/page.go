package ecs

import (
	"math"
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
)

// A location is a page's number and a row in it.
const (
	RowBits  = 10
	PageRows = 1 << RowBits
	rowMask  = PageRows - 1
	maxPages = pendingBit >> RowBits
)

// pageRows is the size of the i-th page of a table. The first ones are small,
// since most tables hold a handful of entities.
func pageRows(i int) int { return 16 << (2 * min(i, smallPages)) }

const smallPages = 3

// Page is a run of a table's rows. Its columns never move.
type Page struct {
	table *Archetype
	ids   []ID // as long as the page
	lanes
	columns []column // the components that have a size; a derived one is last
	others  []column // those that are not quick, and so have no lanes
	start   int      // the table's row that is this page's first
	index   int      // its place in the table
	number  uint32
	arrived uint64 // the epoch in which a row last came in
	marks   *DirtyRows

	refilled uint64 // the epoch in which rows last came in without marks, by a restore
}

type column struct {
	base unsafe.Pointer
	shape
	kind *ComponentInfo
}

func (c *column) at(row uint32) unsafe.Pointer { return c.row(c.base, row) }

// noPage is the tail of a table that has no pages. It is full, and never written.
var noPage = Page{index: -1}

// Number is the page's part of a location.
func (p *Page) Number() uint32 { return p.number }

// Len is the number of rows in use.
func (p *Page) Len() int { return max(0, min(p.table.n-p.start, len(p.ids))) }

// Cap is the number of rows that the page has room for.
func (p *Page) Cap() int { return len(p.ids) }

// ID returns the entity in a row.
func (p *Page) ID(row uint32) ID { return p.ids[row] }

// Linked reports whether the page's entities are or were in a hierarchy.
func (p *Page) Linked() bool { return p.table.linked }

// PageAt returns the page of a location.
func (w *World) PageAt(loc uint32) *Page { return w.pages[loc>>RowBits] }

// Loc returns a living entity's location. The world must be settled.
func (w *World) Loc(index uint32) uint32 { return w.records[index].loc }

func (p *Page) loc(row uint32) uint32 { return p.number<<RowBits | row }

// full reports whether the table must advance before it takes another row.
func (t *Archetype) full() bool { return t.n-t.tail.start == len(t.tail.ids) }

// end returns the page and row that the table's next entity will take.
func (t *Archetype) end() (*Page, uint32) { return t.tail, uint32(t.n - t.tail.start) }

func (w *World) advance(t *Archetype) {
	next := t.tail.index + 1
	if next == len(t.pages) {
		t.pages = append(t.pages, w.newPage(t))
	}
	t.tail = t.pages[next]
	if w.hub.Depth() == 0 { // otherwise a loop may be walking the lists
		w.expose(t)
	}
}

// newPage gives a table its next page: one that it gave up lately, or a fresh one.
func (w *World) newPage(t *Archetype) *Page {
	rows := pageRows(len(t.pages))
	var p *Page
	if rows == PageRows {
		p, _ = t.spare.Get().(*Page)
	}
	if p == nil {
		if len(t.fresh) == 0 {
			t.fresh = allocatePages(t, rows, min(1+len(t.pages)/12, 64))
		}
		p, t.fresh = &t.fresh[0], t.fresh[1:]
	}
	p.start, p.index, p.number = t.n, len(t.pages), w.pageNumber()
	w.pages[p.number] = p
	for _, k := range t.components {
		grow.To(&k.slots, int(p.number))
		k.slots[p.number] = slot{base: unsafe.Pointer(&noPage)} // any address serves for a component with no size
	}
	for _, c := range p.columns {
		c.kind.slots[p.number].base = c.base
	}
	if t.linked && w.follower != nil {
		w.follower.PageChanged(p.number)
	}
	return p
}

func (w *World) pageNumber() (number uint32) {
	if n := len(w.freePages) - 1; n >= 0 {
		number, w.freePages = w.freePages[n], w.freePages[:n]
		return number
	}
	if len(w.pages) == maxPages {
		panic("diorama: too many entities or sets of components for one world")
	}
	w.pages = append(w.pages, nil)
	return uint32(len(w.pages) - 1)
}

// allocatePages makes n pages whose columns follow one another in memory. The
// processor's prefetcher then runs on from page to page, which in a world larger
// than its caches halves the time of a loop.
func allocatePages(t *Archetype, rows, n int) []Page {
	pages, ids := make([]Page, n), make([]ID, n*rows)
	for i := range pages {
		pages[i].table, pages[i].ids = t, ids[i*rows:][:rows:rows]
		if t.tracked {
			pages[i].marks = new(DirtyRows)
		}
	}
	add := func(k *ComponentInfo) {
		slab := k.allocate(n * rows)
		for i := range pages {
			pages[i].addColumn(column{k.row(slab, uint32(i*rows)), k.shape, k})
		}
	}
	for _, k := range t.components {
		if k.size > 0 && !k.derived {
			add(k)
		}
	}
	if t.derived != nil {
		add(t.derived)
	}
	return pages
}

func (p *Page) addColumn(c column) {
	if p.columns = append(p.columns, c); c.quick {
		p.add(c.kind, c.base)
	} else {
		p.others = append(p.others, c)
	}
}

// trim gives up all but the first keep pages of a table. They must be empty.
// The table gets the large ones back if it needs them before the garbage collector does.
func (w *World) trim(t *Archetype, keep int) {
	for len(t.pages) > keep {
		last := len(t.pages) - 1
		p := t.pages[last]
		t.pages[last], t.pages = nil, t.pages[:last]
		for _, k := range t.components {
			k.slots[p.number] = slot{}
		}
		w.pages[p.number], w.freePages = nil, append(w.freePages, p.number)
		if t.linked && w.follower != nil {
			w.follower.PageChanged(p.number)
		}
		if p.start = math.MaxInt; len(p.ids) == PageRows { // it may still be among the marked, and must read as empty
			t.spare.Put(p)
		}
		if last <= smallPages {
			t.fresh = nil // a small table has no use for them
		}
	}
}
