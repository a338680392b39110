package render

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/internal/teleport"
	"github.com/diorama/diorama/transform"
)

// Snap has an entity and its descendants drawn where this tick leaves them, and
// not on their way there. Their solid colliders likewise push no bodies on the way,
// so call it from the simulation and not in Render. Spawning, transfers and restores need none.
func Snap(w *entity.World, id entity.ID) {
	teleport.Notify(w, id)
	skipInterpolation(w, id)
}

// skipInterpolation is the part of [Snap] that concerns drawing.
func skipInterpolation(w *entity.World, id entity.ID) {
	renderers := DisplayOf(w).renderers
	if len(renderers) == 0 {
		return
	}
	tree := appendTree(nil, w, id)
	for _, r := range renderers {
		for _, id := range tree {
			r.queueSnap(id)
		}
	}
}

// Teleport sets the position of an entity's Transform2d, and calls [Snap].
// A camera that has yet to jump to its target is smoothed from the new position instead.
func Teleport(w *entity.World, id entity.ID, to mgl32.Vec2) error {
	t := entity.Get[transform.Transform2d](w, id)
	switch {
	case !w.Alive(id):
		return fmt.Errorf("teleporting %s: %w", w.Describe(id), entity.ErrDead)
	case t == nil:
		return fmt.Errorf("teleporting %s: %w Transform2d", w.Describe(id), entity.ErrMissing)
	}
	t.Position = to
	entity.Resource[startingCameras](w).remove(id)
	Snap(w, id)
	return nil
}

// appendTree appends an entity and its descendants.
func appendTree(ids []entity.ID, w *entity.World, root entity.ID) []entity.ID {
	ids = append(ids, root)
	for i := len(ids) - 1; i < len(ids); i++ {
		for child := range w.Children(ids[i]) {
			ids = append(ids, child)
		}
	}
	return ids
}
