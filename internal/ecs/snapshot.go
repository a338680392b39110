package ecs

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// Snapshot is a copy of a settled world. Derived components are left out.
type Snapshot struct {
	records    []record
	free       uint32
	count      int
	links      []link
	serials    []uint64
	lastSerial uint64
	identities identities
	resources  Values
	tables     []savedTable
	spare      []savedTable // an empty list, which the next Save fills
}

type savedTable struct {
	table      *Archetype
	ids        []ID
	pages      []uint32         // the numbers that records use for its pages
	columns    []unsafe.Pointer // one for each component, as long as ids can grow
	precedents []*precedent     // likewise, for those with slices or maps
}

// Copyable returns an error if a resource cannot be saved.
func (w *World) Copyable() error {
	if err := w.resources.Copyable(); err != nil {
		return fmt.Errorf("resource: %w", err)
	}
	return nil
}

// Save overwrites s with the state of a Copyable world, reusing its memory where it can.
func (w *World) Save(s *Snapshot) {
	s.free, s.count = w.free, w.count
	s.records = append(s.records[:0], w.records...)
	s.links = append(s.links[:0], w.links...)
	s.serials, s.lastSerial = append(s.serials[:0], w.serials...), w.lastSerial
	s.identities.copyFrom(&w.identities)
	w.resources.Save(&s.resources)

	old := s.tables
	s.tables, s.spare = s.spare[:0], old
	for _, t := range w.usedTables() {
		if t.n == 0 {
			continue
		}
		for len(old) > 0 && old[0].table.compare(t) < 0 {
			old = old[1:]
		}
		saved := savedTable{table: t}
		if len(old) > 0 && old[0].table == t {
			saved = old[0]
		}
		saved.fill()
		s.tables = append(s.tables, saved)
	}
	clear(s.spare)
}

func (s *savedTable) fill() {
	t := s.table
	if cap(s.ids) < t.n {
		s.ids, s.columns = slices.Grow(s.ids[:0], t.n), make([]unsafe.Pointer, len(t.components))
		for i, k := range t.components {
			if !k.derived {
				s.columns[i] = k.allocate(cap(s.ids))
			}
		}
	}
	for i, k := range t.components {
		if k.typ.Deep {
			grow.To(&t.precedents, i)
			grow.To(&s.precedents, i)
			s.precedents[i] = k.precedentFor(&t.precedents[i], t.n)
		}
	}
	s.ids, s.pages = s.ids[:0], s.pages[:0]
	for _, p := range t.pages[:t.tail.index+1] {
		s.ids, s.pages = append(s.ids, p.ids[:p.Len()]...), append(s.pages, p.number)
		for i, k := range t.components {
			switch first := uint32(p.start); {
			case k.typ.Deep:
				k.keepAll(k.row(s.columns[i], first), k.Column(p.number), k.row(s.precedents[i].rows, first), p.Len())
			case !k.derived:
				k.takeAll(k.row(s.columns[i], first), k.Column(p.number), p.Len())
			}
		}
	}
}

// Hash feeds everything that Save copies. The world must be settled.
func (w *World) Hash(h *schema.Hasher) {
	h.Uint64(w.lastSerial)
	h.Uint64(uint64(w.free))
	h.Uint64(uint64(len(w.records)))
	for i := w.free; i != 0; i = w.records[i].loc { // the others are retired, or have an ID in a table
		h.Uint64(uint64(w.IDAt(i)))
	}
	for _, t := range w.usedTables() {
		if t.n > 0 {
			w.hashTable(h, t)
		}
	}
	w.identities.hash(h)
	w.resources.Hash(h)
}

func (w *World) hashTable(h *schema.Hasher, t *Archetype) {
	ids := schema.For[ID]()
	h.Uint64(t.key)
	h.Uint64(uint64(t.n))
	for _, p := range t.pages[:t.tail.index+1] {
		ids.Hash(h, unsafe.Pointer(&p.ids[0]), p.Len())
		for row := 0; t.linked && row < p.Len(); row++ {
			l := w.link(entity.IndexOf(p.ids[row]))
			h.Uint64(uint64(makeID(l.parent, l.next)))
		}
		for row := 0; t.derived != nil && row < p.Len(); row++ {
			h.Uint64(w.serials[entity.IndexOf(p.ids[row])])
		}
		for _, c := range p.columns {
			if !c.kind.derived {
				c.typ.Hash(h, c.base, p.Len())
			}
		}
	}
}
