package render

import (
	"testing"

	"github.com/diorama/diorama/entity"
)

// StartingCameras counts the cameras that have yet to jump to a target.
func StartingCameras(w *entity.World) int { return len(entity.Resource[startingCameras](w).ids) }

// LimitPrimitives lowers [MaxPrimitives] for one test.
func LimitPrimitives(t testing.TB, limit int) {
	primitiveLimit = limit
	t.Cleanup(func() { primitiveLimit = MaxPrimitives })
}
