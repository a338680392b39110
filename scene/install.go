package scene

import (
	"fmt"

	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system"
)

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
		err = builtin.Add(name, sys, schedule.Options{}, true, func(m *schedule.Member) error { return sys.Setup((*system.Context)(m)) })
	}
	if err != nil {
		return fmt.Errorf("system %q: %w", name, err)
	}
	return nil
}
