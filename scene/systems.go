package scene

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/event/dispatch"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

// AddSystem runs a system's Setup and adds it to a scene. Its Before and After
// are checked when the scene is activated, or at once if it is active.
func (s *Stage) AddSystem(sceneID string, sys system.System, opts ...system.Option) error {
	scene, err := s.scene(sceneID)
	if err != nil {
		return err
	}
	if sys == nil || sys.Name() == "" {
		return inScene(sceneID, fmt.Errorf("system: %w", ErrInvalid))
	}
	name, options := sys.Name(), option.Apply(schedule.Options{}, opts)
	if err = cmp.Or(s.ready(), options.Err, s.unused(scene, sys)); err == nil {
		strict := scene.Status() != schedule.Inactive || s.host.Planned.Status(scene) != schedule.Inactive
		err = scene.Add(name, fieldsOf(sys), options, strict, setup(sys))
	}
	if failure, ok := errors.AsType[*dispatch.Failure](err); ok {
		return failure // it names the system itself
	}
	return inSystem(sceneID, name, err)
}

// fieldsOf returns a system that is a pointer to fields, which two scenes would share, or else nil.
func fieldsOf(sys system.System) any {
	if t := reflect.TypeOf(sys); t.Kind() == reflect.Pointer && t.Elem().Size() > 0 {
		return sys
	}
	return nil
}

// unused refuses a name that the scene has, and a system whose fields a scene has.
func (s *Stage) unused(scene *schedule.Scene, sys system.System) error {
	if scene.Member(sys.Name()) != nil {
		return ErrDuplicate
	}
	if m := s.host.Holder(fieldsOf(sys)); m != nil {
		return fmt.Errorf("this %T is %w, to scene %q; give each scene its own", sys, ErrDuplicate, m.Scene().Name)
	}
	return nil
}

// EnableSystem turns a system's handlers on or off at once. It keeps its entities and its place in the order.
func (s *Stage) EnableSystem(sceneID, systemName string, on bool) error {
	m, err := s.system(sceneID, systemName)
	if err != nil {
		return err
	}
	m.Enable(on)
	return nil
}

// Install adds a system that belongs to the whole game. It hears every event,
// whichever scenes run, and before any scene's system of the same phase. If one
// of that name is installed already, Install does nothing.
//
// It stays for as long as the game, through restores too. Having no scene, it
// has no caches and no State, and keeps its state in resources. Its Ticks are the game's.
func (s *Stage) Install(sys system.System) error {
	if sys == nil || sys.Name() == "" {
		return fmt.Errorf("system: %w", ErrInvalid)
	}
	name, builtin := sys.Name(), s.host.Builtin
	if builtin.Member(name) != nil {
		return nil
	}
	err := s.ready()
	if err == nil {
		err = builtin.Add(name, nil, schedule.Options{}, true, setup(sys))
	}
	if err != nil {
		return fmt.Errorf("system %q: %w", name, err)
	}
	return nil
}

// HasSystem reports whether there is such a scene, and it has a system of that name.
func (s *Stage) HasSystem(sceneID, systemName string) bool {
	scene := s.host.Scene(sceneID)
	return scene != nil && scene.Member(systemName) != nil
}

func (s *Stage) system(sceneID, name string) (*schedule.Member, error) {
	if err := s.world.Writable(); err != nil { // every caller is about to change something
		return nil, inSystem(sceneID, name, err)
	}
	if s.recent != nil && s.recent.Is(sceneID, name) {
		return s.recent, nil
	}
	scene, err := s.scene(sceneID)
	if err != nil {
		return nil, err
	}
	if m := scene.Member(name); m != nil {
		s.recent = m
		return m, nil
	}
	return nil, inScene(sceneID, scene.Unknown(name))
}

func setup(sys system.System) func(*schedule.Member) error {
	return func(m *schedule.Member) error { return sys.Setup((*system.Context)(m)) }
}
