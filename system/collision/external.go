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

// Each body has the component motion.External, which makes the motion system leave the body to this one.

// unmarkedBodies is the cache type of the bodies that have yet to be given motion.External.
type unmarkedBodies struct {
	_ []Body
	_ []Collider
	_ []transform.Transform2d
	_ []motion.Velocity
	_ []renderdata.Tilemap `cache:"without"`
	_ []motion.External    `cache:"without"`
}

// bodyTest reports whether a scene's collision system moves an entity. It is nil in a scene that has no such system.
type bodyTest func(entity.ID) bool

func init() {
	claim.IsBody = func(w *entity.World, id entity.ID) bool {
		_, ok := entity.Value[Body](w, id)
		return ok
	}
}

// keepBodiesExternal gives motion.External to each body of a scene, and takes it from an entity that is no longer a body in any scene.
func keepBodiesExternal(c *system.Context, bodies *system.Cache[movingBodies]) {
	*system.Transient[bodyTest](c) = bodies.Has
	external := entity.Of[motion.External](c.World())
	system.NewCache[unmarkedBodies](c).OnEnter(func(id entity.ID) { c.Fail(external.Set(id, motion.External{})) })
	bodies.OnLeave(func(id entity.ID) {
		if _, marked := external.Value(id); marked && !isBodyInAnyScene(scene.StageOf(c), id) {
			c.Fail(external.Remove(id))
		}
	})
}

func isBodyInAnyScene(stage *scene.Stage, id entity.ID) bool {
	return stage.InAnyScene(id, func(sceneID string) bool {
		isBody, err := scene.Transient[bodyTest](stage, sceneID)
		return err == nil && *isBody != nil && (*isBody)(id)
	})
}
