// Package teleport tells collision which entities render.Teleport and render.Snap were called for.
// Collision imports render, so render cannot call it directly.
package teleport

import (
	"slices"
	"weak"

	"github.com/diorama/diorama/entity"
)

// Listener hears that an entity and its descendants have jumped to where they are.
type Listener struct{ OnTeleport func(entity.ID) }

// listeners holds weak pointers, so that it does not keep a removed scene's memory.
type listeners []weak.Pointer[Listener]

// Listen adds a listener, which lasts for as long as the caller keeps it.
func Listen(w *entity.World, l *Listener) {
	all := entity.Transient[listeners](w)
	if len(*all) == cap(*all) {
		*all = slices.DeleteFunc(*all, func(p weak.Pointer[Listener]) bool { return p.Value() == nil })
	}
	*all = append(*all, weak.Make(l))
}

// Notify calls every listener.
func Notify(w *entity.World, id entity.ID) {
	for _, p := range *entity.Transient[listeners](w) {
		if l := p.Value(); l != nil {
			l.OnTeleport(id)
		}
	}
}
