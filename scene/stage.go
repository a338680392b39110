package scene

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// Stage holds a game's scenes, their systems, and which entities are in them.
// A game.Game embeds its stage, and a system reaches it with [StageOf].
// A method that returns an error has changed nothing, except as [Populate] says.
type Stage schedule.SceneSet

// StageOf returns the stage of a system's game.
func StageOf(c *system.Context) *Stage { return (*Stage)(&(*schedule.System)(c).Runtime().Scenes) }

func (s *Stage) scenes() *schedule.SceneSet { return (*schedule.SceneSet)(s) }

func (s *Stage) runtime() *schedule.Runtime { return s.scenes().Runtime() }

// AddScene adds an inactive scene, with its [Systems].
func (s *Stage) AddScene(scene *Scene) error {
	if scene == nil || scene.id == "" {
		return fmt.Errorf("scene: %w", ErrInvalid)
	}
	if slices.ContainsFunc(scene.populate, func(f func(*system.Context) error) bool { return f == nil }) {
		return schedule.InScene(scene.id, fmt.Errorf("its Populate: %w", ErrInvalid))
	}
	if err := s.runtime().World.Writable(); err != nil {
		return schedule.InScene(scene.id, err)
	}
	if len(scene.local) > 0 && s.runtime().IsLocal() {
		return schedule.InScene(scene.id, fmt.Errorf("%w: it is local already, so it cannot have a local half", ErrState))
	}
	if s.scenes().Get(scene.id) != nil {
		return schedule.InScene(scene.id, ErrDuplicate)
	}
	return s.scenes().Add(scene.id, scene.runPopulate, scene.halfAdder(), func() error {
		for _, sys := range scene.systems {
			if err := s.AddSystem(scene.id, sys); err != nil {
				return err
			}
		}
		return nil
	})
}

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

// PopWith is [Stage.PopScene] with a result, such as the answer to a dialog. The result is published as an ordinary
// event straight after the paused scenes have resumed, so they hear it with system.On, and the popped scene does not.
// Any other running scene hears it too. No tick, snapshot or other scene change comes between the pop and the result.
//
// If several handlers pop in a row, the first wins, with its result or with none, since a repeated request is dropped.
// The result is not copied deeply, so leave its slices and maps alone until the tick ends.
func PopWith[R any](s *Stage, result R) error {
	r := s.runtime()
	return r.Changes.RequestChange(schedule.Request{Op: schedule.Pop}, func() { eventbus.Publish((*eventbus.Bus)(r.Bus), result) })
}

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
	return s.runtime().Changes.RequestChange(schedule.Request{Op: op, From: from, To: to}, nil)
}

// ActiveScenes returns the scenes that are running or paused, in the order in which they were added.
func (s *Stage) ActiveScenes() []string {
	active := s.runtime().ActiveEntries()
	ids := make([]string, len(active))
	for i, entry := range active {
		ids[i] = entry.Scene.Name
	}
	return ids
}

// IsPaused reports whether a scene is active but paused.
func (s *Stage) IsPaused(id string) (bool, error) {
	scene, err := s.scenes().Find(id)
	return err == nil && scene.Status() == schedule.Paused, err
}

// Level returns the number of pushes at or below a scene: 0 for one that was activated with no push in force, 1
// for the first scene pushed and those activated beside it, and so on. Only the scenes on the highest level run.
// It is 0 for an inactive scene.
//
// In a local game, a scene's [Local] half has the level of its scene, and the other scenes are above all of the simulation's.
func (s *Stage) Level(id string) (int, error) {
	scene, err := s.scenes().Find(id)
	if err != nil {
		return 0, err
	}
	return s.runtime().Level(scene), nil
}

// State returns the value that a scene's systems get from system.State, for code outside them, such as an upgrade step.
func State[T any](s *Stage, id string) (*T, error) {
	scene, err := s.scenes().Find(id)
	if err != nil {
		return nil, err
	}
	return (*T)(scene.State.Get(s.runtime().Dispatcher, reflect.TypeFor[T]())), nil
}

// Transient returns the value that a scene's systems get from system.Transient, for code outside them, such as another scene's system.
func Transient[T any](s *Stage, id string) (*T, error) {
	scene, err := s.scenes().Find(id)
	if err != nil {
		return nil, err
	}
	return (*T)(scene.Transient.Get(s.runtime().Dispatcher, reflect.TypeFor[T]())), nil
}

// Errors of a stage's methods, for use with errors.Is.
var (
	// ErrUnknownScene means that no scene has the ID.
	ErrUnknownScene = ecs.ErrNoScene
	// ErrUnknownSystem means that the scene has no system of that name.
	ErrUnknownSystem = schedule.ErrNoSystem
	// ErrDuplicate means that a scene or a system has been added already.
	ErrDuplicate = errors.New("added already")
	// ErrInvalid means that a scene, a system or a function of theirs is nil or has no name.
	ErrInvalid = schedule.ErrInvalid
	// ErrState means that a scene change does not suit the scene's state.
	ErrState = schedule.ErrState
	// ErrOrder means that Before and After contradict each other or the phases.
	ErrOrder = schedule.ErrOrder
	// ErrRegistered means that the entity is registered with the system already.
	ErrRegistered = ecs.ErrRegistered
	// ErrNotRegistered means that the entity is not in the system, or not in the scene.
	ErrNotRegistered = ecs.ErrNotMember
	// ErrUnfit means that the entity fits none of the system's caches.
	ErrUnfit = ecs.ErrUnfit
)
