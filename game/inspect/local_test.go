package inspect_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
)

func TestALocalGameCanBeInspected(t *testing.T) {
	g := newShipGame(t)
	ship, _ := g.World().Named("ship")
	must.OK(t, g.Apply(game.Local(game.Scenes(scene.New("hud", scene.Entity(entity.Name("marker"), entity.ChildOf(ship)))))))
	c := serve(t, g.Local())
	start(t, g)
	if scenes := c.ask("state", "{}").Scenes; len(scenes) != 1 || scenes[0].Name != "hud" {
		t.Errorf("the scenes are %v", scenes)
	}
	rows := c.ask("entities", `{"Search":"marker"}`).Rows
	if len(rows) != 1 {
		t.Fatalf("the rows are %v", rows)
	}
	if c.ask("entity", `{"ID":"`+rows[0].ID+`"}`).UUID == "" {
		t.Errorf("%v cannot be opened", rows[0])
	}
}
