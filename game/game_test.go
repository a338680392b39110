package game_test

import (
	"errors"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"go.uber.org/goleak"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestMain(m *testing.M) {
	if os.Getenv(printHash) != "" {
		os.Exit(m.Run()) // without waiting for idle workers to end
	}
	goleak.VerifyTestMain(m)
}

func TestManyGamesRunSideBySide(t *testing.T) {
	games := make([]*game.Game, 17)
	for i := range games {
		games[i], _ = newDesertGame(t)
		addRandomChurn(t, games[i], 200)
	}
	alone := games[0]
	must.OK(t, alone.Step(30))
	var running sync.WaitGroup
	for _, g := range games[1:] {
		running.Go(func() {
			gametest.Equal(t, g, "error", nil, g.Step(30))
		})
	}
	running.Wait()
	for _, g := range games[1:] {
		gametest.Equal(t, g, "hash", alone.Hash(), g.Hash())
	}
}

func TestADroppedGameLeavesNothingBehind(t *testing.T) {
	play := func() weak.Pointer[entity.World] {
		g, _ := newDesertGame(t)
		addRandomChurn(t, g, 1000)
		must.Get(g.EventBus().SubscribeNamed("Computation", func(system.Computation) {}))
		must.OK(t, g.Step(3))
		g.EventBus().Wait()
		return weak.Make(g.World())
	}
	world := play()
	goleak.VerifyNone(t)
	for range 5 { // a sync.Pool takes more than one collection to empty
		if runtime.GC(); world.Value() == nil {
			return
		}
	}
	t.Error("the world is still held")
}

func TestTheGamesOwnEventsAreExposed(t *testing.T) {
	g, c := newDesertGame(t)
	var heard []string
	for _, name := range []string{"Computation", "Render", "Restored", "Removed", "Activated", "Deactivated", "Paused", "Resumed"} {
		must.Get(g.EventBus().SubscribeNamed(name, func(any) { heard = append(heard, name) }))
	}
	must.OK(t, g.Frame(time.Second/60), g.RemoveEntity(must.Get(c.Spawn())), g.AddScene(scene.New("menu")), g.PushScene("menu"), g.PopScene(),
		g.Restore(must.Get(g.Snapshot())))
	g.EventBus().Wait()
	gametest.Equal(t, g, "heard", "Computation Render Removed Paused Activated Deactivated Resumed Restored", strings.Join(heard, " "))
}

func TestAGameKnowsTheTypesThatItsSystemsUse(t *testing.T) {
	g := game.New(game.Types(Target{}, Health{}))
	must.OK(t, gametest.Scene("desert", gametest.System(heal("heal")), gametest.System(system.New("hurt", func(c *system.Context) error {
		system.On(c, func(Damage) { system.State[Inventory](c).Items = nil })
		system.NewCache[struct{ Armour []Armour }](c)
		return nil
	})))(g))
	var ours []string
	for _, known := range g.Types() {
		if known.PkgPath() == reflect.TypeFor[Health]().PkgPath() {
			ours = append(ours, known.Name())
		}
	}
	gametest.Equal(t, g, "types", []string{"Armour", "Damage", "Health", "Target"}, slices.Sorted(slices.Values(ours)))
}

func TestTypesAreAddedAllOrNone(t *testing.T) {
	type lantern struct{ Oil int }
	g := game.New()
	knows := func() bool { return slices.Contains(g.Types(), reflect.TypeFor[lantern]()) }
	if err := g.AddTypes(lantern{}, nil); !errors.Is(err, game.ErrArgument) || knows() || g.Err() != nil {
		t.Errorf("with a nil: %v, and it knows the other: %t", err, knows())
	}
	if err := g.AddTypes(lantern{}); err != nil || !knows() {
		t.Errorf("got %v, and it knows the type: %t", err, knows())
	}
}
