package transform

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/propagate"
)

// Global returns an entity's world transform as of this moment, or false if the
// entity is dead. One with no transform has its parent's. While any transform
// waits to be propagated, the cost grows with the entity's depth.
func Global(w *entity.World, id entity.ID) (GlobalTransform, bool) {
	if !w.Alive(id) {
		return GlobalTransform{}, false
	}
	return GlobalTransform(propagate.Of((*ecs.World)(w)).Global(id)), true
}
