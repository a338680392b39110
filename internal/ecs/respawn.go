package ecs

import (
	"slices"

	"github.com/diorama/diorama/internal/ecs/entity"
)

// A load may run a scene's Populate function again, in a world whose state it then replaces. It does so to
// discover component types, and, for a file of format 1, to make the Populate's subscriptions again. Those
// handlers may have captured IDs, so the Populate must get the IDs that it had the first time.

// ResetForRespawn empties the scene, and arranges that ids are the next IDs to be issued. They must pass the entity
// index's CouldHaveIssued. It removes any entity whose ID has the same index as one of them,
// so the world must be restored afterwards.
func (s *Scene) ResetForRespawn(ids []ID) {
	w, doomed := s.world, s.Owned()
	for _, id := range ids {
		if holder := w.entities.IDAt(entity.IndexOf(id)); w.entities.Alive(holder) {
			doomed = append(doomed, holder)
		}
	}
	w.remover.removeExactly(doomed)
	s.LeaveAll()
	w.entities.IssueNext(ids)
}

// RespawnCheck is called before ResetForRespawn, with the same IDs. The function that it returns reports
// whether exactly those IDs have been issued since, and whether each entity that was alive has its old name again.
func (s *Scene) RespawnCheck(ids []ID) (same func() bool) {
	w := s.world
	limit, oldNames := w.entities.IndexLimit(), map[ID]string{}
	for _, id := range ids {
		if w.entities.Alive(id) {
			oldNames[id] = w.names.Name(id)
		}
	}
	return func() bool {
		return w.entities.IndexLimit() == limit && !slices.ContainsFunc(ids, func(id ID) bool {
			name, wasAlive := oldNames[id]
			return w.entities.IsFuture(id) || wasAlive && w.names.Name(id) != name
		})
	}
}
