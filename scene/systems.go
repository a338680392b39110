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
	scene, err := s.scenes().Find(sceneID)
	if err != nil {
		return err
	}
	if sys == nil || sys.Name() == "" {
		return schedule.InScene(sceneID, fmt.Errorf("system: %w", ErrInvalid))
	}
	name, options := sys.Name(), option.Apply(schedule.Options{}, opts)
	if err = cmp.Or(s.runtime().CheckChangesAllowed(), options.Err, s.checkNotAdded(scene, sys)); err == nil {
		err = scene.AddSystem(name, instanceOf(sys), options, scene.IsOrWillBeActive(), setupOf(sys))
	}
	if failure, ok := errors.AsType[*dispatch.Failure](err); ok {
		return failure // it names the system itself
	}
	return schedule.InSystem(sceneID, name, err)
}

// instanceOf returns the system if it is a pointer to data, which two scenes would share by accident, and otherwise nil.
func instanceOf(sys system.System) any {
	if t := reflect.TypeOf(sys); t.Kind() == reflect.Pointer && t.Elem().Size() > 0 {
		return sys
	}
	return nil
}

// checkNotAdded refuses a name that the scene has, and an instance that any scene has.
func (s *Stage) checkNotAdded(scene *schedule.Scene, sys system.System) error {
	if scene.System(sys.Name()) != nil {
		return ErrDuplicate
	}
	if added := s.scenes().SystemWithInstance(instanceOf(sys)); added != nil {
		return fmt.Errorf("this %T is %w, to scene %q; give each scene its own", sys, ErrDuplicate, added.Scene().Name)
	}
	return schedule.CheckNotShared(s.scenes(), instanceOf(sys))
}

// EnableSystem turns a system's handlers on or off at once. It keeps its entities and its place in the order.
func (s *Stage) EnableSystem(sceneID, systemName string, on bool) error {
	sys, err := s.scenes().SystemToEdit(sceneID, systemName)
	if err == nil {
		sys.Enable(on)
	}
	return err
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
	name, global := sys.Name(), s.runtime().Global
	if global.System(name) != nil {
		return nil
	}
	err := s.runtime().CheckChangesAllowed()
	if err == nil {
		err = global.AddSystem(name, nil, schedule.Options{}, true, setupOf(sys))
	}
	if err != nil {
		return fmt.Errorf("system %q: %w", name, err)
	}
	return nil
}

// HasSystem reports whether there is such a scene, and it has a system of that name.
func (s *Stage) HasSystem(sceneID, systemName string) bool {
	scene := s.scenes().Get(sceneID)
	return scene != nil && scene.System(systemName) != nil
}

func setupOf(sys system.System) func(*schedule.System) error {
	return func(added *schedule.System) error { return sys.Setup((*system.Context)(added)) }
}
