package scene_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
)

type (
	Bag       struct{ Items []int }
	richChild struct {
		entity.Bundle
		Parent entity.ChildOf
		UUID   uuid.UUID
		Coin   Coin
		Bag    Bag
	}
)

func TestQueryFindsEntitiesByComponentsAndScenes(t *testing.T) {
	g := gametest.New()
	must.OK(t, g.AddScene(scene.New("a")), g.AddScene(scene.New("b", scene.Systems(heal("heal", 1)))), g.AddScene(scene.New("c")))
	loose, inA := must.Get(g.AddEntity(Health{1})), must.Get(g.Spawn("a", Health{2}, Bag{}))
	inBoth := must.Get(g.Spawn("a", Health{3}, Coin{}, Bag{[]int{7}}, entity.ChildOf(loose)))
	must.OK(t, g.RegisterEntity("b", "heal", inBoth), g.RemoveEntity(must.Get(g.Spawn("b", Health{4}))))
	hash := g.Hash()
	for scenes, want := range map[string][]entity.ID{"": {loose, inA, inBoth}, "a": {inA, inBoth}, "b": {inBoth}, "b a": {inA, inBoth}, "c": nil} {
		ids, values := gametest.Query[Health](t, g, strings.Fields(scenes)...)
		gametest.Equal(t, g, "in "+scenes, want, ids)
		for i, id := range ids {
			gametest.Equal(t, g, "health", Health{id.Index()}, values[i])
		}
	}
	_, rich := gametest.Query[richChild](t, g)
	gametest.Equal(t, g, "bundles", []richChild{{Parent: entity.ChildOf(loose), UUID: g.World().UUID(inBoth), Bag: Bag{[]int{7}}}}, rich)
	rich[0].Bag.Items[0]++
	gametest.Count[Damage](t, g, 0)
	gametest.Equal(t, g, "unused state", Damage{}, gametest.State[Damage](t, g, "a"))
	gametest.Equal(t, g, "hash", hash, g.Hash())
}

func TestQueryRefusesAnUnknownSceneAndWhatIsNoComponent(t *testing.T) {
	g := game.New()
	_, _, unknown := scene.Query[Health](g.Stage, "a")
	_, _, pointer := scene.Query[*Health](g.Stage)
	if !errors.Is(unknown, scene.ErrUnknownScene) || !errors.Is(pointer, entity.ErrComponent) {
		t.Errorf("got %v and %v", unknown, pointer)
	}
}
