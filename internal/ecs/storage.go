package ecs

import (
	"math"
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/entityindex"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// Storage gives archetypes their pages, numbers those pages, and moves rows between them (see storage_rows.go).
// It acts at once. The [CommandBuffer] decides when a move is safe.
type Storage struct {
	dispatcher *dispatch.Dispatcher
	entities   *entityindex.Index
	spawnOrder *spawnOrder

	// These are told when a page or a row comes or goes.
	matcher *queryMatcher
	changes *ChangeTracker
	hooks   *hookQueue
	auditor *Auditor

	pages       []*Page // by number; nil for number 0 and for the free numbers
	freeNumbers []uint32
	restores    uint64 // how many restores there have been
	restoredAt  uint64 // the epoch of the latest, or zero
}

// PageAt returns the page of a location, which is a page number << RowBits | a row in that page.
func (s *Storage) PageAt(loc uint32) *Page { return s.pages[loc>>RowBits] }

// EachPage visits the pages that have a component, in no useful order. Some may be empty.
func (s *Storage) EachPage(c *ComponentInfo, visit func(*Page)) {
	for number, column := range c.columns {
		if column.base != nil {
			visit(s.pages[number])
		}
	}
}

// nextPage moves an archetype's tail on to its next page, which it adds if need be.
func (s *Storage) nextPage(a *Archetype) {
	next := a.tail.index + 1
	if next == len(a.pages) {
		s.addPage(a)
	}
	a.tail = a.pages[next]
	if s.dispatcher.Depth() == 0 { // otherwise a loop may be walking a query's archetypes, and the flush does this
		s.matcher.add(a)
	}
}

// addPage gives an archetype one more page: one that it released lately, or a fresh one.
func (s *Storage) addPage(a *Archetype) {
	rows := pageSize(len(a.pages))
	var p *Page
	if rows == PageRows {
		p, _ = a.sparePages.Get().(*Page)
	}
	if p == nil {
		if len(a.freshPages) == 0 { // to limit unused memory, a large archetype grows by a twelfth at a time, and by at most 64 pages
			a.freshPages = allocatePages(a, rows, min(1+len(a.pages)/12, 64))
		}
		p, a.freshPages = &a.freshPages[0], a.freshPages[1:]
	}
	p.firstRow, p.index, p.number = a.rows, len(a.pages), s.takeNumber()
	s.pages[p.number], a.pages = p, append(a.pages, p)
	for _, c := range a.components {
		grow.To(&c.columns, int(p.number))
		c.columns[p.number] = columnRef{base: unsafe.Pointer(&noPage)} // any address serves for a component with no size
	}
	for _, c := range p.columns {
		c.info.columns[p.number].base = c.base
	}
	s.changes.pageChanged(p)
}

// takeNumber returns an unused page number, reusing a released one if there is one.
func (s *Storage) takeNumber() (number uint32) {
	if last := len(s.freeNumbers) - 1; last >= 0 {
		number, s.freeNumbers = s.freeNumbers[last], s.freeNumbers[:last]
		return number
	}
	if len(s.pages) == maxPages {
		panic("diorama: too many entities or sets of components for one world")
	}
	s.pages = append(s.pages, nil)
	return uint32(len(s.pages) - 1)
}

// releasePages gives up all but the first keep pages of an archetype. The released pages must be empty.
// The archetype gets the full-sized ones back if it needs them before the garbage collector frees them.
func (s *Storage) releasePages(a *Archetype, keep int) {
	for len(a.pages) > keep {
		last := len(a.pages) - 1
		p := a.pages[last]
		a.pages[last], a.pages = nil, a.pages[:last]
		for _, c := range a.components {
			c.columns[p.number] = columnRef{}
		}
		s.pages[p.number], s.freeNumbers = nil, append(s.freeNumbers, p.number)
		s.changes.pageChanged(p)
		s.dispatcher.ForgetPage(p.number)
		p.firstRow = math.MaxInt // the page may still be listed as dirty, so its Len must be zero
		if len(p.ids) == PageRows {
			a.sparePages.Put(p)
		}
		if last <= smallPages {
			a.freshPages = nil // they are full-sized, and the archetype is small again
		}
	}
}
