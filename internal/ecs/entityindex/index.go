// Package entityindex issues entity IDs, and maps each one to the location of the entity's row.
//
// An ID is the index of an 8-byte record and that record's generation. The generation goes up by one
// when the record is issued and again when its entity is killed, so it is odd exactly while the entity
// lives, and a stale ID never matches. A record whose generations have run out is retired for good.
// Record 0 is never issued, so index 0 and ID 0 both mean no entity.
//
// Free records are reused last in, first out. That order decides which IDs come
// next, so it is part of the game's state: it is copied, hashed and saved.
package entityindex

import (
	"slices"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// retired is the last even generation. A record that reaches it is not reused.
const retired = 1<<32 - 2

type record struct {
	generation uint32
	loc        uint32 // the entity's location; in a free record, the index of the next free one
}

// Index holds the records of one world. A location is opaque here: package ecs packs a page and a row into it.
type Index struct {
	records []record
	free    uint32 // the head of the free list, or 0
	living  int
	base    uint32 // the generation that a new record starts from: 0, or entity.LocalGeneration
}

// New returns an index with no entities.
func New() Index { return Index{records: make([]record, 1)} }

// IssueLocalIDs makes a new index that of a local world, whose IDs differ from all those of the simulation.
func (x *Index) IssueLocalIDs() { x.base = entity.LocalGeneration }

// Len is the number of living entities.
func (x *Index) Len() int { return x.living }

// IndexLimit is one more than the highest record index.
func (x *Index) IndexLimit() uint32 { return uint32(len(x.records)) }

// Alive reports whether id names a living entity.
//
// It extracts the index and the generation itself, because calling entity.IndexOf and entity.GenerationOf would use
// up its callers' inlining budget. Bit 32 of an ID is the lowest bit of its generation. Testing that bit rejects
// an even generation, which a free record would otherwise match.
func (x *Index) Alive(id entity.ID) bool {
	i := uint(uint32(id))
	return i < uint(len(x.records)) && x.records[i].generation == uint32(id>>32) && id&(1<<32) != 0
}

// IDAt returns the current ID of a record: zero for index zero, and a dead ID for a free record.
func (x *Index) IDAt(index uint32) entity.ID {
	return entity.ID(x.records[index].generation)<<32 | entity.ID(index)
}

// Loc returns the location in a record that has been issued and not yet recycled.
func (x *Index) Loc(index uint32) uint32 { return x.records[index].loc }

// SetLoc changes the location in a record that has been issued and not yet recycled.
func (x *Index) SetLoc(index, loc uint32) { x.records[index].loc = loc }

// Issue returns the ID of a new entity at loc.
func (x *Index) Issue(loc uint32) entity.ID {
	x.living++
	i := x.free
	if i == 0 {
		i, x.records = uint32(len(x.records)), append(x.records, record{generation: x.base})
	}
	r := &x.records[i]
	x.free, r.loc = r.loc, loc
	r.generation++
	return entity.ID(r.generation)<<32 | entity.ID(i)
}

// Reserve makes room for n more entities, to spare Issue from growing the array step by step. It is only an estimate:
// it assumes that every unused record is free, so Issue may still grow the array if some are not.
func (x *Index) Reserve(n int) { x.records = slices.Grow(x.records, max(0, n-x.unused())) }

// unused is the number of records, other than record 0, that have no living entity.
// That is the free ones, the retired ones, and the killed ones that wait for Recycle.
func (x *Index) unused() int { return len(x.records) - 1 - x.living }

// IssueAll fills ids with new entities at consecutive locations, starting at loc.
func (x *Index) IssueAll(ids []entity.ID, loc uint32) {
	// This loop is Issue for free records, with the index's fields held in registers.
	records, free, i := x.records, x.free, 0
	for ; i < len(ids) && free != 0; i++ {
		r := &records[free]
		ids[i], free = entity.NewID(free, r.generation+1), r.loc
		*r = record{r.generation + 1, loc + uint32(i)}
	}
	x.free, x.living = free, x.living+i
	for ; i < len(ids); i++ {
		ids[i] = x.Issue(loc + uint32(i))
	}
}

// Kill ends the life of the entity in a record. The record keeps its location until [Index.Recycle].
func (x *Index) Kill(index uint32) {
	x.records[index].generation++
	x.living--
}

// Recycle puts the record of a killed entity on the free list, unless the record is retired.
func (x *Index) Recycle(index uint32) {
	r := &x.records[index]
	r.loc = 0
	if r.generation != retired {
		r.loc, x.free = x.free, index
	}
}

// IsFuture reports whether an entity yet to be spawned could get id: either the ID's
// record does not exist yet, or the record has not yet reached the ID's generation.
func (x *Index) IsFuture(id entity.ID) bool {
	i := entity.IndexOf(id)
	return i >= x.IndexLimit() || i != 0 && entity.GenerationOf(id) > x.records[i].generation
}

// CopyFrom makes the index a copy of another, reusing its memory.
func (x *Index) CopyFrom(other *Index) {
	*x = Index{append(x.records[:0], other.records...), other.free, other.living, other.base}
}

// Hash feeds h the free list and the number of records, which together determine the IDs that Issue
// will return. The caller hashes the IDs of living entities, in the order of their rows.
func (x *Index) Hash(h *schema.Hasher) {
	h.Uint64(uint64(x.free))
	h.Uint64(uint64(len(x.records)))
	for i := x.free; i != 0; i = x.records[i].loc {
		h.Uint64(uint64(x.IDAt(i)))
	}
}
