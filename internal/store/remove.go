package store

import "slices"

// RemoveEntity removes an entity and its descendants, children first.
func (w *World) RemoveEntity(id ID) error {
	if !w.editable(id) {
		return w.whyNot(id)
	}
	if !w.vocabulary.Audience.Heard() && len(w.leaving) == 0 {
		loc := w.records[id.Index()].loc
		if loc&pendingBit == 0 {
			if t := w.PageAt(loc).table; len(t.hooked) == 0 && (!t.linked || w.FirstChild(id.Index()) == 0) {
				w.kill(id, t)
				return nil
			}
		}
	}
	return w.removeLoudly(id)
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
		id := w.doomed[i]
		if w.Alive(id) && !slices.Contains(w.leaving, id) {
			w.announce(id)
		}
		if w.Alive(id) {
			w.kill(id, w.tableOf(id))
		}
	}
	w.doomed = w.doomed[:start]
}

// announce tells handlers and hooks of a removal, while the components can be read.
func (w *World) announce(id ID) {
	w.leaving = append(w.leaving, id)
	w.hub.Unsettle()
	for w.Alive(id) && w.FirstChild(id.Index()) != 0 { // attached since the removal began
		w.removeTree(w.IDAt(w.FirstChild(id.Index())))
	}
	if w.Alive(id) {
		w.vocabulary.Announce(id)
	}
	if w.Alive(id) {
		for _, q := range w.PageAt(w.rowOf(id)).table.hooked {
			q.tell(id, false)
		}
	}
	w.leaving = w.leaving[:len(w.leaving)-1]
}

// kill ends an entity that has no children.
func (w *World) kill(id ID, t *Table) {
	index := id.Index()
	if t.linked {
		w.detach(index)
		w.unlinked(id)
	}
	if w.identities.known.has(index) {
		w.identities.forget(id)
	}
	w.records[index].gen++
	w.count--
	if w.hub.Depth() == 0 {
		w.vacate(w.records[index].loc)
		w.recycle(index)
		return
	}
	w.dead = append(w.dead, index)
	w.hub.Unsettle()
}

// Attempt runs f, which must be inside a handler, and removes the entities that
// it made unless it reports success. Older entities that it put under them are detached.
func (w *World) Attempt(f func() bool) {
	before := make(map[*Table]int, len(w.grown))
	for _, t := range w.grown {
		before[t] = t.hidden
	}
	if f() {
		return
	}
	var made []ID
	var isMade bitset
	for _, t := range w.grown {
		t.eachID(t.n-t.hidden+before[t], func(id ID) {
			made = append(made, id)
			isMade.set(id.Index(), true)
		})
	}
	made = slices.DeleteFunc(made, func(id ID) bool { return !w.Alive(id) })
	for _, id := range w.Strays(made, func(id ID) bool { return isMade.has(id.Index()) }) {
		_ = w.SetParent(id, 0) // it cannot fail: the entity lives, and f could make entities
	}
	w.RemoveAll(made)
}

// Strays lists the children of a group's living entities that are not in the group.
func (w *World) Strays(group []ID, in func(ID) bool) []ID {
	var strays []ID
	for _, id := range group {
		for i := w.FirstChild(id.Index()); i != 0; i = w.NextSibling(i) {
			if child := w.IDAt(i); !in(child) {
				strays = append(strays, child)
			}
		}
	}
	return strays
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
