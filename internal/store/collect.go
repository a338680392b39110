package store

import (
	"slices"

	"github.com/diorama/diorama/internal/ptrmap"
)

// slack is the weight of empty tables that a world keeps for reuse: about 10,000 ordinary ones.
const slack = 256 << 10

// weight stands for the memory that a table takes without its rows.
func (t *Table) weight() int { return 20 + len(t.kinds) }

// collect drops the empty tables once they outweigh the rest. An entity that is
// registered with one system after another leaves a table behind at each step.
func (w *World) collect() {
	if w.weight > w.keptWeight*2+slack {
		w.dropTables(func(t *Table) bool { return t.n == 0 })
		w.keptWeight = w.weight
	}
}

// dropTables forgets some empty tables, and every shortcut that could lead to one.
func (w *World) dropTables(doomed func(*Table) bool) {
	dropped := func(t *Table) bool { return t.dropped }
	affected := map[*Kind]struct{}{}
	for key, tables := range w.tables {
		for _, t := range tables {
			if t.edges, t.dropped = (ptrmap.Map[Table]{}), doomed(t); !t.dropped {
				continue
			}
			w.trim(t, 0)
			w.weight -= t.weight()
			for _, k := range t.kinds {
				affected[k] = struct{}{}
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
	w.listed = slices.DeleteFunc(w.listed, dropped)
	w.game.forms = &form{table: w.intern(nil)}
	for _, h := range w.homes {
		h.Revive()
	}
}

// revive returns t, or its like if it was dropped.
func (w *World) revive(t *Table) *Table {
	if t.dropped {
		return w.intern(slices.Clone(t.kinds))
	}
	return t
}
