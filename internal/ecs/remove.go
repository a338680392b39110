package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// RemoveEntity removes an entity and its descendants, children first.
func (w *World) RemoveEntity(id ID) error {
	if !w.editable(id) {
		return w.whyNot(id)
	}
	loc := w.records[entity.IndexOf(id)].loc
	if loc&pendingBit != 0 || len(w.leaving) > 0 || w.vocabulary.Audience.Any() {
		return w.removeLoudly(id)
	}
	p := w.PageAt(loc)
	if t := p.table; t.hooks > 0 || t.linked || w.identities.known.has(entity.IndexOf(id)) {
		if t.hooks > 0 || w.FirstChild(entity.IndexOf(id)) != 0 {
			return w.removeLoudly(id)
		}
		w.disown(id, t)
	}
	if w.hub.Depth() > 0 {
		w.killLater(id)
		return nil
	}
	w.kill(id)
	w.recycle(entity.IndexOf(id))
	w.vacate(p, loc&rowMask)
	return nil
}

// removeLoudly is RemoveEntity where there may be descendants, handlers or hooks.
func (w *World) removeLoudly(id ID) error {
	if slices.Contains(w.leaving, id) {
		return w.Errorf(id, "%w: it is being removed", ErrDead)
	}
	// The removal runs as one handler, so that no row moves while it is announced.
	return w.hub.Try(nil, func() { w.removeTree(id) })
}

// removeTree removes the entities under root at the time of the call, whatever handlers do meanwhile.
func (w *World) removeTree(root ID) {
	start := len(w.doomed)
	w.doomed = w.appendChildrenFirst(w.doomed, root)
	for i, end := start, len(w.doomed); i < end; i++ {
		switch id := w.doomed[i]; {
		case !w.Alive(id):
		case slices.Contains(w.leaving, id): // an outer call is announcing it, and will end it
			w.detach(entity.IndexOf(id))
		default:
			w.announce(id)
			w.disown(id, w.tableOf(id))
			w.killLater(id)
		}
	}
	w.doomed = w.doomed[:start]
}

// announce tells handlers and hooks of a removal, while the components can be read.
func (w *World) announce(id ID) {
	w.leaving = append(w.leaving, id)
	w.hub.RequestFlush()
	for w.FirstChild(entity.IndexOf(id)) != 0 { // attached since the removal began
		w.removeTree(w.IDAt(w.FirstChild(entity.IndexOf(id))))
	}
	w.vocabulary.Announce(id)
	for _, q := range w.hookedQueries(w.PageAt(w.rowOf(id)).table) {
		q.tell(id, false)
	}
	w.leaving = w.leaving[:len(w.leaving)-1]
}

// disown takes an entity that has no children from its parent, and forgets its name and UUID.
func (w *World) disown(id ID, t *Archetype) {
	if t.linked {
		w.detach(entity.IndexOf(id))
		w.unlinked(id)
	}
	if w.identities.known.has(entity.IndexOf(id)) {
		w.identities.forget(id)
	}
}

func (w *World) kill(id ID) {
	w.records[entity.IndexOf(id)].gen++
	w.count--
}

// killLater is kill that leaves the row, and the record, until the world settles.
func (w *World) killLater(id ID) {
	w.kill(id)
	w.dead = append(w.dead, entity.IndexOf(id))
	w.hub.RequestFlush()
}

// RemoveAll removes those of the entities that still live, with their descendants.
func (w *World) RemoveAll(ids []ID) {
	w.hub.Call(nil, func() {
		for _, id := range ids {
			if w.Alive(id) {
				w.removeTree(id)
			}
		}
	})
}
