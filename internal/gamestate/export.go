package gamestate

import (
	"cmp"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/schedule"
)

// Export returns a manifest of the game's state, and writes its values to the encoder.
// It is for comparing states. For a state that will be loaded, use Save.
func (s *State) Export(e *binary.Encoder) (*manifest.Game, error) {
	if err := s.CheckIdle("saving"); err != nil {
		return nil, err
	}
	out, err := s.Manifest(e)
	if err != nil {
		return nil, err
	}
	out.Version, out.Stage.Installed = new(s.Version()), out.Stage.Installed[s.standardSystems:]
	return out, nil
}

// Save is Export for a state that will be loaded, and has the game keep the definitions of the saved scenes.
// It refuses subscriptions that a load would not make again. With skipLate, it leaves out those that handlers made.
func (s *State) Save(e *binary.Encoder, skipLate bool) (*manifest.Game, error) {
	if err := cmp.Or(s.CheckIdle("saving"), s.CheckSubscriptions(skipLate)); err != nil {
		return nil, err
	}
	out, err := s.Export(e)
	if err == nil {
		s.Definitions.NoteSave(schedule.SaveIDOf(out))
	}
	return out, err
}
