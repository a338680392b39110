package ecs

import "github.com/diorama/diorama/internal/base/grow"

// history says which rows of one column were written lately, one at a time. It
// is kept only for kinds that a loop over what changed has asked about, and
// spares that loop the rest of the page.
type history struct {
	latest uint64     // the epoch of the newest era
	eras   *[eras]era // newest first
}

// era holds the rows written up to an epoch. A new one starts only after a
// question, and the last gathers all that is older.
type era struct {
	epoch uint64
	rows  RowSet
}

const eras = 4

// writing returns the set to which rows written now are added.
func (w *World) writing(k *ComponentInfo, page uint32) *RowSet {
	grow.To(&k.histories, int(page))
	h, now := &k.histories[page], w.hub.Epoch
	if h.latest == now {
		return &h.eras[0].rows
	}
	if h.eras == nil {
		h.eras = new([eras]era)
	} else if k.askedAt > h.latest {
		h.eras[eras-2].rows.Union(&h.eras[eras-1].rows)
		copy(h.eras[1:], h.eras[:])
		h.eras[0].rows.Clear()
	}
	h.latest, h.eras[0].epoch, k.wroteAt = now, now, now
	return &h.eras[0].rows
}

// StampRow is Stamp for one row.
func (w *World) StampRow(k *ComponentInfo, loc uint32) {
	if k.Observed() {
		w.writing(k, loc>>RowBits).Add(loc & rowMask)
	} else {
		w.StampPage(k, loc>>RowBits)
	}
}

// StampDirtyRows is Stamp for the rows of a page that have marks.
func (w *World) StampDirtyRows(k *ComponentInfo, p *Page) {
	if p.marks.AllPoses || !k.Observed() {
		w.StampPage(k, p.number)
		return
	}
	rows := w.writing(k, p.number)
	rows.Union(&p.marks.Pose)
	rows.Union(&p.marks.Structure)
}

// gather adds the rows of a page that were written in an epoch or later.
func (k *ComponentInfo) gather(rows *RowSet, page uint32, epoch uint64) {
	if int(page) < len(k.histories) && k.histories[page].latest >= epoch {
		for past := k.histories[page].eras[:]; len(past) > 0 && past[0].epoch >= epoch; past = past[1:] {
			rows.Union(&past[0].rows)
		}
	}
}

// RecordArrivals keeps the touched rows of pages that are about to lose their marks. Each row that arrived is among them.
func (w *World) RecordArrivals(pages []*Page) {
	if !w.arrivals.Observed() {
		return
	}
	for _, p := range pages {
		if p.Len() > 0 && !p.marks.Structure.Empty() {
			w.writing(&w.arrivals, p.number).Union(&p.marks.Structure)
		}
	}
}

// RecordRearranged adds a row that lies below a touched one to those that NoteArrivals keeps.
func (w *World) RecordRearranged(loc uint32) {
	if w.arrivals.Observed() {
		w.writing(&w.arrivals, loc>>RowBits).Add(loc & rowMask)
	}
}
