package ecs

import (
	"bytes"
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// Restore replaces the world's state with a copy of one of its snapshots, whose
// homes must be in place. No hook runs, and queries see every row as new.
// Rows that keep their entity keep their place in propagation's plan.
func (w *World) Restore(s *Snapshot) {
	w.free, w.count, w.notes = s.free, s.count, nil
	w.records = append(w.records[:0], s.records...)
	w.serials, w.lastSerial = append(w.serials[:0], s.serials...), s.lastSerial
	w.identities.copyFrom(&s.identities)
	w.resources.CopyFrom(&s.resources)

	w.restores++
	for i := range s.tables {
		t := w.revive(s.tables[i].table)
		w.restoreTable(t, &s.tables[i], s)
		t.restored = w.restores
	}
	for _, t := range w.usedTables() {
		if t.restored < w.restores {
			w.restoreTable(t, &savedTable{}, s)
		}
	}
	w.links = append(w.links[:0], s.links...)
	for _, h := range w.homes {
		for _, q := range h.entered.queries {
			q.resync()
		}
	}
}

func (w *World) restoreTable(t *Archetype, saved *savedTable, s *Snapshot) {
	before := t.n
	w.truncate(t, len(saved.ids))
	t.n, t.tail = 0, &noPage
	for _, number := range saved.pages {
		w.advance(t)
		p := t.tail
		ids := saved.ids[p.start:min(len(saved.ids), p.start+len(p.ids))]
		t.n += len(ids)
		if t.tracked {
			w.markDifferences(p, ids, max(0, min(before-p.start, len(ids))), s.links)
		}
		copy(p.ids, ids)
		p.arrived, p.refilled, t.arrived = w.hub.Epoch, w.hub.Epoch, w.hub.Epoch
		for i, k := range t.components {
			if k.derived {
				continue
			}
			dst, src, size := k.Column(p.number), k.row(saved.columns[i], uint32(p.start)), uintptr(len(ids))*k.size
			if t.tracked && k.watch != 0 && !bytes.Equal(bytesAt(dst, size), bytesAt(src, size)) {
				w.markPage(p, k.watch)
			}
			k.takeAll(dst, src, len(ids))
		}
		for row := 0; p.number != number && row < len(ids); row++ {
			w.records[entity.IndexOf(ids[row])].loc = p.loc(uint32(row))
		}
	}
	w.trim(t, max(t.tail.index+2, smallPages))
}

// truncate lets go of a table's rows from n onwards.
func (w *World) truncate(t *Archetype, n int) {
	if t.linked {
		t.eachID(n, w.unlinked)
	}
	for _, p := range t.pages {
		if from := max(0, n-p.start); from < p.Len() {
			for i := range p.others {
				p.others[i].forget(p.others[i].at(uint32(from)), p.Len()-from)
			}
		}
	}
}

// markDifferences marks the rows that will hold another entity, or one with another parent. The first old rows hold one now.
func (w *World) markDifferences(p *Page, ids []ID, old int, links []link) {
	if !p.table.linked && slices.Equal(p.ids[:old], ids) {
		return
	}
	for row, id := range ids {
		switch i := entity.IndexOf(id); {
		case row >= old:
		case p.ids[row] != id:
			if p.table.linked {
				w.unlinked(p.ids[row])
			}
		case !p.table.linked || w.ParentOf(i) == linkIn(links, i).parent:
			continue
		}
		w.markRow(p, uint32(row), DirtyStructure)
	}
}
