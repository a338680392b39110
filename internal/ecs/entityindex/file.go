package entityindex

import (
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// UnusedIDs yields, for a save file, a dead ID for each record (slot of the index) that holds no entity. The free
// records come first, in the order of reuse, and then the retired ones, whose generations have run out.
// No record may be waiting for Recycle.
func (x *Index) UnusedIDs(yield func(entity.ID) bool) {
	left := x.unused()
	for i := x.free; i != 0; i, left = x.records[i].loc, left-1 {
		if !yield(x.IDAt(i)) {
			return
		}
	}
	for i := uint32(1); left > 0; i++ {
		if x.records[i].generation == retired {
			if left--; !yield(x.IDAt(i)) {
				return
			}
		}
	}
}

// Import builds an index from the IDs in a save file: the living ones, in a group for each archetype, and
// the result of [Index.UnusedIDs]. It checks every ID. The caller must then give each entity its row with [Index.SetLoc].
func Import(groups [][]entity.ID, unused []entity.ID) (x Index, err error) {
	for _, ids := range groups {
		x.living += len(ids)
	}
	// There are as many records as IDs, so if no record is claimed twice, each is claimed.
	x.records = make([]record, 1+x.living+len(unused))
	// claim gives a record the generation of id, whose parity must be 1 for a living entity and 0 for an unused record.
	claim := func(id entity.ID, parity uint32) bool {
		i, generation := entity.IndexOf(id), entity.GenerationOf(id)
		if i == 0 || i >= x.IndexLimit() || x.records[i].generation != 0 || generation == 0 || generation > retired || generation%2 != parity {
			return false
		}
		x.records[i].generation = generation
		return true
	}
	for _, id := range slices.Backward(unused) {
		if !claim(id, 0) {
			return x, binary.Corrupt("the unused ID %#x is repeated or impossible", uint64(id))
		}
		x.Recycle(entity.IndexOf(id))
	}
	for _, ids := range groups {
		for _, id := range ids {
			if !claim(id, 1) {
				return x, binary.Corrupt("the ID %#x is repeated or impossible", uint64(id))
			}
		}
	}
	return x, nil
}

// CouldHaveIssued reports whether one event handler could have spawned entities with these IDs
// in the past. A handler never gets a record twice, since records are recycled only after it ends.
func (x *Index) CouldHaveIssued(ids []entity.ID) bool {
	var seen bitset.Set
	for _, id := range ids {
		i := entity.IndexOf(id)
		if i == 0 || entity.GenerationOf(id)%2 == 0 || x.IsFuture(id) || seen.Has(i) {
			return false
		}
		seen.Put(i, true)
	}
	return true
}

// IssueNext rewinds the records of some IDs so that exactly those IDs are issued next, in order.
// The IDs must pass [Index.CouldHaveIssued], and their records must have no living entity.
// It abandons the rest of the free list, so the index must be restored from a copy afterwards.
func (x *Index) IssueNext(ids []entity.ID) {
	x.free = 0
	for _, id := range slices.Backward(ids) {
		x.records[entity.IndexOf(id)].generation = entity.GenerationOf(id) - 1
		x.Recycle(entity.IndexOf(id))
	}
}
