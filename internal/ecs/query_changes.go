package ecs

import (
	"unsafe"

	"github.com/diorama/diorama/internal/base/inline"
	"github.com/diorama/diorama/internal/ecs/bitset"
)

// This file is the reading side of the stamps that changes.go writes. It serves Cache.Changed and Cache.Rearranged.
// An epoch is one step of the change-detection clock, and a stamp is the epoch of a write,
// with a low byte that says which loop wrote; see EpochStep.
// An entity "arrives" whenever it takes a row: by a spawn, a move, a restore, or filling the gap that a removal left.

// ChangeFilter selects what a loop over what changed yields.
type ChangeFilter uint8

const (
	// Writes selects arrivals, and rows in which one of the query's components was written.
	Writes ChangeFilter = iota
	// Rearrangements selects arrivals, and the rows of the entities that have [DirtyStructure] or an ancestor with it.
	Rearrangements
	changeFilters // how many there are
)

// changeScan identifies one query's loops over what changed, in one epoch.
type changeScan struct {
	epoch uint64 // with a zero low byte, so that every stamp of that epoch is at least this
	stamp uint64 // what the loop's own writes are stamped with
}

// ChangeCursor is the state of one loop over what changed.
type ChangeCursor struct {
	since, now changeScan // the query's last complete loop, and this one
	filter     ChangeFilter
	all        bool    // every row counts as changed, because this is the first loop, or the first since a restore
	fields     []Field // the fields whose writes the loop yields
}

// BeginChanges begins a loop over what changed. From now on, single writes to the query's components are logged by row.
func (q *Query) BeginChanges(filter ChangeFilter) ChangeCursor {
	q.refresh()
	changes, now := &q.world.changes, q.world.dispatcher.Epoch
	if epoch := now &^ sharedStamp; q.current.epoch != epoch {
		q.current = changeScan{epoch, changes.newLoopStamp()}
	}
	cursor := ChangeCursor{since: q.completed[filter], now: q.current, filter: filter}
	cursor.all = q.resetEpoch() >= cursor.since.epoch
	if filter == Writes {
		cursor.fields = q.fields
	} else {
		cursor.now.stamp = now // the writes of this loop count like any others
	}
	changes.arrivals.lastRead = now
	for _, f := range cursor.fields {
		if f.Component != nil {
			f.Component.writes.lastRead, f.Component.tracksRows = now, true
		}
	}
	return cursor
}

// EndChanges records that a loop ran to its end. After one that stops early, the next loop yields the same changes.
func (q *Query) EndChanges(cursor *ChangeCursor) { q.completed[cursor.filter] = cursor.now }

// Unchanged is a quick test that visits no page. If it returns true, [Query.ChangedRows] would find nothing in any batch.
func (q *Query) Unchanged(cursor *ChangeCursor) bool {
	if cursor.all || cursor.filter == Rearrangements && q.world.changes.arrivals.lastStamp >= cursor.since.epoch {
		return false
	}
	for i := range cursor.fields {
		if c := cursor.fields[i].Component; c != nil && c.writes.lastStamp >= cursor.since.epoch {
			return false
		}
	}
	for _, a := range q.archetypes {
		if a.arrivedAt >= cursor.since.epoch {
			return false
		}
	}
	return true
}

// ChangedRows finds what may have changed in a page's batch since the query's last complete loop. It returns
// true if the caller should take the whole batch, and otherwise adds the changed rows to a set.
//
// Writes in the same epoch as that last loop count too, since a pointer from before the loop was still valid after it.
func (q *Query) ChangedRows(b Batch, cursor *ChangeCursor, rows *bitset.Rows) (all bool) {
	p, since := b.page, cursor.since
	// Which rows arrived is known only for a page that tracks dirty rows, and only once propagation has logged them.
	arrived := p.arrivedAt >= since.epoch
	if cursor.all || arrived && (p.dirty == nil || p.dirty.listed) {
		return true
	}
	if arrived || cursor.filter == Rearrangements {
		q.world.changes.arrivals.collect(rows, p.number, since.epoch)
	}
	for i := range cursor.fields {
		c := cursor.fields[i].Component
		if c == nil || c.Column(p.number) == nil {
			continue
		}
		stamp := c.columns[p.number].stamp
		if ownWrite := stamp == since.stamp && stamp&sharedStamp != sharedStamp; stamp >= since.epoch && !ownWrite {
			return true
		}
		c.writes.collect(rows, p.number, since.epoch)
	}
	return !rows.Empty() && 4*rows.Count(int(b.n)) > int(b.n) // past a quarter, one batch is cheaper than many short ones
}

// AcquireChanged is [Query.Acquire] for a loop over what changed, whose writes get the loop's own stamp.
// It is inlined, since such a loop may have a batch for each row.
func (q *Query) AcquireChanged(b Batch, view unsafe.Pointer, cursor *ChangeCursor) {
	inline.Do(func() {
		q.fillView(b.page, b.from, int(b.n), view, cursor.now.stamp)
		q.reportAcquired(b)
	})
}
