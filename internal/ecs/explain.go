package ecs

import "reflect"

// IndexLimit is one more than the highest record index.
func (w *World) IndexLimit() uint32 { return uint32(len(w.records)) }

// ArchetypeOf returns a living entity's table.
func (w *World) ArchetypeOf(id ID) *Archetype { return w.tableOf(id) }

// Types lists the types of the table's components.
func (t *Archetype) Types() []reflect.Type {
	types := make([]reflect.Type, len(t.components))
	for i, k := range t.components {
		types[i] = k.typ.Go
	}
	return types
}

// OwnerName returns the name of the scene that owns the table's entities, or "" if the game does.
func (t *Archetype) OwnerName() string {
	if h := t.tags.totals().owner; h != nil {
		return h.name
	}
	return ""
}

// Explain reports whether a living entity is in any cache of the role's system, and why.
func (r *SystemMembership) Explain(id ID) (in bool, why string) {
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

// ContainsAny reports whether the scene owns any entity, or has one entered or registered.
func (h *Home) ContainsAny() bool { return len(members(h.allTags()...)) > 0 }

// EntitiesWith lists, in the order of their indexes, the living entities that have a component.
func (w *World) EntitiesWith(k *ComponentInfo) (ids []ID) {
	for i := range w.IndexLimit() {
		if id := w.IDAt(i); w.Alive(id) && w.tableOf(id).has(k) {
			ids = append(ids, id)
		}
	}
	return ids
}
