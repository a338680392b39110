package scene_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestEntitiesThatOutliveARemovedSceneLeaveItsCaches(t *testing.T) {
	type guest struct{}
	var left []entity.ID
	var litter entity.ID
	porter := system.New("porter", func(c *system.Context) error {
		system.NewCache[struct{ Guest []guest }](c).OnLeave(func(id entity.ID) {
			var err error
			left = append(left, id)
			litter, err = c.Spawn()
			c.Fail(err)
		})
		return nil
	})
	g := game.New()
	id, err := g.AddEntity(guest{})
	err = errors.Join(err, g.AddScene(scene.New("inn")), g.AddSystem("inn", porter), g.Enter("inn", id))
	if !g.HasSystem("inn", "porter") || g.HasSystem("inn", "cook") {
		t.Error("HasSystem should find the porter alone")
	}
	if err := errors.Join(err, g.RemoveScene("inn")); err != nil {
		t.Fatal(err)
	}
	if w := g.World(); !slices.Equal(left, []entity.ID{id}) || !w.Alive(id) || w.Alive(litter) || g.HasSystem("inn", "porter") {
		t.Errorf("%v left; the guest lives: %v; what the hook spawned lives: %v", left, w.Alive(id), w.Alive(litter))
	}
}
