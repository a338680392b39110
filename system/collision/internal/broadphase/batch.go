package broadphase

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/transform"
)

// PoseBatch is a run of entities with their world transforms, for [Index.MoveBatch].
// It is meant to be reused, since it holds that call's buffers.
type PoseBatch struct {
	IDs     []entity.ID
	Globals []transform.GlobalTransform

	// Missing has the rows of IDs that have no collider in the index, and
	// OutOfRange has the slots of the colliders for which [Index.Move] would have reported false.
	Missing    []int
	OutOfRange []int32

	edits    edits
	prefetch []int32
}

// MoveBatch is [Index.Move] for each entity of a batch. It writes only to the batch and to those entities' own records, so batches of
// different entities may run in parallel. Each must then go to [Index.CommitBatch] before any other use of the index.
func (x *Index) MoveBatch(b *PoseBatch) {
	b.Missing, b.OutOfRange = b.Missing[:0], b.OutOfRange[:0]
	globals := b.Globals[:len(b.IDs)]
	for row, id := range b.IDs {
		if slot, ok := x.SlotOf(id); !ok {
			b.Missing = append(b.Missing, row)
		} else if !x.move(&b.edits, &x.colliders[slot], &globals[row]) {
			b.OutOfRange = append(b.OutOfRange, slot)
		}
	}
}

// CommitBatch completes a MoveBatch.
func (x *Index) CommitBatch(b *PoseBatch) { x.commit(&b.edits) }

// PrefetchBatch starts to load the memory that MoveBatch will touch. That pays only in an index too large for the
// processor's cache. The batch must not be empty, and the index must have a collider.
func (x *Index) PrefetchBatch(b *PoseBatch) {
	if x.isSequential(b.IDs) {
		return
	}
	// Each array is indexed by what the one before holds, so they are fetched one after another.
	indexes := b.prefetch[:0]
	for _, id := range b.IDs {
		if id.Index() < len(x.entries) {
			indexes = append(indexes, int32(id.Index()))
		}
	}
	prefetch.Fetch(x.entries, indexes)
	for i, index := range indexes {
		indexes[i] = max(0, x.entries[index].slotPlus1-1)
	}
	prefetch.Fetch(x.colliders, indexes)
	for i, slot := range indexes {
		indexes[i] = x.colliders[slot].firstProxy
	}
	prefetch.Fetch(x.proxies, indexes)
	x.grid.Prefetch(indexes)
	b.prefetch = indexes
}

// isSequential guesses, from the first and the last, whether the records of some
// entities lie one after another. The processor then prefetches them unasked.
func (x *Index) isSequential(ids []entity.ID) bool {
	n := len(ids) - 1
	first, _ := x.SlotOf(ids[0])
	last, _ := x.SlotOf(ids[n])
	return ids[n].Index()-ids[0].Index() == n && int(last-first) == n
}
