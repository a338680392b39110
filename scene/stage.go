package scene

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/suggest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// Stage holds a game's scenes, their systems, and which entities are in them.
// A method that returns an error has changed nothing, except as [Populate] says.
type Stage struct {
	host    *schedule.Host
	world   *ecs.World
	queue   queue
	tree    []entity.ID       // scratch for Enter and Leave
	shifted []*schedule.Scene // scratch for pausing and resuming
	// recent is the system named last. Registrations come in runs, and this saves two map lookups.
	recent *schedule.Member
}

func newStage(host *schedule.Host) *Stage {
	s := &Stage{host: host, world: host.World}
	host.Stage, host.ApplyChanges, host.CheckpointChanges = s, s.drain, s.checkpoint
	host.World.OnFlushed(s.drain)
	for _, event := range []any{
		system.Render{}, entity.Removed{}, Activated{}, Deactivated{}, Paused{}, Resumed{}, Transferred{},
	} {
		host.Reach[reflect.TypeOf(event)] = schedule.WhileActive
	}
	host.Reach[reflect.TypeFor[system.Restored]()] = schedule.Always
	host.Reach[reflect.TypeFor[Renamed]()] = schedule.Always
	return s
}

// StageOf returns the stage of a system's game.
func StageOf(c *system.Context) *Stage {
	host := (*schedule.Member)(c).Host()
	if s, ok := host.Stage.(*Stage); ok {
		return s
	}
	return newStage(host) // the game is being made
}

// AddScene adds an inactive scene, with its [Systems].
func (s *Stage) AddScene(scene *Scene) error {
	if scene == nil || scene.id == "" {
		return fmt.Errorf("scene: %w", ErrInvalid)
	}
	if slices.ContainsFunc(scene.populate, func(f func(*system.Context) error) bool { return f == nil }) {
		return inScene(scene.id, fmt.Errorf("its Populate: %w", ErrInvalid))
	}
	if err := s.world.Writable(); err != nil {
		return inScene(scene.id, err)
	}
	if s.host.Scene(scene.id) != nil {
		return inScene(scene.id, ErrDuplicate)
	}
	return s.host.AddScene(scene.id, scene.fill, func() error {
		for _, sys := range scene.systems {
			if err := s.AddSystem(scene.id, sys); err != nil {
				return err
			}
		}
		return nil
	})
}

// ActiveScenes returns the scenes that are running or paused, in the order in which they were added.
func (s *Stage) ActiveScenes() []string {
	active := s.host.Layout.Placements()
	ids := make([]string, len(active))
	for i, p := range active {
		ids[i] = p.Scene.Name
	}
	return ids
}

// IsPaused reports whether a scene is active but paused.
func (s *Stage) IsPaused(id string) (bool, error) {
	scene, err := s.scene(id)
	return err == nil && scene.Status() == schedule.Paused, err
}

// State returns the value that a scene's systems get from system.State, for code outside them, such as an upgrade step.
func State[T any](s *Stage, id string) (*T, error) {
	scene, err := s.scene(id)
	if err != nil {
		return nil, err
	}
	return (*T)(scene.State.Get(s.host.Hub(), reflect.TypeFor[T]())), nil
}

// Transient returns the value that a scene's systems get from system.Transient, for code outside them, such as another scene's system.
func Transient[T any](s *Stage, id string) (*T, error) {
	scene, err := s.scene(id)
	if err != nil {
		return nil, err
	}
	return (*T)(scene.Transient.Get(s.host.Hub(), reflect.TypeFor[T]())), nil
}

func (s *Stage) scene(id string) (*schedule.Scene, error) {
	if scene := s.host.Scene(id); scene != nil {
		return scene, nil
	}
	var ids []string
	for _, scene := range s.host.Scenes() {
		ids = append(ids, scene.Name)
	}
	return nil, fmt.Errorf("%w %q%s", ErrUnknownScene, id, suggest.Hint(id, ids))
}
