package render

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// StartingCameras counts the cameras that have yet to jump to a target.
func StartingCameras(w *entity.World) int { return len(entity.Resource[startingCameras](w).ids) }

// LimitPrimitives lowers [MaxPrimitives] for one test.
func LimitPrimitives(t testing.TB, limit int) {
	displaylist.Limit = limit
	t.Cleanup(func() { displaylist.Limit = MaxPrimitives })
}
