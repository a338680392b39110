package ecs

import (
	"unsafe"

	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/layout"
)

// A location, or loc, identifies a row anywhere in a world: it is the page's number << RowBits | the row in that page.
const (
	RowBits  = bitset.RowBits
	PageRows = 1 << RowBits // the size of the largest page
	rowMask  = PageRows - 1
	maxPages = deferredBit >> RowBits
)

// smallPages is how many of an archetype's pages are smaller than PageRows.
const smallPages = 3

// pageSize is the number of rows in the i-th page of an archetype: 16, 64, 256 and then 1,024.
// The first pages are small because most archetypes hold a handful of entities.
func pageSize(i int) int { return 16 << (2 * min(i, smallPages)) }

// Page is a chunk of an archetype's rows, with an array for each component. Queries hand out a page as one batch.
// The arrays never move, so an archetype grows without copying anything or invalidating a pointer.
type Page struct {
	archetype   *Archetype
	ids         []ID       // as long as the page's capacity
	strips                 // the plan for copying a row; see page_strips.go
	columns     []column   // of the components that have a size, in the archetype's order, but with any derived one (see Derive) last
	slowColumns []column   // the columns whose type is not layout.Type.Small, which strips cannot copy
	firstRow    int        // the archetype's row that is this page's row 0
	index       int        // its position in the archetype's pages
	number      uint32     // its position in the world's pages
	arrivedAt   uint64     // the last epoch (time of the change-detection clock) in which an entity took one of its rows
	dirty       *DirtyRows // for transform propagation; nil unless the archetype tracksDirty
}

// column is the array of one component in one page. It has its own copy of the layout to save a load.
type column struct {
	base unsafe.Pointer
	layout.Type
	info *ComponentInfo
}

func (c *column) at(row uint32) unsafe.Pointer { return c.Elem(c.base, row) }

// noPage is the tail of an archetype that has no pages. It counts as full, and is never written.
var noPage = Page{index: -1}

// Number is the page's position in the world's pages, and the high bits of the locations of its rows.
func (p *Page) Number() uint32 { return p.number }

// Len is the number of rows in use.
func (p *Page) Len() int { return max(0, min(p.archetype.rows-p.firstRow, len(p.ids))) }

// Cap is the number of rows that the page has room for.
func (p *Page) Cap() int { return len(p.ids) }

// ID returns the entity in a row.
func (p *Page) ID(row uint32) ID { return p.ids[row] }

// Linked reports whether the page's entities are or were in a parent-child hierarchy.
func (p *Page) Linked() bool { return p.archetype.linked }

// Dirty returns the page's dirty rows, or nil if its entities have no transform and were never in a hierarchy.
func (p *Page) Dirty() *DirtyRows { return p.dirty }

func (p *Page) loc(row uint32) uint32 { return p.number<<RowBits | row }

// allocatePages makes n pages whose columns follow one another in memory. The processor's prefetcher
// then runs on from page to page, which halves the time of a loop in a world larger than its caches.
func allocatePages(a *Archetype, rows, n int) []Page {
	pages, ids := make([]Page, n), make([]ID, n*rows)
	for i := range pages {
		pages[i].archetype, pages[i].ids = a, ids[i*rows:][:rows:rows]
		if a.tracksDirty {
			pages[i].dirty = new(DirtyRows)
		}
	}
	addColumns := func(c *ComponentInfo) {
		slab := c.Allocate(n * rows)
		for i := range pages {
			p, col := &pages[i], column{c.Elem(slab, uint32(i*rows)), c.Type, c}
			p.columns = append(p.columns, col)
			if c.Small {
				p.addStrips(c, col.base)
			} else {
				p.slowColumns = append(p.slowColumns, col)
			}
		}
	}
	for _, c := range a.components {
		if c.Size > 0 && !c.derived {
			addColumns(c)
		}
	}
	if a.derived != nil {
		addColumns(a.derived) // last, so that the columns of a spawn plan line up with the first ones
	}
	return pages
}
