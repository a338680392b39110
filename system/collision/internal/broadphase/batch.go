package broadphase

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/prefetch"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform"
)

// PoseBatch is a run of entities with their world transforms, for [Index.MoveBatch].
// It is meant to be reused, since it holds that call's buffers.
type PoseBatch struct {
	IDs     []entity.ID
	Globals []transform.GlobalTransform

	// Failed has the rows of IDs that have no collider in the index, or for which [Index.Move] would have reported false.
	Failed []int

	grid  spatial.Batch
	edits edits
}

// minPrefetchColliders is the size from which an index may not stay in the processor's cache between ticks.
const minPrefetchColliders = 4096

// MoveBatch is [Index.Move] for each entity of a batch. It writes only to the batch and to those entities' own records, so batches of
// different entities may run in parallel. Each must then go to [Index.CommitBatch] before any other use of the index.
func (x *Index) MoveBatch(b *PoseBatch) {
	b.Failed, b.edits.grid = b.Failed[:0], &b.grid
	for from := 0; from < len(b.IDs); from += prefetch.Batch {
		ids := b.IDs[from:min(from+prefetch.Batch, len(b.IDs))]
		if len(x.colliders) >= minPrefetchColliders && !x.isSequential(ids) {
			x.prefetch(ids)
		}
		globals := b.Globals[from:][:len(ids)]
		for row, id := range ids {
			if slot, ok := x.SlotOf(id); !ok || !x.move(&b.edits, &x.colliders[slot], &globals[row]) {
				b.Failed = append(b.Failed, from+row)
			}
		}
	}
}

// CommitBatch completes a MoveBatch.
func (x *Index) CommitBatch(b *PoseBatch) {
	x.grid.Commit(&b.grid)
	x.own.dirty, b.edits.dirty = append(x.own.dirty, b.edits.dirty...), b.edits.dirty[:0]
}

// prefetch brings the records of at most [prefetch.Batch] entities into the processor's cache. A move is too long for the
// processor to start on the next one's cache misses by itself. Each array is indexed by what the one before holds.
func (x *Index) prefetch(ids []entity.ID) {
	var buffer [prefetch.Batch]int32
	indexes, entries, colliders := buffer[:len(ids)], x.entries, x.colliders
	for i, id := range ids {
		if index := uint(id.Index()); index < uint(len(entries)) {
			indexes[i] = entries[index].slotPlus1 - 1
		}
	}
	prefetch.Fetch(colliders, indexes)
	for i, slot := range indexes {
		if uint(slot) < uint(len(colliders)) {
			indexes[i] = colliders[slot].firstProxy
		}
	}
	x.grid.Prefetch(indexes)
}

// isSequential guesses, from the first and the last, whether the records of some
// entities lie one after another. The processor then prefetches them unasked.
func (x *Index) isSequential(ids []entity.ID) bool {
	n := len(ids) - 1
	first, _ := x.SlotOf(ids[0])
	last, _ := x.SlotOf(ids[n])
	return ids[n].Index()-ids[0].Index() == n && int(last-first) == n
}
