package save_test

import (
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/rewind"
	"github.com/diorama/diorama/internal/testing/must"
)

// rollbackMethods are the ways to take a game back in time. Each stores the game's present state, and returns a function that restores it.
var rollbackMethods = map[string]func(*testing.T, *game.Game) func() error{
	"Restore": func(_ *testing.T, g *game.Game) func() error {
		snapshot := must.Get(g.Snapshot())
		return func() error { return g.Restore(snapshot) }
	},
	"Read": func(t *testing.T, g *game.Game) func() error {
		file := saved(t, g)
		return func() error { return load(file, g) }
	},
	"rewind": func(t *testing.T, g *game.Game) func() error {
		history := must.Get(rewind.New(g, 1))
		must.OK(t, history.Mark())
		return func() error { return history.Back(0) }
	},
	"Replay": func(t *testing.T, g *game.Game) func() error {
		file := record(t, g, func() {})
		return func() error { return replay(file, g) }
	},
}

func TestInputArrivesOnceAndAHandlersEventOnceInEachFuture(t *testing.T) {
	for name, keep := range rollbackMethods {
		t.Run(name, func(t *testing.T) {
			g := game.New()
			var heard []string
			eventbus.Subscribe(g.EventBus(), func(e Shout) { heard = append(heard, e.Words...) })
			must.OK(t, postFromHandler(g, Shout{[]string{"kept"}}))
			back := keep(t, g)
			must.OK(t, g.Step(2), eventbus.Post(g.EventBus(), Shout{[]string{"input"}}), postFromHandler(g, Shout{[]string{"undone"}}))
			must.OK(t, back(), back(), g.Step(2), back(), g.Step(2))
			gametest.Equal(t, g, "events", []string{"kept", "kept", "input", "kept"}, heard)
		})
	}
}

func TestASaveLeavesOutWaitingInput(t *testing.T) {
	g, heard := game.New(), 0
	eventbus.Subscribe(g.EventBus(), func(Shout) { heard++ })
	must.OK(t, eventbus.Post(g.EventBus(), Shout{}))
	file := saved(t, g)
	must.OK(t, load(file, g), g.Step(1), load(file, g), g.Step(1))
	gametest.Equal(t, g, "times heard", 1, heard)
}

func TestInputWaitsForTheEndOfAReplay(t *testing.T) {
	g, replayed := started(1), sample(1)
	file := record(t, g, func() { stepWithInput(t, g, 20) })
	var heardOn []uint64
	eventbus.Subscribe(replayed.EventBus(), func(Marker) { heardOn = append(heardOn, replayed.Engine().Tick()) })
	must.OK(t, eventbus.Post(replayed.EventBus(), Marker{}), replay(file, replayed), replayed.Step(2))
	gametest.Equal(t, replayed, "ticks", []uint64{21}, heardOn)
}
