package ecs

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
	"github.com/diorama/diorama/internal/ecs/layout"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// Snapshot is a copy of a flushed world, one with no deferred changes, for [World.Restore]. It refers to that
// world's archetypes, so it suits no other world. Derived components (GlobalTransform) are left out,
// since transform propagation computes them again.
//
// Any new state of the world must be added to Save, Restore and Hash, and to Export and Import for files.
type Snapshot struct {
	entityData
	imported   bool // it was made from a file
	resources  singleton.Store
	archetypes []savedArchetype // the archetypes that had rows, sorted by compareArchetypes
	spare      []savedArchetype // the memory of an earlier list, in which the next Save builds its own
}

// savedArchetype holds the rows of one archetype, with one array for each component and no pages.
type savedArchetype struct {
	archetype      *Archetype
	ids            []ID
	pageNumbers    []uint32                // of the pages that held the rows; the snapshot's entity index refers to them
	columns        []unsafe.Pointer        // by position in the archetype's components; each holds cap(ids) values
	snapshotCaches []*layout.SnapshotCache // by the same positions, for components with slices or maps; this keeps them alive
}

// Resources returns the snapshot's resources. They may be changed only
// in a snapshot that [Import] made, since others share their slices.
func (s *Snapshot) Resources() *singleton.Store { return &s.resources }

// Copyable returns an error if a resource cannot be saved. Components were checked when they were set.
func (w *World) Copyable() error {
	if err := w.resources.Copyable(); err != nil {
		return fmt.Errorf("resource: %w", err)
	}
	return nil
}

// Save overwrites s with the state of a flushed and Copyable world. It reuses the memory of s where it can.
func (w *World) Save(s *Snapshot) {
	s.imported = false
	s.entities.CopyFrom(&w.entities)
	s.hierarchy.CopyFrom(&w.hierarchy)
	s.names.CopyFrom(&w.names)
	s.spawnOrder.copyFrom(&w.spawnOrder)
	w.resources.Save(&s.resources)

	// Both lists are sorted by compareArchetypes, so one walk finds each archetype's old arrays.
	old := s.archetypes
	s.archetypes, s.spare = s.spare[:0], old
	for _, a := range w.archetypes.sorted() {
		if a.rows == 0 {
			continue
		}
		for len(old) > 0 && compareArchetypes(old[0].archetype, a) < 0 {
			old = old[1:]
		}
		saved := savedArchetype{archetype: a}
		if len(old) > 0 && old[0].archetype == a {
			saved = old[0]
		}
		saved.copyRows()
		s.archetypes = append(s.archetypes, saved)
	}
	clear(s.spare)
}

// copyRows replaces the saved rows with the archetype's present ones.
func (s *savedArchetype) copyRows() {
	a := s.archetype
	if cap(s.ids) < a.rows {
		s.ids, s.columns = slices.Grow(s.ids[:0], a.rows), make([]unsafe.Pointer, len(a.components))
		for i, c := range a.components {
			if !c.derived {
				s.columns[i] = c.Allocate(cap(s.ids))
			}
		}
	}
	for i, c := range a.components {
		if c.Schema.Deep {
			grow.To(&a.snapshotCaches, i)
			grow.To(&s.snapshotCaches, i)
			s.snapshotCaches[i] = c.EnsureCache(&a.snapshotCaches[i], a.rows)
		}
	}
	s.ids, s.pageNumbers = s.ids[:0], s.pageNumbers[:0]
	for _, p := range a.usedPages() {
		s.ids, s.pageNumbers = append(s.ids, p.ids[:p.Len()]...), append(s.pageNumbers, p.number)
		for i, c := range a.components {
			switch first := uint32(p.firstRow); {
			case c.Schema.Deep:
				c.CloneSharing(c.Elem(s.columns[i], first), c.Column(p.number), p.Len(), s.snapshotCaches[i], first)
			case !c.derived:
				c.CloneAll(c.Elem(s.columns[i], first), c.Column(p.number), p.Len())
			}
		}
	}
}

// Hash feeds h everything that Save copies, except page numbers, which depend on history. The world must be flushed.
func (w *World) Hash(h *schema.Hasher) {
	h.Uint64(w.spawnOrder.last)
	w.entities.Hash(h)
	for _, a := range w.archetypes.sorted() {
		if a.rows > 0 {
			a.hashRows(h, &w.entityData)
		}
	}
	w.names.Hash(h)
	w.resources.Hash(h)
}

// hashRows feeds h the archetype's signature and, page by page, its entities' IDs and components.
// It adds the parent and next sibling of entities that are or were in a hierarchy (linked), and
// the spawn order, which breaks ties in drawing, of those with a transform.
func (a *Archetype) hashRows(h *schema.Hasher, d *entityData) {
	idSchema := schema.For[ID]()
	h.Uint64(a.hash)
	h.Uint64(uint64(a.rows))
	for _, p := range a.usedPages() {
		idSchema.Hash(h, unsafe.Pointer(&p.ids[0]), p.Len())
		for row := 0; a.linked && row < p.Len(); row++ {
			i := entity.IndexOf(p.ids[row])
			h.Uint64(uint64(d.hierarchy.NextSibling(i))<<32 | uint64(d.hierarchy.ParentOf(i)))
		}
		for row := 0; a.derived != nil && row < p.Len(); row++ {
			h.Uint64(d.spawnOrder.of(p.ids[row]))
		}
		for _, c := range p.columns {
			if !c.info.derived {
				c.Schema.Hash(h, c.base, p.Len())
			}
		}
	}
}
