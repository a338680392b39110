package sunstone

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// worldPosition returns where an entity is in the world.
func worldPosition(w *entity.World, id entity.ID) mgl32.Vec2 {
	global, _ := transform.Global(w, id)
	return global.Position2d()
}

// transformAt returns the transform of something that stands at p.
func transformAt(p mgl32.Vec2) transform.Transform2d { return transform.Transform2d{Position: p} }

func sign(x float32) float32 { return ifElse[float32](x < 0, -1, 1) }

func ifElse[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
