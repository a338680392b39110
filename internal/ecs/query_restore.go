package ecs

import "github.com/diorama/diorama/internal/ecs/entity"

// This file lets a query follow a restore at a cost in proportion to what the restore altered.

// rowSwaps lists the entities that lost a row of one archetype in the latest restore, and those that took one.
// An entity that only changed rows is in both lists.
type rowSwaps struct{ out, in []ID }

func (s *rowSwaps) reset() { s.out, s.in = s.out[:0], s.in[:0] }

// restoreTracking is what a [Query] knows of restores. A restore is identified by its value of Storage.restores.
type restoreTracking struct {
	swaps   []*rowSwaps // those of the query's archetypes that are not empty; an archetype may be there twice
	swapsOf uint64      // the restore that swaps is from

	// interrupted means that, since the last restore, the query was closed or lost track of which entities its hooks have seen.
	interrupted bool
	inStep      bool   // until the latest restore, the query's loops and hooks missed nothing
	handled     uint64 // the latest restore after which NarrowToRestored was called
	resetAt     uint64 // the epoch of the latest restore that could not be narrowed, or zero
}

// reportSwaps passes the archetype's rowSwaps, if there are any, to the queries that match it.
func (a *Archetype) reportSwaps(restore uint64) {
	if len(a.swaps.out)+len(a.swaps.in) == 0 {
		return
	}
	for tag := range a.tags.all() {
		for _, q := range tag.queries {
			if q.matches(a) {
				q.restores.swaps = append(q.restores.swapsIn(restore), &a.swaps)
			}
		}
	}
}

// swapsIn returns the swaps of the restore in progress, after dropping any from an earlier one.
func (t *restoreTracking) swapsIn(restore uint64) []*rowSwaps {
	if t.swapsOf != restore {
		clear(t.swaps)
		t.swaps, t.swapsOf = t.swaps[:0], restore
	}
	return t.swaps
}

// afterRestore ends a restore. It records that OnEnter has run for exactly the entities that are now in the query.
func (q *Query) afterRestore(inStep bool) {
	t := &q.restores
	t.inStep, t.interrupted = inStep && !t.interrupted, false
	swaps := t.swapsIn(q.world.storage.restores)
	switch {
	case !q.hooks.present():
	case !t.inStep:
		clear(q.onEnterRan)
		q.EachID(func(id ID) { q.onEnterRan.Put(entity.IndexOf(id), true) })
	default:
		for _, s := range swaps {
			for _, id := range s.out {
				q.onEnterRan.Put(entity.IndexOf(id), false)
			}
		}
		for _, s := range swaps {
			for _, id := range s.in {
				q.onEnterRan.Put(entity.IndexOf(id), true)
			}
		}
	}
}

// NarrowToRestored has the next loops over what changed yield only the rows that the latest restore altered, and
// calls left, unless that is nil, for each entity that the restore took out of the query. It serves Cache.DiffRestore.
// It does neither, and reports false, if the query may have missed something before that restore, such as an earlier restore.
func (q *Query) NarrowToRestored(left func(ID)) bool {
	t, storage := &q.restores, &q.world.storage
	narrowed := t.inStep && !t.interrupted && !q.closed && t.handled+1 == storage.restores
	if t.handled = storage.restores; !narrowed {
		t.resetAt = storage.restoredAt
		return false
	}
	for i := 0; i < len(t.swaps) && left != nil; i++ {
		for _, id := range t.swaps[i].out {
			if !q.Has(id) {
				left(id)
			}
		}
	}
	return true
}

// resetEpoch returns the epoch of the latest restore after which the query must yield every row, or zero if there was none.
func (q *Query) resetEpoch() uint64 {
	if storage := &q.world.storage; q.restores.handled != storage.restores {
		return storage.restoredAt
	}
	return q.restores.resetAt
}
