package collision

import (
	"github.com/diorama/diorama/entity"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/claim"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

// A body has the marker motion.External, so that motion leaves it to the collision system.

type unclaimedBodies struct {
	_ []Body
	_ []Collider
	_ []transform.Transform2d
	_ []motion.Velocity
	_ []renderdata.Tilemap `cache:"without"`
	_ []motion.External    `cache:"without"`
}

func init() {
	claim.IsBody = func(w *entity.World, id entity.ID) bool {
		_, ok := entity.Value[Body](w, id)
		return ok
	}
}

// keepMarked gives the marker to each body of the scene, and takes it from one that is no longer a body in any scene.
func (b *bodies) keepMarked() {
	c, w := b.space.c, b.space.c.World()
	*system.Transient[bodyTest](c) = b.cache.Has
	external, unclaimed := entity.Of[motion.External](w), system.NewCache[unclaimedBodies](c)
	unclaimed.OnEnter(func(id entity.ID) { c.Fail(external.Set(id, motion.External{})) })
	b.cache.OnLeave(func(id entity.ID) {
		if _, claimed := external.Value(id); claimed && !isBodyInAnyScene(scene.StageOf(c), id) {
			c.Fail(external.Remove(id))
		}
	})
}

// bodyTest reports whether a scene's collision system moves an entity. It is nil in a scene that has no such system.
type bodyTest func(entity.ID) bool

// isBodyInAnyScene reports whether some scene's collision system still has an entity as a body, so that it must stay External.
func isBodyInAnyScene(stage *scene.Stage, id entity.ID) bool {
	return stage.InAnyScene(id, func(sceneID string) bool {
		isBody, err := scene.Transient[bodyTest](stage, sceneID)
		return err == nil && *isBody != nil && (*isBody)(id)
	})
}
