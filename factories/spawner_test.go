package factories_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

type shot struct {
	factories.Spatial2dBundle
	Health    Health
	Inventory Inventory
	Name      entity.Name
	Parent    entity.ChildOf
	UUID      uuid.UUID
}

func TestSpatialBundlesPlaceAnEntity(t *testing.T) {
	gametest.Run(t, []gametest.Case{{
		Name: "3D under 2D",
		Setup: gametest.Scene("s",
			gametest.Entity("map", factories.Spatial2dBundle{Transform: at(1, 2), Layer: 3}),
			gametest.Child("map", "pin", factories.Spatial3dBundle{Transform: transform.Transform3d{Position: mgl32.Vec3{0, 0, 4}}})),
		Ticks: 1,
		Check: func(t *testing.T, g *game.Game) {
			gametest.Position3d(t, g, "pin", 1, 2, 4)
			gametest.Component(t, g, "map", transform.DrawLayer(3))
		},
	}})
}

func TestASpawnerMakesWhatSpawnWould(t *testing.T) {
	items := []int{1}
	shots := func(parent entity.ID) []shot {
		all := make([]shot, 3000)
		for i := range all {
			all[i].Health, all[i].Transform, all[i].Inventory = Health{i}, at(float32(i), 0), Inventory{items}
		}
		all[1].Name, all[2].Parent, all[3].UUID = "tracer", entity.ChildOf(parent), uuid.UUID{1}
		return all
	}
	for name, spawn := range map[string]func(*entity.Home, []shot) []entity.ID{
		"entity.Spawn": func(home *entity.Home, all []shot) (ids []entity.ID) {
			for _, one := range all {
				ids = append(ids, must.Get(entity.Spawn(home, one)))
			}
			return ids
		},
		"Spawn": func(home *entity.Home, all []shot) (ids []entity.ID) {
			s := must.Get(factories.NewSpawner[shot](home))
			for _, one := range all {
				ids = append(ids, must.Get(s.Spawn(one)))
			}
			return ids
		},
		"SpawnAll": func(home *entity.Home, all []shot) []entity.ID {
			s := must.Get(factories.NewSpawner[shot](home))
			return must.Get(s.SpawnAll(must.Get(s.SpawnAll(must.Get(s.SpawnAll(nil, nil)), all[:10])), all[10:]))
		},
	} {
		for _, inTick := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, in a tick %v", name, inTick), func(t *testing.T) {
				g, home := newHealingScene(t)
				w, gun := g.World(), must.Get(g.AddEntity(at(0, 7)))
				var ids []entity.ID
				fire := func(system.Computation) { ids = spawn(home, shots(gun)) }
				if inTick {
					eventbus.Subscribe(g.EventBus(), fire, eventbus.Once())
					gametest.Step(t, g, 1)
				} else {
					fire(system.Computation{})
				}
				gametest.Step(t, g, 1)
				for i, id := range ids {
					gt, _ := entity.Value[transform.GlobalTransform](w, id)
					item := &entity.Get[Inventory](w, id).Items[0]
					if entity.Get[Health](w, id).Points != i+1 || gt.Position()[0] != float32(i) || *item != 1 {
						t.Fatalf("entity %d has %v", i, w.Components(id))
					}
					*item = 9
				}
				gametest.Equal(t, g, "count and options", []any{3000, "tracer", gun, uuid.UUID{1}},
					[]any{len(ids), w.Name(ids[1]), w.Parent(ids[2]), w.UUID(ids[3])})
			})
		}
	}
}

func TestASpawnerRefusesBadValuesAndMakesNone(t *testing.T) {
	g, home := newHealingScene(t)
	spawner, dead := must.Get(factories.NewSpawner[shot](home)), must.Get(g.AddEntity())
	must.OK(t, g.RemoveEntity(dead))
	type pointing struct {
		entity.Bundle
		Pointing Pointing
	}
	all := func(shots ...shot) func() error {
		return func() error {
			ids, err := spawner.SpawnAll([]entity.ID{dead}, shots)
			gametest.Equal(t, g, "IDs", []entity.ID{dead}, ids)
			return err
		}
	}
	for _, c := range []struct {
		name string
		call func() error
		want error
	}{
		{"no home", func() error { _, err := factories.NewSpawner[Health](nil); return err }, factories.ErrPrefab},
		{"a pointer field", func() error { _, err := factories.NewSpawner[Pointing](home); return err }, entity.ErrComponent},
		{"a pointer", func() error { _, err := factories.NewSpawner[*Health](home); return err }, entity.ErrComponent},
		{"entity.Spawn with no home", func() error { _, err := entity.Spawn(nil, shot{}); return err }, scene.ErrUnknownScene},
		{"entity.Spawn of a pointer", func() error { _, err := entity.Spawn(home, &shot{}); return err }, entity.ErrComponent},
		{"entity.Spawn of a pointer field", func() error { _, err := entity.Spawn(home, pointing{}); return err }, entity.ErrComponent},
		{"entity.Spawn of an interface", func() error { _, err := entity.Spawn[entity.AnyBundle](home, shot{}); return err }, entity.ErrComponent},
		{"entity.Spawn under the dead", func() error { _, err := entity.Spawn(home, shot{Parent: entity.ChildOf(dead)}); return err }, entity.ErrDead},
		{"a dead parent", all(shot{}, shot{Parent: entity.ChildOf(dead)}), entity.ErrDead},
		{"one UUID twice", all(shot{UUID: uuid.UUID{1}}, shot{UUID: uuid.UUID{1}}), entity.ErrUUID},
	} {
		before := g.Hash()
		if err := c.call(); !errors.Is(err, c.want) || g.Hash() != before {
			t.Errorf("%s: got %v, want %v and no change", c.name, err, c.want)
		}
	}
}

func TestASpawnerLastsAsLongAsItsScene(t *testing.T) {
	g, home := newHealingScene(t)
	spawner, saved := must.Get(factories.NewSpawner[Health](home)), must.Get(g.Snapshot())
	must.OK(t, g.RemoveScene("cave"))
	if _, err := spawner.Spawn(Health{}); !errors.Is(err, scene.ErrUnknownScene) {
		t.Errorf("after the scene's removal: %v", err)
	}
	must.OK(t, g.Restore(saved), g.RestartScene("cave"))
	id := must.Get(spawner.Spawn(Health{4}))
	gametest.Step(t, g, 1)
	gametest.Equal(t, g, "health", &Health{5}, entity.Get[Health](g.World(), id))
}
