package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// A load may run a scene's Populate again, in a world that it then discards. This file empties the scene for that.
// For a file of format 1 it also arranges that the Populate gets the IDs that it had the first time.

// CouldHaveIssued reports whether the world could have issued these IDs in one handler.
func (w *World) CouldHaveIssued(ids []ID) bool {
	var seen bitset
	for _, id := range ids {
		i := entity.IndexOf(id)
		if i == 0 || uint64(i) >= uint64(len(w.records)) || entity.GenerationOf(id)%2 == 0 || entity.GenerationOf(id) > w.records[i].gen || seen.has(i) {
			return false
		}
		seen.set(i, true)
	}
	return true
}

// RespawnCheck notes the names that some IDs have, before Reissue. The function that it returns reports whether
// exactly those IDs have been issued since, and whether the entities that had a name have the same one again.
func (w *World) RespawnCheck(ids []ID) (alike func() bool) {
	records, names := len(w.records), map[ID]string{}
	for _, id := range ids {
		if w.Alive(id) {
			names[id] = w.Name(id)
		}
	}
	return func() bool {
		return len(w.records) == records && !slices.ContainsFunc(ids, func(id ID) bool {
			name, lived := names[id]
			return w.records[entity.IndexOf(id)].gen < entity.GenerationOf(id) || lived && w.Name(id) != name
		})
	}
}

// ResetForRespawn empties the home, and makes Reissuable IDs the next that are issued.
// It removes whatever is in their way, so the world must be restored afterwards.
func (h *Home) ResetForRespawn(ids []ID) {
	w := h.world
	doomed := h.Owned()
	for _, id := range ids {
		if now := w.IDAt(entity.IndexOf(id)); w.Alive(now) {
			doomed = append(doomed, now)
		}
	}
	var isDoomed bitset
	for _, id := range doomed {
		isDoomed.set(entity.IndexOf(id), true)
	}
	for _, id := range w.ChildrenOutside(doomed, func(id ID) bool { return isDoomed.has(entity.IndexOf(id)) }) {
		_ = w.SetParent(id, 0) // it cannot fail: the entity lives
	}
	w.RemoveAll(doomed)
	h.LeaveAll()
	w.free = 0
	for _, id := range slices.Backward(ids) {
		w.records[entity.IndexOf(id)].gen = entity.GenerationOf(id) - 1
		w.recycle(entity.IndexOf(id))
	}
}
