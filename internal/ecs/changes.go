package ecs

import (
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/ecs/bitset"
	"github.com/diorama/diorama/internal/event/dispatch"
)

// The dispatcher's epoch is the clock of change detection. It advances by EpochStep before each outermost event
// handler, and no pointer to a component outlives the epoch in which it was obtained.
// A write is recorded with a stamp, whose high bytes are those of the epoch.
//
// The low byte says who wrote. It is sharedStamp, as in the dispatcher's epoch itself, for all ordinary writes. A loop
// over what changed (Cache.Changed) stamps its writes with a smaller low byte of its own. The query's
// next loop skips writes with that stamp, so a loop that writes what it watches does not trigger itself for ever.
const (
	EpochStep   = 1 << 8
	sharedStamp = EpochStep - 1
)

// ChangeTracker records writes, for two kinds of reader:
//   - Queries, of which there are many, compare stamps with the epoch of their last loop. That is this file.
//   - Transform propagation, of which there is one, reads dirty rows and then clears them. See changes_dirty.go.
type ChangeTracker struct {
	dispatcher *dispatch.Dispatcher
	storage    *Storage
	commands   *CommandBuffer

	lastLoopStamp uint64 // the latest result of newLoopStamp
	// arrivals logs the rows that had DirtyStructure, such as those that an entity has
	// just taken, and the rows of their descendants. Propagation reports them.
	arrivals writeLog

	// These list the pages with dirty rows. A page is linked if its entities are or were in a parent-child hierarchy.
	dirtyLinked, dirtyUnlinked []*Page

	markedAt uint64 // the epoch in which a row or page was last marked as dirty
	observer HierarchyObserver
}

// writeLog records when one component was written. A batch that a query hands out stamps its whole
// column. So does a write by ID, until some loop asks what changed in the component. From then on,
// writes by ID are logged here by row, which spares those loops the rest of the page.
type writeLog struct {
	lastStamp uint64   // the latest stamp on any column or row
	lastRead  uint64   // the epoch in which a loop last asked what changed, or zero
	pages     []rowLog // by page number
}

// rowLog holds the rows of one page that were written singly, in a few spans of time. A new span starts only
// at the first write after a loop has read the log. The oldest span absorbs all that came before it, so a loop
// that runs rarely may be given too many rows, but never too few.
type rowLog struct {
	lastEpoch uint64                // of spans[0], kept here to save a load
	spans     *[rowLogSpans]rowSpan // newest first
}

const rowLogSpans = 4

type rowSpan struct {
	lastEpoch uint64 // of its latest write
	rows      bitset.Rows
}

// rowsFor returns the set to which the rows of a page that are written in the present epoch must be added.
func (l *writeLog) rowsFor(page uint32, now uint64) *bitset.Rows {
	grow.To(&l.pages, int(page))
	log := &l.pages[page]
	if log.lastEpoch == now {
		return &log.spans[0].rows
	}
	if log.spans == nil {
		log.spans = new([rowLogSpans]rowSpan)
	} else if l.lastRead > log.lastEpoch { // a loop has read the newest span: merge the two oldest, and start another
		log.spans[rowLogSpans-2].rows.Union(&log.spans[rowLogSpans-1].rows)
		copy(log.spans[1:], log.spans[:])
		log.spans[0].rows.Clear()
	}
	log.lastEpoch, log.spans[0].lastEpoch, l.lastStamp = now, now, now
	return &log.spans[0].rows
}

// collect adds to a set the rows of a page that were written singly, in the epoch since or later.
func (l *writeLog) collect(rows *bitset.Rows, page uint32, since uint64) {
	if int(page) < len(l.pages) && l.pages[page].lastEpoch >= since {
		for spans := l.pages[page].spans[:]; len(spans) > 0 && spans[0].lastEpoch >= since; spans = spans[1:] {
			rows.Union(&spans[0].rows)
		}
	}
}

// Observed reports whether any loop has asked what changed in the component.
func (c *ComponentInfo) Observed() bool { return c.writes.lastRead != 0 }

// newLoopStamp returns a stamp in the present epoch that no other query has.
// When an epoch's 255 are used up it returns the shared one, so that loop sees its own writes next time.
func (t *ChangeTracker) newLoopStamp() uint64 {
	// The next stamp, but no lower than this epoch's first, and no higher than its shared one.
	t.lastLoopStamp = min(max(t.lastLoopStamp+1, t.dispatcher.Epoch&^sharedStamp), t.dispatcher.Epoch)
	return t.lastLoopStamp
}

// recordWrite records a write by ID, for both queries and propagation. loc is the row's page number << RowBits | row.
// It does nothing for a component that the running handler has just added: that has no column yet,
// and the entity will count as changed when it moves to its new row.
func (t *ChangeTracker) recordWrite(c *ComponentInfo, loc uint32) {
	page, row, now := loc>>RowBits, loc&rowMask, t.dispatcher.Epoch
	if !c.inPage(page) {
		return
	}
	// This is StampRow and then markRow, spelled out so that the usual write makes no further call.
	if !c.Observed() {
		c.stampPage(page, now)
	} else if logs := c.writes.pages; int(page) < len(logs) && logs[page].lastEpoch == now {
		logs[page].spans[0].rows.Add(row)
	} else {
		t.StampRow(c, loc)
	}
	if c.dirtyLevel == 0 {
		return
	}
	if p := t.storage.pages[page]; p.dirty != nil {
		if c.dirtyLevel == DirtyPose && p.dirty.listed {
			t.markedAt = now
			p.dirty.Pose.Add(row)
			return
		}
		t.markRow(p, row, c.dirtyLevel)
	}
}

// recordColumnWrite is recordWrite for every row of a page.
func (t *ChangeTracker) recordColumnWrite(c *ComponentInfo, p *Page) {
	if t.StampPage(c, p.number); c.dirtyLevel != 0 && p.dirty != nil {
		t.markPage(p, c.dirtyLevel)
	}
}

// StampPage tells queries that a component was written throughout a page.
// Like the other Stamp methods, it marks nothing as dirty: propagation uses them for its own results.
func (t *ChangeTracker) StampPage(c *ComponentInfo, page uint32) {
	c.stampPage(page, t.dispatcher.Epoch)
}

func (c *ComponentInfo) stampPage(page uint32, now uint64) {
	c.columns[page].stamp, c.writes.lastStamp = now, now
}

// StampRow tells queries that a component was written in one row. recordWrite repeats its usual case.
func (t *ChangeTracker) StampRow(c *ComponentInfo, loc uint32) {
	if c.Observed() {
		c.writes.rowsFor(loc>>RowBits, t.dispatcher.Epoch).Add(loc & rowMask)
	} else {
		t.StampPage(c, loc>>RowBits)
	}
}

// StampDirtyRows tells queries that a component was written in the dirty rows of a page.
func (t *ChangeTracker) StampDirtyRows(c *ComponentInfo, p *Page) {
	if p.dirty.AllPoses || !c.Observed() {
		t.StampPage(c, p.number)
		return
	}
	rows := c.writes.rowsFor(p.number, t.dispatcher.Epoch)
	rows.Union(&p.dirty.Pose)
	rows.Union(&p.dirty.Structure)
}

// RecordArrivals copies the rows of some pages that have [DirtyStructure] to the log that queries read. Every row
// that an entity has just taken is among them. Propagation calls it before it clears the dirty rows of those pages.
func (t *ChangeTracker) RecordArrivals(pages []*Page) {
	if t.arrivals.lastRead == 0 { // no loop has ever asked what changed
		return
	}
	for _, p := range pages {
		if p.Len() > 0 && !p.dirty.Structure.Empty() {
			t.arrivals.rowsFor(p.number, t.dispatcher.Epoch).Union(&p.dirty.Structure)
		}
	}
}

// RecordRearranged logs, for [Rearrangements], a row whose ancestor has [DirtyStructure].
func (t *ChangeTracker) RecordRearranged(loc uint32) {
	if t.arrivals.lastRead != 0 {
		t.arrivals.rowsFor(loc>>RowBits, t.dispatcher.Epoch).Add(loc & rowMask)
	}
}
