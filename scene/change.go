package scene

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/schedule"
)

// ActivateScene starts an inactive scene beside those that run.
func (s *Stage) ActivateScene(id string) error { return s.request(schedule.Activate, "", id) }

// DeactivateScene stops a running or paused scene, which keeps its entities.
// If it was pushed, the scenes that it paused resume.
func (s *Stage) DeactivateScene(id string) error { return s.request(schedule.Deactivate, id, "") }

// SwitchScene puts an inactive scene in the place of an active one: paused if that was, and pushed if that was.
func (s *Stage) SwitchScene(from, to string) error { return s.request(schedule.Switch, from, to) }

// PushScene pauses the scenes that run, and starts an inactive one.
func (s *Stage) PushScene(id string) error { return s.request(schedule.Push, "", id) }

// PopScene stops the scene that was pushed last, and resumes those that it paused.
func (s *Stage) PopScene() error { return s.request(schedule.Pop, "", "") }

// RestartScene removes the entities that a scene owns, zeroes its state and
// populates it again. It stays running, paused or inactive. Descendants that it
// does not own are detached where they stand. If Populate fails, so does the game.
//
// The scene is stopped meanwhile, so its own systems do not hear entity.Removed
// for those entities, and drop no loot. Their caches' OnLeave does run.
func (s *Stage) RestartScene(id string) error { return s.request(schedule.Restart, id, "") }

// RemoveScene stops a scene if it is active, and removes it, its systems and
// the entities that it owns. Descendants that it does not own are detached where they stand.
func (s *Stage) RemoveScene(id string) error { return s.request(schedule.Remove, id, "") }

// Transfer moves an entity and its present descendants from one scene to
// another, with their IDs and components. What was entered in from is entered in
// to, single registrations carry over by the system's name, and what from
// owned, to owns. A registration with a system that to lacks waits, unused, for
// a scene that has it.
func (s *Stage) Transfer(id entity.ID, from, to string) error {
	return s.runtime().Changes.RequestTransfer(id, from, to)
}

func (s *Stage) request(op schedule.Op, from, to string) error {
	return s.runtime().Changes.RequestChange(schedule.Request{Op: op, From: from, To: to})
}
