package collision_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/transform"
)

func TestABodyStaysExternalUntilItLeavesItsLastCollisionScene(t *testing.T) {
	g, releases := gametest.New(), 0
	watch := system.New("watch", func(c *system.Context) error {
		system.NewCache[struct{ _ []motion.External }](c).OnLeave(func(entity.ID) { releases++ })
		return nil
	})
	id := must.Get(g.AddEntity(transform.Transform2d{}, motion.Velocity{}, collision.Collider{Shape: collision.Box(1, 1)}, collision.Body{}))
	must.OK(t, g.AddScene(scene.New("watcher", scene.Systems(watch))), g.Enter("watcher", id))
	for _, name := range []string{"a", "b", "c"} {
		must.OK(t, g.AddScene(scene.New(name, scene.Systems(collision.System()))), g.Enter(name, id))
	}
	must.OK(t, g.Leave("a", id), g.RemoveScene("c"))
	gametest.Equal(t, g, "releases while it is in a scene", 0, releases)
	must.OK(t, g.Leave("b", id))
	gametest.Equal(t, g, "releases", 1, releases)
}
