package ecs

import "reflect"

// Indexes is one more than the highest record index.
func (w *World) Indexes() uint32 { return uint32(len(w.records)) }

// TableOf returns a living entity's table.
func (w *World) TableOf(id ID) *Table { return w.tableOf(id) }

// Types lists the types of the table's components.
func (t *Table) Types() []reflect.Type {
	types := make([]reflect.Type, len(t.components))
	for i, k := range t.components {
		types[i] = k.typ.Go
	}
	return types
}

// Owner returns the name of the scene that owns the table's entities, or "" if the game does.
func (t *Table) Owner() string {
	if h := t.tags.totals().owner; h != nil {
		return h.name
	}
	return ""
}

// Explain reports whether a living entity is in any cache of the role's system, and why.
func (r *Role) Explain(id ID) (in bool, why string) {
	t, queries := r.home.world.tableOf(id), r.registered.queries
	switch {
	case len(queries) == 0:
		return false, "the system has no cache"
	case t.tags.has(r.registered):
		why = "registered"
	case t.tags.has(r.excluded):
		return false, "entered in the scene, but deregistered"
	case t.tags.has(r.home.entered):
		why = "entered in the scene"
	default:
		return false, "neither registered nor entered in the scene"
	}
	for _, q := range queries {
		if q.fits(t) {
			return true, why + ", and fits " + q.name
		}
	}
	return false, why + ", but " + misfits(queries, t)
}

// HoldsAny reports whether the scene owns any entity, or has one entered or registered.
func (h *Home) HoldsAny() bool { return len(members(h.allTags()...)) > 0 }

// With lists, in the order of their indexes, the living entities that have a component.
func (w *World) With(k *Kind) (ids []ID) {
	for i := range w.Indexes() {
		if id := w.IDAt(i); w.Alive(id) && w.tableOf(id).has(k) {
			ids = append(ids, id)
		}
	}
	return ids
}
