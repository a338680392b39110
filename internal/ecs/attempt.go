package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// SpawnAtomically runs f, which must be inside a handler, and removes the entities that
// it made unless it reports success. Older entities that it put under them are detached.
func (w *World) SpawnAtomically(f func() bool) {
	start := len(w.grown)
	w.spawnRound++
	if f() {
		return
	}
	firstRows := map[*Archetype]int{} // of those that f added
	for i, t := range slices.Backward(w.grown[start:]) {
		firstRows[t] = t.n - t.hidden + w.hiddenBefore[start+i]
	}
	var made []ID
	var isMade bitset
	for _, t := range w.grown {
		if first, ok := firstRows[t]; ok {
			delete(firstRows, t)
			t.eachID(first, func(id ID) {
				made = append(made, id)
				isMade.set(entity.IndexOf(id), true)
			})
		}
	}
	made = slices.DeleteFunc(made, func(id ID) bool { return !w.Alive(id) })
	for _, id := range w.ChildrenOutside(made, func(id ID) bool { return isMade.has(entity.IndexOf(id)) }) {
		_ = w.SetParent(id, 0) // it cannot fail: the entity lives, and f could make entities
	}
	w.RemoveAll(made)
}

// ChildrenOutside lists the children of a group's living entities that are not in the group.
func (w *World) ChildrenOutside(group []ID, in func(ID) bool) []ID {
	var strays []ID
	for _, id := range group {
		for i := w.FirstChild(entity.IndexOf(id)); i != 0; i = w.NextSibling(i) {
			if child := w.IDAt(i); !in(child) {
				strays = append(strays, child)
			}
		}
	}
	return strays
}
