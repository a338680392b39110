package input

import (
	"weak"

	"github.com/diorama/diorama/entity"
)

// bindingWatchers holds the functions that were given to [WatchBindings].
type bindingWatchers []func()

// WatchBindings has changed called after each change of a game's bindings, for as long as the game lasts.
// It is for storing them, as settings.KeepBindings does. The function must not change the game's state or its bindings.
func WatchBindings(w *entity.World, changed func()) {
	watchers := entity.Transient[bindingWatchers](w)
	*watchers = append(*watchers, changed)
	Of(w).ownSettings().watchers = weak.Make(watchers)
}
