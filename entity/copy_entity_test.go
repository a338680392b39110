package entity_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/transform"
)

func TestComponentsLeavesOutOnlyPrivateOnes(t *testing.T) {
	type (
		unexported struct{ n int }
		slot       struct {
			_     entity.Private
			Index int
		}
	)
	inAndOutOfHandler(t, func(t *testing.T, g *game.Game, w *entity.World) {
		id := must.Get(g.AddEntity(unexported{3}, slot{Index: 7}))
		gametest.Equal(t, g, "components", []any{unexported{3}}, w.Components(id))
		gametest.Equal(t, g, "the private one", 7, entity.Get[slot](w, id).Index)
	})
}

func TestComponentsWithATransformCanBeSpawnedInAnyOrder(t *testing.T) {
	from := gametest.New()
	parent := must.Get(from.AddEntity(transform.Transform2d{Position: mgl32.Vec2{100, 0}}))
	child := must.Get(from.AddEntity(transform.Transform2d{Position: mgl32.Vec2{1, 2}}, Health{3}, entity.ChildOf(parent)))
	gametest.Step(t, from, 1)
	components := from.World().Components(child)
	for range 2 {
		slices.Reverse(components)
		for name, spawn := range map[string]func(g *game.Game) (entity.ID, error){
			"AddEntity": func(g *game.Game) (entity.ID, error) { return g.AddEntity(components...) },
			"a prefab":  func(g *game.Game) (entity.ID, error) { return factories.NewPrefab(components...).Spawn(g.GameHome()) },
			"Insert": func(g *game.Game) (entity.ID, error) {
				id := must.Get(g.AddEntity())
				return id, g.World().Insert(id, components...)
			},
		} {
			g := gametest.New()
			id := must.Get(spawn(g))
			gametest.Step(t, g, 1)
			global, _ := entity.Value[transform.GlobalTransform](g.World(), id)
			gametest.Equal(t, g, name+": position", mgl32.Vec2{1, 2}, global.Position2d())
			gametest.Equal(t, g, name+": health", 3, points(g.World(), id))
		}
	}
	for _, components := range [][]any{
		{transform.GlobalTransform{}},
		{transform.GlobalTransform{}, Health{}},
		{transform.GlobalTransform{}, "a string", transform.Transform2d{}},
	} {
		if _, err := from.AddEntity(components...); !errors.Is(err, entity.ErrComponent) {
			t.Errorf("%v: got %v, want ErrComponent", components, err)
		}
	}
}

func TestComponentsReturnsAValueThatContainsItself(t *testing.T) {
	type tree struct{ Kids []tree }
	g := gametest.New()
	id := must.Get(g.AddEntity(tree{make([]tree, 2)}))
	root := entity.Get[tree](g.World(), id)
	root.Kids[0], root.Kids[1] = *root, *root
	if _, err := g.AddEntity(g.World().Components(id)...); !errors.Is(err, entity.ErrComponent) {
		t.Errorf("got %v, want ErrComponent", err)
	}
}

func TestPassingASliceWithoutDotsIsExplained(t *testing.T) {
	components, plain := []any{Health{1}, Armour{2}}, factories.NewPrefab().With(factories.NewPrefab(entity.Name("hand")))
	second := func(_ entity.ID, err error) error { return err }
	for name, call := range map[string]func(g *game.Game) error{
		"AddEntity": func(g *game.Game) error { return second(g.AddEntity(components)) },
		"Spawn": func(g *game.Game) error {
			return errors.Join(g.AddScene(scene.New("s")), second(g.Spawn("s", components)))
		},
		"Insert":    func(g *game.Game) error { return g.World().Insert(must.Get(g.AddEntity()), components) },
		"NewPrefab": func(g *game.Game) error { return second(factories.NewPrefab(components).Spawn(g.GameHome())) },
		"overrides": func(g *game.Game) error { return second(plain.Spawn(g.GameHome(), components)) },
		"At":        func(g *game.Game) error { return second(plain.Spawn(g.GameHome(), factories.At("hand", components))) },
		"AddTypes":  func(g *game.Game) error { return g.AddTypes(components) },
		"Types":     func(*game.Game) error { return game.New(game.Types(components)).Err() },
		"scene.Entity": func(g *game.Game) error {
			return errors.Join(g.AddScene(scene.New("s", scene.Entity(components))), g.ActivateScene("s"))
		},
		"gametest.Entity": gametest.Scene("s", gametest.Entity("hero", components)),
	} {
		if err := call(gametest.New()); err == nil || !strings.Contains(err.Error(), `write "..." after it`) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
