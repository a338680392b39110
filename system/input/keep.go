package input

import "github.com/diorama/diorama/entity"

// Keep calls restore, which restores or loads the game, and carries the present input [State] across it:
// what is held now stays held, and the next tick has no press or release that nobody made.
// Without Keep, input goes back with the rest of the state, as a rollback needs.
func Keep(w *entity.World, restore func() error) error {
	s := Of(w)
	now, err := entity.Copy(*s)
	if err != nil {
		return err
	}
	if err := restore(); err != nil {
		return err
	}
	*s = now
	return nil
}
