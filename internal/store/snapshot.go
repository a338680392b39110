package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/schema"
)

// Snapshot is a copy of a settled world. Derived components are left out.
type Snapshot struct {
	records    []record
	free       uint32
	count      int
	links      []link
	identities identities
	resources  Values
	tables     []savedTable
	spare      []savedTable // an empty list, which the next Save fills
}

type savedTable struct {
	table   *Table
	ids     []ID
	pages   []uint32         // the numbers that records use for its pages
	columns []unsafe.Pointer // one for each component, as long as ids can grow
}

// Save overwrites s with the world's state, reusing its memory where it can.
func (w *World) Save(s *Snapshot) error {
	if err := w.resources.Copyable(); err != nil {
		return fmt.Errorf("resource: %w", err)
	}
	s.free, s.count = w.free, w.count
	s.records = append(s.records[:0], w.records...)
	s.links = append(s.links[:0], w.links...)
	s.identities.copyFrom(&w.identities)
	s.resources.CopyFrom(&w.resources)

	old := s.tables
	s.tables, s.spare = s.spare[:0], old
	for _, t := range w.listed {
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
	return nil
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
	s.ids, s.pages = s.ids[:0], s.pages[:0]
	for _, p := range t.pages[:t.tail.index+1] {
		s.ids, s.pages = append(s.ids, p.ids[:p.Len()]...), append(s.pages, p.number)
		for i, k := range t.components {
			if !k.derived {
				k.takeAll(k.row(s.columns[i], uint32(p.start)), k.Base(p.number), p.Len())
			}
		}
	}
}

// Restore replaces the world's state with a copy of one of its snapshots, whose
// homes must be in place. No hook runs, and every row counts as new.
func (w *World) Restore(s *Snapshot) {
	if w.follower != nil {
		w.follower.Reset()
	}
	w.free, w.count, w.notes = s.free, s.count, nil
	w.records = append(w.records[:0], s.records...)
	w.links = append(w.links[:0], s.links...)
	w.identities.copyFrom(&s.identities)
	w.resources.CopyFrom(&s.resources)

	for _, t := range w.listed {
		for _, p := range t.pages {
			for i := range p.columns {
				p.columns[i].forget(p.columns[i].base, p.Len())
			}
		}
		t.n, t.tail = 0, &noPage
	}
	for i := range s.tables {
		w.restoreTable(&s.tables[i])
	}
	for _, t := range w.listed {
		w.trim(t, t.tail.index+2)
	}
	for _, h := range w.homes {
		for _, q := range h.entered.queries {
			q.resync()
		}
	}
}

func (w *World) restoreTable(s *savedTable) {
	t := w.revive(s.table)
	for _, number := range s.pages {
		p, _ := w.room(t)
		ids := s.ids[p.start:min(len(s.ids), p.start+len(p.ids))]
		t.n += len(ids)
		w.seatAll(p, 0, ids)
		for i, k := range t.components {
			if k.derived {
				k.zero(k.Base(p.number), len(ids))
			} else {
				k.takeAll(k.Base(p.number), k.row(s.columns[i], uint32(p.start)), len(ids))
			}
		}
		if p.number != number {
			for row, id := range ids {
				w.records[id.Index()].loc = p.loc(uint32(row))
			}
		}
	}
}

// Hash feeds everything that Save copies. The world must be settled.
func (w *World) Hash(h *schema.Hasher) {
	h.Uint64(uint64(w.free))
	h.Uint64(uint64(len(w.records)))
	for _, r := range w.records {
		if r.gen&1 == 0 { // a living entity's generation is in its ID, and its location is an accident
			h.Uint64(uint64(makeID(r.loc, r.gen)))
		}
	}
	for _, t := range w.listed {
		if t.n > 0 {
			w.hashTable(h, t)
		}
	}
	w.identities.hash(h)
	w.resources.Hash(h)
}

func (w *World) hashTable(h *schema.Hasher, t *Table) {
	h.Uint64(t.key)
	h.Uint64(uint64(t.n))
	for _, p := range t.pages[:t.tail.index+1] {
		for _, id := range p.ids[:p.Len()] {
			h.Uint64(uint64(id))
			if t.linked {
				l := w.link(id.Index())
				h.Uint64(uint64(makeID(l.parent, l.next)))
			}
		}
		for _, c := range p.columns {
			if !c.kind.derived {
				c.typ.Hash(h, c.base, p.Len())
			}
		}
	}
}
