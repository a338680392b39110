package game_test

import (
	"sync"
	"testing"

	"github.com/asaskevich/EventBus"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestOnlyWhatTheSimulationPostsIsState(t *testing.T) {
	inTick := func(g *game.Game, f func()) error {
		eventbus.Subscribe(g.EventBus(), func(system.Computation) { f() }, eventbus.Once())
		return g.Step(1)
	}
	for name, c := range map[string]struct {
		isState bool
		run     func(g *game.Game, post func()) error
	}{
		"a handler in a tick": {true, inTick},
		"a handler between ticks": {true, func(g *game.Game, post func()) error {
			eventbus.Subscribe(g.EventBus(), func(Armour) { post() })
			eventbus.Publish(g.EventBus(), Armour{})
			return nil
		}},
		"a Populate": {true, func(g *game.Game, post func()) error {
			must.OK(t, g.AddScene(scene.New("inn", scene.Populate(func(*system.Context) error { post(); return nil }))))
			return g.ActivateScene("inn")
		}},
		"a handler, after the game has changed goroutines": {true, func(g *game.Game, post func()) error {
			done := make(chan error)
			must.OK(t, g.Step(1))
			go func() { done <- inTick(g, post) }()
			return <-done
		}},
		"code between ticks":     {false, func(g *game.Game, post func()) error { defer post(); return g.Step(1) }},
		"a function given to Do": {false, func(g *game.Game, post func()) error { return inTick(g, func() { g.Do(post) }) }},
		"a Render handler": {false, func(g *game.Game, post func()) error {
			eventbus.Subscribe(g.EventBus(), func(system.Render) { post() })
			return g.Frame(0)
		}},
		"another goroutine, while a handler runs": {false, func(g *game.Game, post func()) error {
			return inTick(g, func() {
				var other sync.WaitGroup
				other.Go(post)
				other.Wait()
			})
		}},
		"another game's handler": {false, func(_ *game.Game, post func()) error { return inTick(game.New(), post) }},
	} {
		t.Run(name, func(t *testing.T) {
			g, quiet, heard := game.New(game.Seed(1)), game.New(game.Seed(1)), 0
			eventbus.Subscribe(g.EventBus(), func(Damage) { heard++ })
			before := must.Get(g.Snapshot())
			must.OK(t, c.run(g, func() { _ = eventbus.Post(g.EventBus(), Damage{}) }), c.run(quiet, func() {})) // the count in heard shows whether Post worked
			gametest.Equal(t, g, "it is in the hash", c.isState, g.Hash() != quiet.Hash())
			after := must.Get(g.Snapshot())
			must.OK(t, g.Restore(before), g.Step(1))
			afterGoingBack := heard
			must.OK(t, g.Restore(after), g.Step(1))
			gametest.Equal(t, g, "a restore undoes it", c.isState, afterGoingBack == 0)
			gametest.Equal(t, g, "times heard", 1, heard)
		})
	}
}

func TestAFloodOfInputLeavesRoomForHandlers(t *testing.T) {
	g := game.New()
	for range eventbus.MaxPosted {
		must.OK(t, eventbus.Post(g.EventBus(), Damage{}))
	}
	must.OK(t, postFromHandler(g, Damage{}), g.Restore(must.Get(g.Snapshot())))
	failsWith(t, eventbus.Post(g.EventBus(), Damage{}), eventbus.ErrFull)
	must.OK(t, g.Step(1), eventbus.Post(g.EventBus(), Damage{}))
}

func TestPostingInsideParallelFailsTheGame(t *testing.T) {
	g, _ := newDesertGame(t, gametest.System(on("workers", func(c *system.Context, _ system.Computation) {
		c.Parallel(1, func(int) { _ = eventbus.Post(c.Bus(), Damage{}) }) // Step has the error
	})))
	failsWith(t, g.Step(1), system.ErrParallel)
}

func checkOutboundOnly[E any](t *testing.T) {
	g, own := game.New(), EventBus.New()
	bus, inside, outside := g.EventBus(), 0, 0
	var e E
	must.OK(t, eventbus.Expose[E](bus, "alias"), own.Subscribe("alias", func(E, ...any) { outside++ }))
	must.Get(bus.Connect(own, nil, "alias"))
	eventbus.Subscribe(bus, func(E) { inside++ })

	failsWith(t, eventbus.Post(bus, e), eventbus.ErrEngineEvent)
	failsWith(t, bus.PublishNamed("alias", e), eventbus.ErrEngineEvent)
	own.Publish("alias", e, nil)
	must.OK(t, bus.Deliver())
	gametest.Equal(t, g, "events that came in", 0, inside)
	eventbus.Publish(bus, e)
	bus.Wait()
	gametest.Equal(t, g, "events on the program's bus", 2, outside)
}

func TestTheEnginesEventsOnlyGoOut(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"Began": checkOutboundOnly[system.Began], "Computation": checkOutboundOnly[system.Computation], "Render": checkOutboundOnly[system.Render],
		"Restored": checkOutboundOnly[system.Restored], "Removed": checkOutboundOnly[entity.Removed], "Activated": checkOutboundOnly[scene.Activated],
		"Deactivated": checkOutboundOnly[scene.Deactivated], "Paused": checkOutboundOnly[scene.Paused], "Resumed": checkOutboundOnly[scene.Resumed],
		"Transferred": checkOutboundOnly[scene.Transferred], "Renamed": checkOutboundOnly[scene.Renamed],
	} {
		t.Run(name, test)
	}
}
