// Package teleport tells collision which entities render.Teleport and render.Snap were called for, so that it
// does not take the jump for movement. It stands between the two packages because neither imports the other.
package teleport

import (
	"slices"
	"weak"

	"github.com/diorama/diorama/entity"
)

// Listener is told when an entity and its descendants have been teleported to where they are.
type Listener struct{ OnTeleport func(entity.ID) }

// listeners is a game's list of them. The pointers are weak, so that the list does not keep a removed scene in memory.
type listeners []weak.Pointer[Listener]

// Listen adds a listener, which lasts for as long as the caller keeps a pointer to it.
func Listen(w *entity.World, l *Listener) {
	all := entity.Transient[listeners](w)
	if len(*all) == cap(*all) { // before the list grows, drop the listeners that have been collected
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
