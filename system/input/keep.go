package input

import "github.com/diorama/diorama/entity"

// Keep calls restore, which restores or loads the game, and carries the present input [State] across it:
// what is held now stays held, and the next tick has no press or release that nobody made.
// Without Keep, input goes back with the rest of the state, as a rollback needs.
func Keep(w *entity.World, restore func() error) error {
	for _, keep := range *entity.Transient[keepers](w) {
		inner := restore
		restore = func() error { return keep(w, inner) }
	}
	return keepResource[State](w, restore)
}

// KeepResource has [Keep] carry a resource across a restore too. It is for a system that
// claims raw input and remembers what each key or finger is holding. Call it in the system's Setup.
func KeepResource[T any](w *entity.World) {
	list := entity.Transient[keepers](w)
	*list = append(*list, keepResource[T])
}

// keepers has a function for each call of [KeepResource].
type keepers []func(w *entity.World, restore func() error) error

func keepResource[T any](w *entity.World, restore func() error) error {
	resource := entity.Resource[T](w)
	now, err := entity.Copy(*resource)
	if err != nil {
		return err
	}
	if err := restore(); err != nil {
		return err
	}
	*resource = now
	return nil
}
