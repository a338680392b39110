package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/base/ptrmap"
)

// slack is the weight of empty tables that a world keeps for reuse: about 10,000 ordinary ones.
const slack = 256 << 10

// weight stands for the memory that a table takes without its rows. Its tags count in full once queries
// hold it. Until then they are shared, and count only so that a run of wide tables is collected early.
func (t *Archetype) weight() int {
	tags := t.tags.totals().count
	if !t.listed {
		tags = min(tags, 256)
	}
	return 20 + len(t.kinds) + tags
}

// collect drops the empty tables once they outweigh the rest, with every shortcut that
// could lead to one. Removed scenes leave them, and so does each step of a long series of registrations.
func (w *World) collect() {
	if w.weight <= w.keptWeight*2+slack {
		return
	}
	w.stillUnlisted() // takes the empty ones out of the queries
	w.weight = 0
	dropped := func(t *Archetype) bool { return t.dropped }
	affected := map[*ComponentInfo]struct{}{}
	for key, tables := range w.tables {
		for _, t := range tables {
			if t.edges, t.dropped = (ptrmap.Map[Archetype]{}), t.n == 0; !t.dropped {
				w.weight += t.weight()
				continue
			}
			w.trim(t, 0)
			if t.listed || !t.wide() {
				for tag := range t.tags.all() {
					affected[tag] = struct{}{}
				}
			}
		}
		if w.tables[key] = slices.DeleteFunc(tables, dropped); len(w.tables[key]) == 0 {
			delete(w.tables, key)
		}
	}
	for k := range affected {
		k.tables = slices.DeleteFunc(k.tables, dropped)
		for _, q := range k.queries {
			q.tables = slices.DeleteFunc(q.tables, dropped)
		}
	}
	w.used = slices.DeleteFunc(w.used, dropped)
	w.game.forms = &form{table: w.intern(nil)}
	for _, h := range w.homes {
		h.Reinstate()
	}
	w.keptWeight = w.weight
}

// revive returns t, or its like if it was dropped.
func (w *World) revive(t *Archetype) *Archetype {
	if t.dropped {
		return w.tableWith(t.kinds, t.tags)
	}
	return t
}
