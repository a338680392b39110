package ecs

import (
	"math/bits"
	"unsafe"
)

// Each write is stamped with the hub's epoch, whose low byte is all ones. A
// loop over what changed stamps its own writes with a smaller low byte, by
// which it knows them next time and does not set itself off for ever.
const (
	EpochStep = 1 << 8
	askers    = EpochStep - 1
)

// ask is one loop over what changed.
type ask struct {
	epoch uint64 // with a zero low byte
	stamp uint64
}

// ChangeFilter is what a loop over what changed is about.
type ChangeFilter uint8

const (
	// Writes are arrivals, and writes to the query's components.
	Writes ChangeFilter = iota
	// Rearrangements are arrivals, and the rows that propagation found touched or below one that was.
	Rearrangements
	subjects
)

// ChangeCursor is a loop over what changed, in progress.
type ChangeCursor struct {
	since, now ask
	subject    ChangeFilter
	fields     []Field // those whose writes count
}

// BeginChanges begins a loop over what changed.
func (q *Query) BeginChanges(subject ChangeFilter) ChangeCursor {
	q.refresh()
	w := q.world
	if epoch := w.hub.Epoch &^ askers; q.asking.epoch != epoch {
		w.lastAsk = min(max(w.lastAsk+1, epoch), w.hub.Epoch)
		q.asking = ask{epoch, w.lastAsk}
	}
	question := ChangeCursor{since: q.asked[subject], now: q.asking, subject: subject}
	if subject == Writes {
		question.fields = q.fields
	} else {
		question.now.stamp = w.hub.Epoch // its writes count like any others
	}
	w.arrivals.askedAt = w.hub.Epoch
	for _, f := range question.fields {
		if f.Component != nil {
			f.Component.askedAt = w.hub.Epoch
		}
	}
	return question
}

// EndChanges ends a loop over what changed that ran to its end.
func (q *Query) EndChanges(question *ChangeCursor) { q.asked[question.subject] = question.now }

// Unchanged reports that ChangedRows would find nothing in any batch, without visiting them.
func (q *Query) Unchanged(question *ChangeCursor) bool {
	if question.subject == Rearrangements && q.world.arrivals.wroteAt >= question.since.epoch {
		return false
	}
	for i := range question.fields {
		if k := question.fields[i].Component; k != nil && k.wroteAt >= question.since.epoch {
			return false
		}
	}
	for _, t := range q.tables {
		if t.arrived >= question.since.epoch {
			return false
		}
	}
	return true
}

// ChangedRows reports whether all of a batch may have changed since the last
// complete loop, and otherwise adds to rows those that may. That includes all
// of the epoch of that loop, in which pointers stayed valid.
func (q *Query) ChangedRows(b Batch, question *ChangeCursor, rows *RowSet) (all bool) {
	p, since := b.page, question.since
	arrived := p.arrived >= since.epoch
	if arrived && (p.marks == nil || p.marks.listed || p.refilled >= since.epoch) {
		return true
	}
	if arrived || question.subject == Rearrangements {
		q.world.arrivals.gather(rows, p.number, since.epoch)
	}
	for i := range question.fields {
		k := question.fields[i].Component
		if k == nil || k.Column(p.number) == nil {
			continue
		}
		if stamp := k.slots[p.number].stamp; stamp >= since.epoch && (stamp != since.stamp || stamp&askers == askers) {
			return true
		}
		k.gather(rows, p.number, since.epoch)
	}
	return !rows.Empty() && 4*rows.Count(int(b.n)) > int(b.n)
}

// TakeRun removes the first run of up to 64 consecutive rows from a set, and returns that part of a whole page's batch.
func (b Batch) TakeRun(rows *RowSet) Batch {
	for ; rows.used != 0; rows.used &= rows.used - 1 {
		i := bits.TrailingZeros16(rows.used)
		if word := rows.words[i]; word != 0 {
			rows.words[i] = word & (word + word&-word) // the carry clears the lowest run
			from, n := uint32(64*i+bits.TrailingZeros64(word)), uint32(bits.OnesCount64(word^rows.words[i]))
			return Batch{b.page, from, min(n, b.n-min(from, b.n))}
		}
	}
	return Batch{}
}

// AcquireChanged is Hand for a loop over what changed.
func (q *Query) AcquireChanged(b Batch, view unsafe.Pointer, question *ChangeCursor) {
	q.hand(b, view, question.now.stamp)
}
