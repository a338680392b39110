package scene_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestOneValueGivesEachGameAScenesSystemsAndEntities(t *testing.T) {
	inn := scene.New("inn", scene.Systems(heal("rest", 1), lifecycleLogger()), scene.Entity(entity.Name("guest"), Health{5}), scene.Entity(Coin{}))
	for range 2 {
		g := gametest.New()
		must.OK(t, g.AddScene(inn), g.ActivateScene("inn"), g.Step(1), g.RestartScene("inn"), g.Step(1))
		checkLog(t, g, "inn activated, inn 1, inn deactivated, inn activated, inn 2")
		gametest.Equal(t, g, "health", Health{6}, *entity.Get[Health](g.World(), named(g, "guest")))
		gametest.Equal(t, g, "entities", 2, g.World().Len())
	}
}

func TestASceneWithARefusedSystemLeavesNoTrace(t *testing.T) {
	eager := system.New("eager", func(c *system.Context) error {
		hero, _ := c.World().Named("hero")
		system.On(c, func(system.Restored) { t.Error("its system still hears events") })
		_, err := c.Spawn(Health{c.Rand().Int()})
		return errors.Join(err, scene.StageOf(c).Enter("inn", hero), scene.StageOf(c).ActivateScene("inn"))
	})
	add := expectError(scene.ErrDuplicate, func(g *game.Game) error {
		return g.AddScene(scene.New("inn", scene.Systems(eager, lifecycleLogger(), lifecycleLogger())))
	})
	for name, s := range map[string]step{"between ticks": add, "twice in a tick": duringTick(1, add, add)} {
		t.Run(name, func(t *testing.T) {
			g := gametest.New()
			must.Get(g.AddEntity(entity.Name("hero"), Health{}))
			var file bytes.Buffer
			must.OK(t, s(g), g.Step(1), save.Write(&file, g), save.Read(&file, g), expectError(scene.ErrUnknownScene, activate("inn"))(g))
			must.OK(t, g.AddScene(scene.New("inn", scene.Systems(heal("rest", 1)))), g.ActivateScene("inn"), g.Step(1))
			gametest.Equal(t, g, "health", Health{}, *entity.Get[Health](g.World(), named(g, "hero")))
			gametest.Equal(t, g, "entities", 1, g.World().Len())
		})
	}
}

func TestASaveRecordsTheRemovalOfAnEarlySceneAfterThousandsOfOthers(t *testing.T) {
	g, fresh := gametest.New(), gametest.New()
	must.OK(t, g.AddScene(scene.New("tutorial")), fresh.AddScene(scene.New("tutorial")))
	for i := range 5000 {
		must.OK(t, g.AddScene(scene.New(fmt.Sprint(i))), g.RemoveScene(fmt.Sprint(i)))
	}
	var file bytes.Buffer
	must.OK(t, g.RemoveScene("tutorial"), save.Write(&file, g), save.Read(&file, fresh))
	gametest.Equal(t, g, "hash", g.Hash(), fresh.Hash())
}

type tickCounter struct{ ticks int }

func (*tickCounter) Name() string { return "tally" }

func (s *tickCounter) Setup(c *system.Context) error {
	system.On(c, func(system.Computation) { s.ticks++ })
	return nil
}

func TestASystemWithFieldsIsInOneSceneAtATimeThroughRestores(t *testing.T) {
	g, counter := gametest.New(), &tickCounter{}
	add := func(id string) step {
		return func(g *game.Game) error { return g.AddScene(scene.New(id, scene.Systems(counter))) }
	}
	empty := must.Get(g.Snapshot())
	must.OK(t, add("a")(g), expectError(scene.ErrDuplicate, add("b"))(g))
	inA := must.Get(g.Snapshot())
	must.OK(t, do(remove("a"), add("b"), expectError(scene.ErrDuplicate, add("a")))(g))
	must.OK(t, g.Restore(inA), expectError(scene.ErrDuplicate, add("b"))(g), g.Restore(empty), add("c")(g))
}
